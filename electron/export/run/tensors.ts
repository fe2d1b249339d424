// Tensors on their way to and from the runtime.
import { bufferSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { ELEMENT_TYPES, packedSize, type ElementType } from '../../model/element-type';
import { finish, type Job } from '../../model/job';
import { eachChunk } from '../../model/tensor/chunks';
import { elementCount, packedTensor, type Tensor } from '../../model/tensor/tensor';
import { formatShape, tensorIn, type ValueType } from '../../model/value-type';
import { canPack, pack } from '../pack';
import type { RuntimeTensor } from './protocol';

/** A value's elements. They have another type in `carried` if the runtime cannot hand over theirs. */
export interface HeldValue {
  readonly elementType: ElementType;
  readonly carried: RuntimeTensor;
}

/** bfloat16, float8 and int4 cross as float32, which holds them exactly. */
export function isWidened(type: ElementType | undefined): boolean {
  return type !== undefined && type !== 'string' && (type === 'bfloat16' || !canPack(type));
}

/** False for sequences, maps and complex numbers, which exist only inside the runtime. */
export function canCross(type: ValueType | undefined): boolean {
  if (type?.kind !== 'tensor') return !type;
  return !type.elementType || ELEMENT_TYPES[type.elementType].family !== 'complex';
}

export function* hold(tensor: Tensor): Job<HeldValue> {
  const { name, elementType, shape } = tensor;
  if (!elementType) throw new InputError(`the element type of “${name}” is unknown`);
  const count = elementCount(shape);
  if (elementType === 'string') {
    const data = tensor.read(0, count) as string[];
    return { elementType, carried: { type: elementType, shape, data } };
  }
  const type = isWidened(elementType) ? 'float32' : elementType;
  const data = new Uint8Array(packedSize(type, count));
  yield* eachChunk(tensor, (elements, at) => data.set(pack(type, elements), packedSize(type, at)));
  return { elementType, carried: { type, shape, data } };
}

export function tensorOf(name: string, { elementType, carried }: HeldValue): Tensor {
  const { type, shape, data } = carried;
  const header = { name, elementType, shape, storage: 'computed' };
  if (!(data instanceof Uint8Array))
    return { ...header, read: (start, count) => data.slice(start, start + count) };
  return { ...packedTensor({ ...header, elementType: type }, bufferSource(data)), elementType };
}

/** A tensor of one integer or flag. */
export function scalar(type: 'int64' | 'bool', number: number, rank: number): HeldValue {
  const data = new Uint8Array(pack(type, Float64Array.of(number)));
  return { elementType: type, carried: { type, shape: Array<number>(rank).fill(1), data } };
}

/** Tensors of one type and shape, along a new first axis. `type` is what they would be, if there are none. */
export function stack(parts: readonly HeldValue[], type: ValueType | undefined): HeldValue {
  if (parts.length === 0) {
    const { elementType = 'float32', shape = [] } = tensorIn(type) ?? {};
    const sizes = [0, ...shape.map((size) => (typeof size === 'number' ? size : 0))];
    return finish(
      hold({
        name: '',
        storage: '',
        elementType,
        shape: sizes,
        read: () => (elementType === 'string' ? [] : new Float64Array()),
      }),
    );
  }
  const [{ elementType, carried }] = parts;
  const odd = parts.find((part) => part.carried.shape.join() !== carried.shape.join());
  if (odd) {
    const shapes = [carried, odd.carried]
      .map(({ shape }) => formatShape(shape))
      .join(', and then ');
    throw new InputError(`its iterations give results of different shapes: ${shapes}`);
  }
  const all = parts.map((part) => part.carried.data);
  const data = all.every((each) => each instanceof Uint8Array)
    ? new Uint8Array(Buffer.concat(all))
    : (all as string[][]).flat();
  return { elementType, carried: { ...carried, shape: [parts.length, ...carried.shape], data } };
}
