// Sizes as polynomials over atoms, in one canonical form, so that equal sizes have equal text.

/** A whole number, a formula for one, or null when nothing is known. Null equals nothing. */
export type Size = number | Expression | null;

interface Traits {
  /** Canonical, and readable unless it has unknowns. */
  readonly text: string;
  readonly lower: number;
  readonly upper: number;
  /** The highest serial number among its unknowns; 0 if it has none. */
  readonly newestUnknown: number;
  /** How many atoms it takes to write. */
  readonly weight: number;
}

/** A factor that a polynomial cannot break up. An `unknown` is equal only to itself. */
export interface Atom extends Traits {
  readonly kind: 'symbol' | 'unknown' | 'floor' | 'min' | 'max';
  readonly name?: string;
  /** The dividend and the divisor of a `floor`. */
  readonly operands: readonly Known[];
}

export interface Term {
  readonly coefficient: number;
  /** Sorted by their text. None in the constant term. */
  readonly atoms: readonly Atom[];
}

export interface Expression extends Traits {
  /** The highest degree first, and so the constant last. */
  readonly terms: readonly Term[];
}

export type Known = NonNullable<Size>;

/** A longer formula tells a reader nothing, and makes each step slower than the last. */
const MAX_COMPLEXITY = 48;

let unknownCount = 0;

export function symbol(name: string, lower: number): Size {
  const text = /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(name) ? name : JSON.stringify(name);
  return fromAtom(leaf('symbol', name, text, lower, 0));
}

/** A new unknown, which is shown by its name if it has one. */
export function unknown(lower = 0, name?: string): Size {
  unknownCount++;
  return fromAtom(leaf('unknown', name, `?${unknownCount}`, lower, unknownCount));
}

/** Unknowns that are made from now on have a higher serial number than this. */
export function latestUnknown(): number {
  return unknownCount;
}

function leaf(
  kind: Atom['kind'],
  name: string | undefined,
  text: string,
  lower: number,
  newestUnknown: number,
): Atom {
  return { kind, name, operands: [], text, lower, upper: Infinity, newestUnknown, weight: 1 };
}

export function compound(
  kind: Atom['kind'],
  operands: readonly Known[],
  text: string,
  [lower, upper]: readonly [number, number],
): Size {
  const newestUnknown = Math.max(...operands.map(newestUnknownIn));
  const weight = operands.reduce<number>((sum, operand) => sum + weightOf(operand), 1);
  return fromAtom({ kind, name: undefined, operands, text, lower, upper, newestUnknown, weight });
}

function fromAtom(atom: Atom): Size {
  return fromTerms([{ coefficient: 1, atoms: [atom] }]);
}

export function termsOf(size: Known): readonly Term[] {
  if (typeof size !== 'number') return size.terms;
  return size === 0 ? [] : [{ coefficient: size, atoms: [] }];
}

/** The sum of terms that come in any order. */
export function fromTerms(unsorted: readonly Term[]): Size {
  const merged: Term[] = [];
  for (const term of unsorted.toSorted(compareTerms)) {
    const last = merged.at(-1);
    if (!Number.isSafeInteger(term.coefficient)) return null;
    if (!last || compareTerms(last, term) !== 0) merged.push(term);
    else merged[merged.length - 1] = { ...term, coefficient: last.coefficient + term.coefficient };
  }
  const terms = merged.filter(({ coefficient }) => coefficient !== 0);
  if (terms.length === 0) return 0;
  return terms[0].atoms.length === 0 ? terms[0].coefficient : describe(terms);
}

function describe(terms: readonly Term[]): Size {
  let [lower, upper, newestUnknown, weight] = [0, 0, 0, 0];
  for (const term of terms) {
    const [low, high] = rangeOf(term);
    lower += low;
    upper += high;
    for (const atom of term.atoms) {
      newestUnknown = Math.max(newestUnknown, atom.newestUnknown);
      weight += atom.weight;
    }
  }
  if (weight > MAX_COMPLEXITY) return null;
  return { terms, text: print(terms), lower, upper, newestUnknown, weight };
}

function rangeOf({ coefficient, atoms }: Term): [number, number] {
  if (atoms.length > 1 && atoms.some(({ lower }) => lower < 0)) return [-Infinity, Infinity];
  let [low, high] = [coefficient, coefficient];
  for (const { lower, upper } of atoms) {
    low *= lower;
    high = upper === 0 || high === 0 ? 0 : high * upper;
  }
  return coefficient > 0 ? [low, high] : [high, low];
}

/** Graded lexicographic order, which long division relies on. */
function compareTerms({ atoms: a }: Term, { atoms: b }: Term): number {
  if (a.length !== b.length) return b.length - a.length;
  const differing = a.findIndex((atom, i) => atom.text !== b[i].text);
  return differing < 0 ? 0 : byText(a[differing], b[differing]);
}

export function byText(a: Pick<Traits, 'text'>, b: Pick<Traits, 'text'>): number {
  return Number(a.text > b.text) - Number(a.text < b.text);
}

/** Prints the positive terms before the negative ones: `8 - n`. */
function print(terms: readonly Term[]): string {
  let [added, subtracted] = ['', ''];
  for (const { coefficient, atoms } of terms) {
    const factors = atoms.map(({ text }) => text);
    const amount = Math.abs(coefficient);
    const product = (amount === 1 && atoms.length > 0 ? factors : [amount, ...factors]).join('*');
    if (coefficient < 0) subtracted += ` - ${product}`;
    else added += added ? ` + ${product}` : product;
  }
  return added ? added + subtracted : `-${subtracted.slice(' - '.length)}`;
}

export const isExpression = (size: Size): size is Expression =>
  size !== null && typeof size !== 'number';

export const textOf = (size: Size): string =>
  isExpression(size) ? size.text : String(size ?? '?');

export const lowerBoundOf = (size: Size): number =>
  isExpression(size) ? size.lower : (size ?? -Infinity);

export const upperBoundOf = (size: Size): number =>
  isExpression(size) ? size.upper : (size ?? Infinity);

export const weightOf = (size: Size): number => (isExpression(size) ? size.weight : 0);

export const newestUnknownIn = (size: Size): number =>
  isExpression(size) ? size.newestUnknown : 0;

/** Whether it is a number, or a formula that a user could work out. */
export const isStatable = (size: Size): boolean => size !== null && newestUnknownIn(size) === 0;

export function isSame(a: Size, b: Size): boolean {
  return isExpression(a) && isExpression(b) ? a.text === b.text : a !== null && a === b;
}

/** The atom that a size consists of, if that is all there is to it. */
export function loneAtom(size: Size): Atom | undefined {
  if (!isExpression(size) || size.terms.length > 1) return undefined;
  const [{ coefficient, atoms }] = size.terms;
  return coefficient === 1 && atoms.length === 1 ? atoms[0] : undefined;
}

/** The same size, with the knowledge that it is not below `lower`. */
export function knownAtLeast(size: Size, lower: number): Size {
  return isExpression(size) && size.lower < lower ? { ...size, lower } : size;
}

/** A size as a type states it. */
export function toDimension(size: Size): number | string | null {
  if (!isExpression(size)) return size;
  return loneAtom(size)?.name ?? (isStatable(size) ? size.text : null);
}
