import { InputError } from '../../io/input-error';
import type { AttributeValue } from '../../model/attribute';
import { NONE, innerGraphs, type Model, type Operation, type Value } from '../../model/model';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import type { Dimension, ValueType } from '../../model/value-type';
import { mix, mixText } from './hash';

/** A constant up to this size is a setting, such as an axis or a stride, and its values count. */
const LONGEST_SETTING = 8;
const QUANTIZED = new Set(['int8', 'uint8', 'int4', 'uint4', 'int2', 'uint2']);
/** A chain of calls may be deeper than the call stack. */
const DEEPEST_GRAPH = 200;

/**
 * Hashes all that can differ between operations that stand for one another in a stack: attributes,
 * settings, and the types and shapes of weights. The types of results are compared apart.
 */
export class Fingerprints {
  /** 0 until it is known. */
  private readonly known: Int32Array;

  constructor(
    private readonly model: Model,
    /** The stored value that an argument is, or is converted from. */
    private readonly storedBehind: (value: Value) => Value | undefined,
  ) {
    this.known = new Int32Array(model.operations.length);
  }

  of(operation: Operation, depth = 0): number {
    const { known } = this;
    if (known[operation.id] === 0) {
      // What a function that calls itself finds meanwhile.
      known[operation.id] = 1;
      known[operation.id] = this.compute(operation, depth) || 1;
    }
    return known[operation.id];
  }

  /** 0 if the results fit those of `reference`. A file often types only some, or only in part. */
  ofResults({ outputs }: Operation, reference: Operation): number {
    const { values } = this.model;
    let hash = 0;
    for (let port = 0; port < outputs.length; port++) {
      const type = values[outputs[port]]?.type;
      if (areAtOdds(type, values[reference.outputs[port]]?.type)) hash = mixType(hash, type);
    }
    return hash;
  }

  hasTypedResult({ outputs }: Operation): boolean {
    return outputs.some((id) => id !== NONE && this.model.values[id].type !== undefined);
  }

  differ(a: Operation, b: Operation): boolean {
    return this.of(a) !== this.of(b) || this.ofResults(a, b) !== 0;
  }

  private compute(operation: Operation, depth: number): number {
    const { values, graphs, operations } = this.model;
    let hash = hashAttributes(operation);
    for (const id of operation.inputs) {
      const stored = id === NONE ? undefined : this.storedBehind(values[id]);
      if (stored) hash = mixType(hash, stored.type);
      if (stored?.tensor && isSetting(stored)) hash = mixElements(hash, stored.tensor);
    }
    for (const graph of depth < DEEPEST_GRAPH ? innerGraphs(operation) : []) {
      for (const id of graphs[graph].operations)
        hash = mix(hash, this.of(operations[id], depth + 1));
    }
    return hash;
  }
}

/** Exporters number their symbols afresh in each layer, so only known sizes can disagree. */
export function areAtOdds(a: ValueType | undefined, b: ValueType | undefined): boolean {
  if (!a || !b) return false;
  if (a.kind !== 'tensor' || b.kind !== 'tensor') return a.kind !== b.kind;
  if (a.elementType && b.elementType && a.elementType !== b.elementType) return true;
  if (a.layout && b.layout && a.layout !== b.layout) return true;
  const [ours, theirs] = [a.shape, b.shape];
  if (!ours || !theirs) return false;
  const disagrees = (size: Dimension, axis: number): boolean =>
    isKnown(size) && isKnown(theirs[axis]) && size !== theirs[axis];
  return ours.length !== theirs.length || ours.some(disagrees);
}

function isKnown(size: Dimension): size is number | bigint {
  return size !== null && typeof size !== 'string';
}

/** A few floats are a setting only if they are a single number: a short list is a small bias. */
export function isSetting({ tensor, origin }: Value): boolean {
  if (!tensor || tensor.fault || tensor.shape.length > 1) return false;
  if (!tensor.elementType?.includes('float')) {
    return (
      !QUANTIZED.has(tensor.elementType ?? '') && elementCount(tensor.shape) <= LONGEST_SETTING
    );
  }
  return tensor.shape.length === 0 || (origin !== 'weight' && tensor.shape[0] === 1);
}

/** The order of attributes does not count. */
export function hashAttributes({ attributes }: Operation): number {
  let hash = 0;
  for (const { name, value } of attributes)
    hash = (hash + mixAttribute(mixText(0, name), value)) | 0;
  return hash;
}

function mixAttribute(hash: number, value: AttributeValue): number {
  if (typeof value !== 'object') return mixScalar(hash, value);
  if (Array.isArray(value)) return value.reduce<number>(mixAttribute, mix(hash, value.length));
  switch (value.kind) {
    case 'bytes':
      return value.bytes.reduce(mix, hash);
    case 'tensor': {
      const { tensor } = value;
      const shaped = tensor.shape.reduce(mix, mixText(hash, tensor.elementType ?? ''));
      return elementCount(tensor.shape) <= LONGEST_SETTING ? mixElements(shaped, tensor) : shaped;
    }
    case 'type':
      return mixType(hash, value.type);
    case 'reference':
      return mixText(hash, value.name);
    case 'unreadable':
      return hash;
  }
}

function mixScalar(hash: number, value: number | bigint | string | boolean): number {
  const number = typeof value === 'string' ? NaN : Number(value);
  return (number | 0) === number ? mix(hash, number) : mixText(hash, String(value));
}

function mixElements(hash: number, tensor: Tensor): number {
  try {
    let mixed = hash;
    for (const element of tensor.read(0, elementCount(tensor.shape))) {
      mixed = mixScalar(mixed, element);
    }
    return mixed;
  } catch (error) {
    if (error instanceof InputError) return hash;
    throw error;
  }
}

function mixType(hash: number, type: ValueType | undefined): number {
  if (!type) return mix(hash, 0);
  if (type.kind !== 'tensor') return mixText(hash, type.kind);
  let mixed = mixText(hash, type.elementType ?? '');
  if (type.layout) mixed = mixText(mixed, type.layout);
  for (const size of type.shape ?? []) {
    mixed = mixScalar(mixed, isKnown(size) ? size : -1);
  }
  return mixed;
}
