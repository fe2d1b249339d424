import { add, multiply, subtract } from './arithmetic';
import { byText, compound, fromTerms, isExpression, isSame, lowerBoundOf } from './expression';
import { loneAtom, upperBoundOf, textOf, type Known, type Size } from './expression';

/** How many `floor`, `min` and `max` a proof may take apart. Each can double its work. */
const PROOF_DEPTH = 4;

/** Whether a ≤ b for all values of the symbols. */
export function isAtMost(a: Size, b: Size): boolean {
  if (a === null || b === null) return false;
  if (upperBoundOf(a) <= lowerBoundOf(b) || isSame(a, b)) return true;
  return lowerBoundOf(a) <= upperBoundOf(b) && exceeds(subtract(b, a), -1, PROOF_DEPTH);
}

export function isLess(a: Size, b: Size): boolean {
  return upperBoundOf(a) < lowerBoundOf(b) || isAtMost(add(a, 1), b);
}

/** Whether two sizes differ for all values of the symbols. */
export function differ(a: Size, b: Size): boolean {
  if (typeof a === 'number' && typeof b === 'number') return a !== b;
  return !isSame(a, b) && (isLess(a, b) || isLess(b, a));
}

export function isNonNegative(size: Size): boolean {
  return isAtMost(0, size);
}

function exceeds(size: Size, bound: number, depth: number): boolean {
  if (lowerBoundOf(size) > bound) return true;
  if (!isExpression(size) || depth === 0) return false;
  const term = size.terms.find(({ atoms }) => atoms.length === 1 && atoms[0].operands.length > 0);
  if (!term) return false;

  const { coefficient, atoms } = term;
  const [{ kind, operands }] = atoms;
  const rest = fromTerms(size.terms.filter((other) => other !== term));
  if (kind === 'floor') {
    const [dividend, divisor] = operands;
    if (typeof divisor !== 'number') return false;
    // divisor*floor(p/divisor) lies between p - divisor + 1 and p.
    const worst = coefficient > 0 ? subtract(dividend, divisor - 1) : dividend;
    const scaled = add(multiply(rest, divisor), multiply(worst, coefficient));
    return exceeds(scaled, bound * divisor, depth - 1);
  }
  const holdsFor = (operand: Known): boolean =>
    exceeds(add(rest, multiply(operand, coefficient)), bound, depth - 1);
  return (kind === 'max') === coefficient > 0 ? operands.some(holdsFor) : operands.every(holdsFor);
}

export function min(a: Size, b: Size): Size {
  return extreme('min', a, b);
}

export function max(a: Size, b: Size): Size {
  return extreme('max', a, b);
}

function extreme(kind: 'min' | 'max', a: Size, b: Size): Size {
  if (a === null || b === null) return null;
  const beats = (one: Known, other: Known): boolean =>
    kind === 'min' ? isAtMost(one, other) : isAtMost(other, one);
  if (beats(a, b)) return a;
  if (beats(b, a)) return b;

  let kept: Known[] = [];
  for (const operand of [a, b].flatMap((size) => operandsOf(kind, size))) {
    if (kept.some((other) => beats(other, operand))) continue;
    kept = [...kept.filter((other) => !beats(operand, other)), operand];
  }
  if (kept.length === 1) return kept[0];
  const formulas = kept.filter(isExpression).sort(byText);
  const operands = [...formulas, ...kept.filter((operand) => !isExpression(operand))];
  const range = [
    Math[kind](lowerBoundOf(a), lowerBoundOf(b)),
    Math[kind](upperBoundOf(a), upperBoundOf(b)),
  ] as const;
  return compound(kind, operands, `${kind}(${operands.map(textOf).join(', ')})`, range);
}

function operandsOf(kind: 'min' | 'max', size: Known): readonly Known[] {
  const atom = loneAtom(size);
  return atom?.kind === kind ? atom.operands : [size];
}

/** A sum in which the two sides of a cut, `min(n, 3)` and `max(n - 3, 0)`, make `n` again. */
export function rejoined(a: Size, b: Size): Size {
  const [one, other] = [loneAtom(a), loneAtom(b)];
  const kinds = [one?.kind, other?.kind];
  if (
    one?.operands.length === 2 &&
    other?.operands.length === 2 &&
    kinds.includes('min') &&
    kinds.includes('max')
  ) {
    const [p, q] = one.operands;
    for (const [r, s] of [other.operands, other.operands.toReversed()]) {
      if (isSame(subtract(p, q), subtract(r, s))) return add(p, s);
    }
  }
  return add(a, b);
}
