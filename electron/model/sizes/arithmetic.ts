import { byText, fromTerms, knownAtLeast, lowerBoundOf, termsOf } from './expression';
import type { Size, Term } from './expression';

export function add(a: Size, b: Size): Size {
  if (a === null || b === null) return null;
  if (typeof a === 'number' && typeof b === 'number') return exact(a + b);
  if (a === 0 || b === 0) return a === 0 ? b : a;
  return knownAtLeast(fromTerms([...termsOf(a), ...termsOf(b)]), lowerBoundOf(a) + lowerBoundOf(b));
}

export function subtract(a: Size, b: Size): Size {
  return add(a, multiply(b, -1));
}

export function multiply(a: Size, b: Size): Size {
  if (a === 0 || b === 0) return 0;
  if (a === null || b === null) return null;
  if (a === 1 || b === 1) return a === 1 ? b : a;
  if (typeof a === 'number' && typeof b === 'number') return exact(a * b);
  const others = termsOf(b);
  const result = fromTerms(termsOf(a).flatMap((term) => others.map((other) => times(term, other))));
  return lowerBoundOf(a) >= 0 && lowerBoundOf(b) >= 0
    ? knownAtLeast(result, lowerBoundOf(a) * lowerBoundOf(b))
    : result;
}

export function sum(sizes: readonly Size[]): Size {
  return sizes.reduce(add, 0);
}

export function product(sizes: readonly Size[]): Size {
  return sizes.reduce(multiply, 1);
}

function times(a: Term, b: Term): Term {
  return {
    coefficient: a.coefficient * b.coefficient,
    atoms: [...a.atoms, ...b.atoms].sort(byText),
  };
}

function exact(result: number): Size {
  return Number.isSafeInteger(result) ? result : null;
}
