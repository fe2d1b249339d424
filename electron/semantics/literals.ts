// Arguments that are written in the file, or computed by a mapping, rather than passed as inputs.
import type { AttributeValue } from '../model/attribute';
import { listedTensor } from '../model/tensor/listed';
import { elementCount, type Tensor } from '../model/tensor/tensor';
import { Constant } from './constants';
import { UNKNOWN_ARGUMENT } from './errors';
import { Fraction, tensor, type Element, type Fact, type TensorFact } from './facts';

export type LiteralValue = AttributeValue | Element | readonly Element[] | TensorFact;

/** An attribute is one as it stands. */
export interface Literal {
  readonly value: LiteralValue;
  /** The name of a coded number. */
  readonly meaning?: string;
  /** The position of the input that it is another view of. */
  readonly input?: number;
}

export const isList = (value: LiteralValue): value is AttributeValue[] | readonly Element[] =>
  Array.isArray(value);

/** A literal as a tensor, so that rules need not know how an argument was given. */
export function factOfLiteral(value: LiteralValue): Fact {
  if (isList(value)) {
    const elements = elementsOf(value);
    return tensor(undefined, [elements.length], elements);
  }
  if (typeof value === 'string') return tensor('string', []);
  if (!hasKind(value)) return tensor(undefined, [], elementsOf(value));
  if (value.kind !== 'tensor') throw UNKNOWN_ARGUMENT;
  return 'tensor' in value ? new Constant(value.tensor) : value;
}

function elementsOf(value: LiteralValue): Element[] {
  if (isList(value)) return value.flatMap(elementsOf);
  if (typeof value === 'string' || hasKind(value)) throw UNKNOWN_ARGUMENT;
  return [typeof value === 'object' ? value : Number(value)];
}

function hasKind(value: LiteralValue): value is Extract<LiteralValue, { kind: string }> {
  return typeof value === 'object' && value !== null && 'kind' in value;
}

/** The stored tensor that a literal holds, or that its numbers make. */
export function tensorOfLiteral(value: LiteralValue): Tensor | undefined {
  if (hasKind(value)) return 'tensor' in value ? value.tensor : undefined;
  const numbers = elementsOf(value);
  if (!numbers.every((item) => typeof item === 'number')) return undefined;
  const shape = isList(value) ? [numbers.length] : [];
  return listedTensor({ name: '', elementType: 'float64', shape, storage: '' }, numbers);
}

/** A literal as an attribute would hold it. */
export function plainValue(value: LiteralValue): AttributeValue {
  if (isList(value)) return value.map(plainValue);
  if (typeof value !== 'object') return value;
  if (!hasKind(value) || value instanceof Fraction) throw UNKNOWN_ARGUMENT;
  if (value.kind === 'reference' || value.kind === 'unreadable') throw UNKNOWN_ARGUMENT;
  return 'elementType' in value ? valueOfFact(value) : value;
}

export function valueOfFact({ shape, elements }: TensorFact): AttributeValue {
  if (shape?.includes(0)) return [];
  if (!elements) throw UNKNOWN_ARGUMENT;
  return plainValue(shape?.length === 0 ? elements[0] : elements);
}

export function textIn(stored: Tensor): AttributeValue {
  if (elementCount(stored.shape) !== 1) throw UNKNOWN_ARGUMENT;
  return stored.read(0, 1)[0];
}
