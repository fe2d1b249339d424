// Arithmetic on the elements of small tensors, as a runtime does it for their element type.
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import { add, multiply, subtract } from '../../model/sizes/arithmetic';
import { differ, isAtMost, isLess, isNonNegative, max, min } from '../../model/sizes/comparison';
import { ceilDivide, floorDivide, modulo } from '../../model/sizes/division';
import { isSame, type Size } from '../../model/sizes/expression';
import { Fraction, asSize, type Element } from '../facts';

/** `type` is that of the operands. */
export type Calculation = (operands: readonly Element[], type: ElementType) => Element;

/** A float times a size is exact if the float is a whole number of these parts of 1. */
const EXACT_PARTS = 256;

const isFloat = (type: ElementType): boolean => ELEMENT_TYPES[type].family === 'float';
const isNumber = (element: Element): element is number => typeof element === 'number';

/** An element as this type holds it. Null where that would round or wrap in ways not followed. */
export function representAs(element: Element, type: ElementType | undefined): Element {
  if (element === null || type === undefined) return null;
  if (type === 'float64') return element;
  if (type === 'float32') return isNumber(element) ? Math.fround(element) : element;
  const { family, bits } = ELEMENT_TYPES[type];
  if (!isNumber(element)) return type === 'int64' || type === 'int32' ? asSize(element) : null;
  if (!Number.isSafeInteger(element)) return null;
  const whole = element === 0 ? 0 : element;
  if (family === 'bool') return whole;
  if (family === 'int') {
    return whole >= -(2 ** (bits - 1)) && whole < 2 ** (bits - 1) ? whole : null;
  }
  if (family === 'uint') return whole >= 0 && whole < 2 ** bits ? whole : null;
  const exactUpTo = type === 'float16' ? 2048 : 256;
  return family === 'float' && bits === 16 && Math.abs(whole) <= exactUpTo ? whole : null;
}

export function cast(element: Element, to: ElementType | undefined): Element {
  if (to === undefined || isFloat(to)) return representAs(element, to);
  if (to === 'bool') return isNumber(element) ? Number(element !== 0) : not(equal(element, 0));
  // The largest integers stand for "to the end" in a Slice, and need not be exact for that.
  if (to === 'int64' && isNumber(element) && Math.abs(element) <= 2 ** 63) {
    return Math.trunc(element) || 0;
  }
  if (element instanceof Fraction)
    return representAs(truncated(element.dividend, element.divisor), to);
  return representAs(isNumber(element) ? Math.trunc(element) : element, to);
}

function truncated(dividend: Size, divisor: Size): Size {
  if (isNumber(dividend) && isNumber(divisor)) return asSize(Math.trunc(dividend / divisor));
  return isNonNegative(dividend) && isNonNegative(divisor) ? floorDivide(dividend, divisor) : null;
}

/** Does plain numbers in one way, and formulas in another, where they are whole. */
function binary(
  ofNumbers: (a: number, b: number) => number,
  ofSizes: (a: Size, b: Size) => Size,
): Calculation {
  return ([a, b], type) => {
    if (!isNumber(a) || !isNumber(b)) return ofSizes(asSize(a), asSize(b));
    const isExact = isFloat(type) || (Number.isSafeInteger(a) && Number.isSafeInteger(b));
    return isExact ? ofNumbers(a, b) : null;
  };
}

/** A `binary` calculation that only compares, and so is right even for an inexact operand. */
function ordering(
  ofNumbers: (a: number, b: number) => number,
  ofSizes: (a: Size, b: Size) => Size,
): Calculation {
  const ofExact = binary(ofNumbers, ofSizes);
  return ([a, b], type) =>
    isNumber(a) && isNumber(b) && a !== b ? ofNumbers(a, b) : ofExact([a, b], type);
}

function unary(ofNumber: (a: number) => number, ofSize?: (a: Size) => Size): Calculation {
  return ([a]) => (isNumber(a) ? ofNumber(a) : (ofSize?.(asSize(a)) ?? null));
}

