import { formatCount } from '../../contract/wording';
import type { AttributeValue } from '../../model/attribute';
import type { Graph, PropertyGroup, Value, ValueOrigin } from '../../model/model';
import { binding, propertyGroup } from '../../model/properties';
import { listedTensor } from '../../model/tensor/listed';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { sizesIn, type ValueType } from '../../model/value-type';
import type { Context } from './context';
import { OPERATORS } from './operators';
import { isRowMajor, itemOf } from './storage';
import { SCALAR_TYPES, STATIC_SHAPE } from './tables';
import type { MethodTable, TensorTable, ValueTable } from './tables';

const SCALARS = { Int: 'int64', Bool: 'bool', Double: 'float64', String: 'string' } as const;

/** A method's table of values. A slot may be written many times, and each writing is a value. */
export class Slots {
  private readonly current = new Map<number, Value>();
  /** The latest value in each range of planned memory. */
  private readonly occupants = new Map<string, Value>();

  constructor(
    private readonly context: Context,
    private readonly graph: Graph,
    private readonly values: MethodTable['values'],
  ) {}

  /** The value that a slot holds now, if anything has read or written it. */
  latest(index: number): Value | undefined {
    return this.current.get(index);
  }

  /** A slot that is read before it is written is a constant, or a buffer that lasts between calls. */
  read(index: number): Value {
    const known = this.current.get(index);
    if (known) return known;
    const base = this.baseOf(index);
    if (base) return this.addView(index, base);
    const value = this.write(index, 'weight');
    const tensor = this.storedIn(index);
    if (tensor) this.context.builder.setTensor(value, tensor);
    return value;
  }

  write(index: number, origin: ValueOrigin): Value {
    const content = this.contentOf(index);
    const value = this.context.builder.addValue(this.graph, `#${index}`, origin);
    value.type = typeOf(content, origin);
    if (content?.kind === 'Tensor') value.properties = tensorProperties(content, origin);
    this.current.set(index, value);
    const place = placeOf(content);
    if (place) this.occupants.set(place, value);
    return value;
  }

  /** Exporters leave in weights that no instruction reads, and those take room like any other. */
  addUnreadWeights(): void {
    this.values.forEach(({ content }, index) => {
      if (content?.kind === 'Tensor' && this.isFilled(index)) this.read(index);
    });
  }

  /** Whether the slot has a value before the next instruction runs. */
  isFilled(index: number): boolean {
    return this.current.has(index) || this.storedIn(index) !== undefined;
  }

  /** The slots that a list consists of, with -1 for a gap; undefined for what is no such list. */
  itemsOf(index: number): number[] | undefined {
    const content = this.contentOf(index);
    return content && 'items' in content ? content.items.map(Number) : undefined;
  }

  /** The plain data in a slot, unless it is a tensor or any of it is computed. */
  literal(index: number): AttributeValue | undefined {
    const isComputed = (slot: number): boolean =>
      (this.current.get(slot)?.origin ?? 'weight') !== 'weight';
    return [index, ...(this.itemsOf(index) ?? [])].some(isComputed)
      ? undefined
      : constantOf(this.values, index);
  }

  /** The exporter drops a view's instruction, and plans its result into the memory of its input. */
  private baseOf(index: number): Value | undefined {
    const place = placeOf(this.contentOf(index));
    return place === undefined || this.storedIn(index) ? undefined : this.occupants.get(place);
  }

  private addView(index: number, base: Value): Value {
    const view = this.write(index, 'result');
    this.context.builder.addOperation(this.graph, {
      name: '',
      operator: OPERATORS.get('view'),
      inputs: [base.id],
      inputNames: ['self'],
      outputs: [view.id],
      attributes: [{ name: 'size', value: [...(sizesIn(view.type) ?? [])] }],
    });
    return view;
  }

  private contentOf(index: number): ValueTable {
    return itemOf(this.values, index, 'value').content;
  }

  private storedIn(index: number): Tensor | undefined {
    const name = `#${index}`;
    const content = this.contentOf(index);
    if (content?.kind === 'Tensor') return this.context.storage.tensorOf(name, content);
    if (!content || !('value' in content)) return undefined;
    const header = {
      name,
      elementType: SCALARS[content.kind],
      shape: [],
      storage: 'in the model file',
    };
    return listedTensor(header, [content.value]);
  }
}

/** The constant that the file stores in a slot that is no tensor and no list of them. */
export function constantOf(
  values: MethodTable['values'],
  index: number,
): AttributeValue | undefined {
  const { content } = itemOf(values, index, 'value');
  if (!content || content.kind === 'Null') return 'None';
  if ('value' in content) return content.value;
  if ('values' in content) return [...content.values];
  if (content.kind !== 'IntList') return undefined;
  return content.items.map((item) => {
    const member = itemOf(values, Number(item), 'value').content;
    return member?.kind === 'Int' ? member.value : 'None';
  });
}

/** Equal for tensors that are the same elements in the same memory. */
function placeOf(content: ValueTable): string | undefined {
  if (content?.kind !== 'Tensor' || !content.allocation) return undefined;
  const { allocation, scalarType, sizes } = content;
  const count = elementCount(sizes);
  return count > 0 ? [...Object.values(allocation), scalarType, count].join() : undefined;
}

function typeOf(content: ValueTable, origin: ValueOrigin): ValueType | undefined {
  if (!content) return undefined;
  if ('value' in content) return { kind: 'tensor', elementType: SCALARS[content.kind], shape: [] };
  if (content.kind !== 'Tensor') return { kind: 'other', description: content.kind };
  const { scalarType, sizes, dynamism, dimOrder } = content;
  const isUpperBound = dynamism !== STATIC_SHAPE;
  return {
    kind: 'tensor',
    elementType: SCALAR_TYPES[scalarType],
    shape: sizes,
    isUpperBound,
    // Two results that are equal in every run may have different bounds.
    ...(isUpperBound && origin === 'result' && { isHint: true }),
    ...(!isRowMajor(content) && { dimOrder }),
  };
}

function tensorProperties(table: TensorTable, origin: ValueOrigin): PropertyGroup[] {
  const { allocation, dimOrder, extra } = table;
  const offset = allocation && formatCount(allocation.offsetHigh * 2 ** 32 + allocation.offsetLow);
  return binding(
    propertyGroup('Tensor', [
      ['Name in PyTorch', extra?.name],
      [
        'Role',
        origin === 'weight' && allocation
          ? 'working memory, or a buffer that lasts between calls'
          : undefined,
      ],
      ['Axes in memory', isRowMajor(table) ? undefined : dimOrder.join(', ')],
      ['Planned place', allocation && `arena ${allocation.arena}, byte ${offset}`],
    ]),
    (name) => name === 'Axes in memory' && origin !== 'weight',
  );
}
