import { unlessRefused } from '../io/input-error';
import { ELEMENT_TYPES, type ElementType } from '../model/element-type';
import { cached } from '../model/memoize';
import type { Model, Value } from '../model/model';
import { elementCount, type Tensor } from '../model/tensor/tensor';
import { MAX_ELEMENTS } from './elements';
import { MAX_LIST_LENGTH, type Element, type Shape, type TensorFact } from './facts';

/** A stored tensor. Its elements are read if a rule asks for them and they could be sizes. */
export class Constant implements TensorFact {
  readonly kind = 'tensor';
  readonly elementType: ElementType | undefined;
  readonly shape: Shape;
  private isRead = false;
  private read: Element[] | undefined;

  constructor(private readonly stored: Tensor) {
    this.elementType = stored.elementType;
    this.shape = stored.shape.map((size) => (size >= 0 ? size : null));
  }

  get elements(): Element[] | undefined {
    if (!this.isRead) this.read = readSmall(this.stored);
    this.isRead = true;
    return this.read;
  }
}

/** A model's weights and the results of its Constants, each read at most once. */
export class Constants {
  private readonly constantOf = cached((tensor: Tensor) => new Constant(tensor));
  /** Of several constants with one name, onnxruntime gives all readers the last. */
  private readonly lastNamed = new Map<string, Tensor>();

  constructor({ values, warnings, definesNamesOnce }: Model) {
    if (!definesNamesOnce) return;
    // The reader has warned of each value that repeats a name.
    for (const { element } of warnings) {
      const value = element?.kind === 'value' ? values[element.id] : undefined;
      if (value?.tensor && !value.tensor.error) this.lastNamed.set(scopedName(value), value.tensor);
    }
  }

  of(value: Value): Constant | undefined {
    if (!value.tensor) return undefined;
    const last = this.lastNamed.size > 0 ? this.lastNamed.get(scopedName(value)) : undefined;
    return this.constantOf(last ?? value.tensor);
  }
}

const scopedName = ({ graph, name }: Value): string => `${graph} ${name}`;

function readSmall(stored: Tensor): Element[] | undefined {
  if (!stored.elementType || stored.error) return undefined;
  const { family } = ELEMENT_TYPES[stored.elementType];
  const count = elementCount(stored.shape);
  const isList = family === 'int' && stored.shape.length === 1;
  if (family === 'string' || family === 'complex') return undefined;
  if (count > (isList ? MAX_LIST_LENGTH : MAX_ELEMENTS)) return undefined;
  return unlessRefused(() => {
    const elements: Element[] = [];
    for (const element of stored.read(0, count)) elements.push(Number(element));
    return elements;
  });
}