function rounding(ofNumber: (a: number) => number, divide: typeof floorDivide): Calculation {
  return ([a]) => {
    if (a instanceof Fraction) return divide(a.dividend, a.divisor);
    return isNumber(a) ? ofNumber(a) : a;
  };
}

/** 1 or 0 where one of the two is proved. */
const verdict = (holds: boolean, fails: boolean): Size => (holds ? 1 : fails ? 0 : null);
const not = (a: Element): Size => verdict(a === 0, a === 1);

function equal(a: Element, b: Element): Size {
  return verdict(isSame(asSize(a), asSize(b)), differ(asSize(a), asSize(b)));
}

const less = ordering(
  (a, b) => Number(a < b),
  (a, b) => verdict(isLess(a, b), isAtMost(b, a)),
);
const lessOrEqual = ordering(
  (a, b) => Number(a <= b),
  (a, b) => verdict(isAtMost(a, b), isLess(b, a)),
);
const times = binary((a, b) => a * b, multiply);

export const CALCULATIONS = {
  add: binary((a, b) => a + b, add),
  sub: binary((a, b) => a - b, subtract),
  mul: (operands, type) => {
    const [factor, other] = isNumber(operands[0]) ? operands : operands.toReversed();
    if (!isNumber(factor) || isNumber(other) || Number.isInteger(factor)) {
      // An unknown float may be infinite, so that even times 0 it is not known.
      return isFloat(type) && operands.includes(null) ? null : times(operands, type);
    }
    const parts = asSize(factor * EXACT_PARTS);
    return new Fraction(multiply(asSize(other), parts), EXACT_PARTS);
  },
  div: ([a, b], type) => {
    if (!isFloat(type)) return binary((x, y) => Math.trunc(x / y), truncated)([a, b], type);
    if (isNumber(a) && isNumber(b)) return a / b;
    return isNumber(b) && Number.isInteger(b) && b > 0 ? new Fraction(asSize(a), b) : null;
  },
  floorDiv: binary((a, b) => Math.floor(a / b), floorDivide),
  mod: ([a, b]) => modulo(asSize(a), asSize(b)),
  fmod: binary(
    (a, b) => a % b,
    (a, b) => (isNonNegative(a) && isNonNegative(b) ? modulo(a, b) : null),
  ),
  pow: binary(Math.pow, (a, b) => (b === 1 ? a : b === 2 ? multiply(a, a) : null)),
  min: ordering(Math.min, min),
  max: ordering(Math.max, max),
  neg: unary(
    (a) => -a,
    (a) => multiply(a, -1),
  ),
  abs: unary(Math.abs, (a) => max(a, multiply(a, -1))),
  relu: unary(
    (a) => Math.max(a, 0),
    (a) => max(a, 0),
  ),
  sign: unary(Math.sign, (a) => (isLess(0, a) ? 1 : null)),
  square: ([a], type) => times([a, a], type),
  sqrt: unary(Math.sqrt),
  reciprocal: unary((a) => 1 / a),
  floor: rounding(Math.floor, floorDivide),
  ceil: rounding(Math.ceil, ceilDivide),
  // Halves go to the even neighbour.
  round: unary(
    (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
    (a) => a,
  ),
  equal: ordering((a, b) => Number(a === b), equal),
  notEqual: ordering(
    (a, b) => Number(a !== b),
    (a, b) => not(equal(a, b)),
  ),
  less,
  lessOrEqual,
  greater: ([a, b], type) => less([b, a], type),
  greaterOrEqual: ([a, b], type) => lessOrEqual([b, a], type),
  not: ([a]) => not(a),
  and: ([a, b]) => verdict(a === 1 && b === 1, a === 0 || b === 0),
  or: ([a, b]) => verdict(a === 1 || b === 1, a === 0 && b === 0),
  xor: ([a, b]) => not(equal(a, b)),
} satisfies Record<string, Calculation>;
