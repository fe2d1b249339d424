import { InputError } from '../../../io/input-error';
import { ELEMENT_TYPES, type ElementType } from '../../../model/element-type';
import { elementCount, type Tensor } from '../../../model/tensor/tensor';
import { LONGEST_LIST, type Element, type Shape, type TensorFact } from './facts';
import { MOST_ELEMENTS } from './elements';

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

function readSmall(stored: Tensor): Element[] | undefined {
  if (!stored.elementType || stored.fault) return undefined;
  const { family } = ELEMENT_TYPES[stored.elementType];
  const count = elementCount(stored.shape);
  const isList = family === 'int' && stored.shape.length === 1;
  if (family === 'string' || family === 'complex') return undefined;
  if (count > (isList ? LONGEST_LIST : MOST_ELEMENTS)) return undefined;
  try {
    const elements: Element[] = [];
    for (const element of stored.read(0, count)) elements.push(Number(element));
    return elements;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
