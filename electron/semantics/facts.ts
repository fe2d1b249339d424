// A fact is what inference knows about a value. Wherever one is expected, undefined means nothing.
import type { ElementType } from '../model/element-type';
import { isSame, newestUnknownIn, textOf, type Size } from '../model/sizes/expression';
import type { Dimension, ValueType } from '../model/value-type';

export type Shape = readonly Size[];

/** A float that is a formula divided by a whole number, on its way to being rounded. */
export class Fraction {
  constructor(
    readonly dividend: Size,
    readonly divisor: number,
  ) {}
}

/** In a float tensor a number need not be whole. A bool is 0 or 1. */
export type Element = Size | Fraction;

export interface TensorFact {
  readonly kind: 'tensor';
  readonly elementType: ElementType | undefined;
  /** Undefined when the rank is unknown. */
  readonly shape: Shape | undefined;
  /** The elements in row-major order. Only small tensors have them. */
  readonly elements?: readonly Element[];
  /** The progression of elements that rise evenly in row-major order, however many there are. */
  readonly progression?: { readonly first: Size; readonly step: Size };
  /** The shape that its tiles stand for, which their padding hides. */
  readonly untiledShape?: Shape;
  /** The array that it stands for, where it only serves to order the reads and writes of one. */
  readonly contents?: Fact;
}

export interface SequenceFact {
  readonly kind: 'sequence';
  /** The fact that holds for every item. */
  readonly element: Fact;
  readonly length: Size;
  readonly items?: readonly Fact[];
}

export type Fact =
  | TensorFact
  | SequenceFact
  | { readonly kind: 'optional'; readonly element: Fact }
  | { readonly kind: 'map'; readonly key: ElementType | undefined; readonly element: Fact }
  /** No value: an input that a function's caller leaves out, or what nothing has written yet. */
  | { readonly kind: 'absent' }
  | undefined;

export const ABSENT: Fact = { kind: 'absent' };

/** Longer than any real shape or list of splits; a file that asks for more is not followed. */
export const MAX_LIST_LENGTH = 4096;

export function tensor(
  elementType: ElementType | undefined,
  shape?: Shape,
  elements?: readonly Element[],
): TensorFact {
  return { kind: 'tensor', elementType, shape, elements };
}

export function shapeOf(fact: Fact): Shape | undefined {
  return fact?.kind === 'tensor' ? fact.shape : undefined;
}

export function sequence(element: Fact, length: Size, items?: readonly Fact[]): SequenceFact {
  return { kind: 'sequence', element, length, items };
}

/** A sequence whose items are all known. */
export function listing(items: readonly Fact[], ifEmpty?: Fact): SequenceFact {
  return sequence(items.length > 0 ? items.reduce(joinFacts) : ifEmpty, items.length, items);
}

/** A list of `length` equal sizes, if that is a number and a sensible one. */
export function repeated(size: Size, length: Size | undefined): Size[] | undefined {
  const isSensible = typeof length === 'number' && length >= 0 && length <= MAX_LIST_LENGTH;
  return isSensible ? Array<Size>(length).fill(size) : undefined;
}

export function asSize(element: Element): Size {
  if (element instanceof Fraction) return null;
  return typeof element === 'number' && !Number.isInteger(element) ? null : element;
}

/** The join of two facts: what holds whichever of the two is true. */
export function joinFacts(a: Fact, b: Fact): Fact {
  if (a === b || b === ABSENT) return a;
  if (a === ABSENT) return b;
  if (a?.kind === 'tensor' && b?.kind === 'tensor') {
    const elementType = a.elementType === b.elementType ? a.elementType : undefined;
    const shape = inCommon(a.shape, b.shape);
    const elements = shape?.includes(null) ? undefined : shape && inCommon(a.elements, b.elements);
    return { ...tensor(elementType, shape, elements), contents: joinFacts(a.contents, b.contents) };
  }
  if (a?.kind === 'sequence' && b?.kind === 'sequence') {
    const length = isSame(a.length, b.length) ? a.length : null;
    if (a.length === 0 || b.length === 0) return sequence((a.length === 0 ? b : a).element, length);
    const items =
      length === null
        ? undefined
        : b.items && a.items?.map((item, i) => joinFacts(item, b.items?.[i]));
    return sequence(joinFacts(a.element, b.element), length, items);
  }
  if ((a?.kind === 'optional' || a?.kind === 'map') && b?.kind === a.kind) {
    return { ...a, element: joinFacts(a.element, b.element) };
  }
  return undefined;
}

function inCommon(a?: readonly Element[], b?: readonly Element[]): Size[] | undefined {
  if (!a || a.length !== b?.length) return undefined;
  return a.map((item, i) => {
    const other = b[i];
    return !(item instanceof Fraction || other instanceof Fraction) && isSame(item, other)
      ? item
      : null;
  });
}

/**
 * Drops the unknowns that were made after `serial`. Those of a loop's body or a function differ
 * from one run of it to the next, and so mean nothing outside.
 */
export function forgetAfter(serial: number, fact: Fact): Fact {
  const keep = (size: Size): Size => (newestUnknownIn(size) > serial ? null : size);
  switch (fact?.kind) {
    case 'tensor': {
      const elements = fact.elements?.map((each) => (each instanceof Fraction ? null : keep(each)));
      const contents = forgetAfter(serial, fact.contents);
      return { ...tensor(fact.elementType, fact.shape?.map(keep), elements), contents };
    }
    case 'sequence': {
      const items = fact.items?.map((item) => forgetAfter(serial, item));
      return sequence(forgetAfter(serial, fact.element), keep(fact.length), items);
    }
    case 'optional':
    case 'map':
      return { ...fact, element: forgetAfter(serial, fact.element) };
    default:
      return fact;
  }
}

/** Equal for facts that say the same. */
export function keyOf(fact: Fact): string {
  switch (fact?.kind) {
    case 'tensor': {
      const { elementType, shape, elements, progression, contents } = fact;
      const rise = progression && [progression.first, progression.step].map(textOf);
      return `${elementType}[${shape?.map(textOf).join()}]{${elements?.map(elementKey).join()}}{${rise?.join()}}${keyOf(contents)}`;
    }
    case 'sequence':
      return `sequence<${keyOf(fact.element)}>[${textOf(fact.length)}]{${fact.items?.map(keyOf).join()}}`;
    case 'optional':
      return `optional<${keyOf(fact.element)}>`;
    case 'map':
      return `map<${fact.key},${keyOf(fact.element)}>`;
    default:
      return String(fact?.kind);
  }
}

function elementKey(element: Element): string {
  if (element instanceof Fraction) return `(${textOf(element.dividend)})/${element.divisor}`;
  return textOf(element);
}

/** The fact that a type states, without its symbols. */
export function factOfType(type: ValueType | undefined): Fact {
  switch (type?.kind) {
    case 'tensor':
      return {
        ...tensor(type.elementType, numbersIn(type.shape)),
        untiledShape: numbersIn(type.untiledShape),
      };
    case 'sequence':
      return sequence(factOfType(type.element), null);
    case 'state':
      return factOfType(type.element);
    default:
      return undefined;
  }
}

/** A stated shape without its symbols. */
export function numbersIn(shape: readonly Dimension[] | undefined): Shape | undefined {
  return shape?.map((size) => (typeof size === 'number' ? size : null));
}
