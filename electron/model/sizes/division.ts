import { add, multiply, subtract } from './arithmetic';
import {
  compound,
  fromTerms,
  knownAtLeast,
  lowerBoundOf,
  loneAtom,
  upperBoundOf,
  termsOf,
  textOf,
} from './expression';
import type { Atom, Expression, Known, Size, Term } from './expression';

/** Rounds down. A divisor that is a formula is taken not to be 0. */
export function floorDivide(dividend: Size, divisor: Size): Size {
  if (dividend === null || divisor === null || divisor === 0) return null;
  if (divisor === 1 || dividend === 0) return dividend;
  if (typeof divisor !== 'number') return divideByFormula(dividend, divisor);
  if (!Number.isSafeInteger(divisor)) return null;
  if (divisor < 0) return floorDivide(multiply(dividend, -1), -divisor);
  if (typeof dividend !== 'number') {
    return knownAtLeast(divideByNumber(dividend, divisor), Math.floor(dividend.lower / divisor));
  }
  return Number.isSafeInteger(dividend) ? Math.floor(dividend / divisor) : null;
}

export function ceilDivide(dividend: Size, divisor: Size): Size {
  if (typeof divisor === 'number' && divisor > 0) {
    return floorDivide(add(dividend, divisor - 1), divisor);
  }
  return multiply(floorDivide(multiply(dividend, -1), divisor), -1);
}

/** The remainder that has the sign of the divisor. */
export function modulo(dividend: Size, divisor: Size): Size {
  // Models add the one by 2 to make a size even, and written so, that sum is a single term.
  const remainder =
    divisor === 2
      ? subtract(multiply(ceilDivide(dividend, 2), 2), dividend)
      : subtract(dividend, multiply(divisor, floorDivide(dividend, divisor)));
  return lowerBoundOf(divisor) > 0 ? knownAtLeast(remainder, 0) : remainder;
}

/** Takes out what divides evenly, so that what stays under `floor` is canonical. */
function divideByNumber({ terms }: Expression, divisor: number): Size {
  const whole: Term[] = [];
  const rest: Term[] = [];
  for (const { coefficient, atoms } of terms) {
    const goesOut = atoms.length === 0 || coefficient % divisor === 0;
    const quotient = goesOut ? Math.floor(coefficient / divisor) : 0;
    whole.push({ coefficient: quotient, atoms });
    rest.push({ coefficient: coefficient - quotient * divisor, atoms });
  }
  return add(fromTerms(whole), divideRest(fromTerms(rest), divisor));
}

function divideRest(rest: Size, divisor: number): Size {
  if (rest === null || typeof rest === 'number') return floorDivide(rest, divisor);
  const varying = rest.terms.filter(({ atoms }) => atoms.length > 0);

  const common = varying.reduce((found, { coefficient }) => gcd(found, coefficient), divisor);
  if (common > 1) return floorDivide(floorDivide(rest, common), divisor / common);

  // floor((floor(p/a) + q)/b) is floor((p + a*q)/(a*b)), which keeps a chain of strides short.
  for (const term of varying) {
    const alone = fromTerms([term]);
    const atom = loneAtom(alone);
    if (atom?.kind !== 'floor' || typeof atom.operands[1] !== 'number') continue;
    const [inner, by] = atom.operands;
    return floorDivide(add(inner, multiply(by, subtract(rest, alone))), multiply(by, divisor));
  }

  if (varying[0].coefficient < 0) {
    return multiply(floorDivide(subtract(divisor - 1, rest), divisor), -1);
  }
  return floorOf(rest, divisor);
}

function divideByFormula(dividend: Known, divisor: Expression): Size {
  const quotient = longDivision(dividend, divisor);
  if (quotient !== null) return quotient;

  const all = [...termsOf(dividend), ...divisor.terms];
  const shared = all[0].atoms.find((atom) => all.every(({ atoms }) => without(atoms, [atom])));
  const common = all.reduce((found, { coefficient }) => gcd(found, coefficient), 0);
  const factor = fromTerms([{ coefficient: common, atoms: shared ? [shared] : [] }]);
  if (factor === 1 || factor === null) return floorOf(dividend, divisor);
  return floorDivide(longDivision(dividend, factor), longDivision(divisor, factor));
}

/** The quotient, if the division leaves nothing over. */
function longDivision(dividend: Known, divisor: Known): Size {
  const [lead] = termsOf(divisor);
  let quotient: Size = 0;
  let rest: Size = dividend;
  while (rest !== 0) {
    if (rest === null) return null;
    const first: Term = termsOf(rest)[0];
    const atoms = without(first.atoms, lead.atoms);
    if (!atoms || first.coefficient % lead.coefficient !== 0) return null;
    const step = fromTerms([{ coefficient: first.coefficient / lead.coefficient, atoms }]);
    quotient = add(quotient, step);
    rest = subtract(rest, multiply(step, divisor));
  }
  return quotient;
}

/** Removes atoms from a product; undefined unless all of `removed` are there. */
function without(atoms: readonly Atom[], removed: readonly Atom[]): Atom[] | undefined {
  const left = [...atoms];
  for (const { text } of removed) {
    const position = left.findIndex((atom) => atom.text === text);
    if (position < 0) return undefined;
    left.splice(position, 1);
  }
  return left;
}

function floorOf(dividend: Known, divisor: Known): Size {
  const top = termsOf(dividend).length > 1 ? `(${textOf(dividend)})` : textOf(dividend);
  const isPlain = typeof divisor === 'number' || loneAtom(divisor);
  const text = `floor(${top}/${isPlain ? textOf(divisor) : `(${textOf(divisor)})`})`;
  const [lower, upper] = [lowerBoundOf(dividend), upperBoundOf(dividend)];
  if (typeof divisor === 'number') {
    const range = [Math.floor(lower / divisor), Math.floor(upper / divisor)] as const;
    return range[0] === range[1] ? range[0] : compound('floor', [dividend, divisor], text, range);
  }
  const isPositive = lower >= 0 && divisor.lower >= 0;
  return compound(
    'floor',
    [dividend, divisor],
    text,
    isPositive ? [0, upper] : [-Infinity, Infinity],
  );
}

function gcd(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : gcd(b, a % b);
}
