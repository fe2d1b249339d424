// Finds small sizes that a model's constraints allow, by mending one broken constraint at a time.
import type { Constraint } from '../../model/typing';

export type Relation = Pick<Constraint, 'kind' | 'variables' | 'sides'>;
type Sizes = ReadonlyMap<string, number>;

/** Larger than the images and sequences that models ask for at the least. */
const MAX_SIZE = 4096;
/** Real models take a few rounds and a few thousand tries. */
const MAX_ROUNDS = 32;
const MAX_TRIES = 500_000;

/**
 * A size for each of the variables that are not set: the `usual` one or 1, unless a constraint asks
 * for another. Later ones give way first.
 */
export function fitSizes(
  variables: readonly string[],
  set: Sizes,
  constraints: readonly Relation[],
  usual?: Sizes,
): Sizes {
  const first = variables.map((name) => [name, usual?.get(name) ?? 1] as const);
  let sizes: Sizes = new Map([...set, ...first]);
  const open = new Set(
    constraints.filter((each) => each.variables.every((name) => sizes.has(name))),
  );
  let tries = 0;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const before = sizes;
    for (const constraint of open) {
      if (holds(constraint, sizes)) continue;
      const own = variables.filter((name) => constraint.variables.includes(name)).reverse();
      let mended: Sizes | undefined;
      for (const change of changesFor(constraint, own, sizes)) {
        if (++tries > MAX_TRIES) return sizes;
        const candidate = new Map([...sizes, ...change]);
        if (holds(constraint, candidate)) mended = candidate;
        if (mended) break;
      }
      if (mended) sizes = mended;
      else open.delete(constraint);
    }
    if (sizes === before) break;
  }
  return sizes;
}

/** Two open sizes that are broadcast are meant to be equal, although 1 would run. */
function holds(constraint: Relation, sizes: Sizes): boolean {
  const [a, b] = constraint.sides(sizes);
  if (constraint.kind === 'at-least') return a >= b;
  return (
    a === b || (constraint.kind === 'broadcast' && [a, b].includes(1) && hasFixedSide(constraint))
  );
}

function hasFixedSide(constraint: Relation): boolean {
  return constraint.sides(new Map()).some((side) => !Number.isNaN(side));
}

/** The changes to try, the likeliest first. */
function* changesFor(
  constraint: Relation,
  variables: readonly string[],
  sizes: Sizes,
): Generator<[name: string, size: number][]> {
  if (variables.length === 0) return;
  const now = (name: string): number => sizes.get(name) ?? 1;
  const roots = variables
    .map((name): [string, number] => [name, linearRoot(constraint, name, sizes)])
    .filter(([, size]) => Number.isInteger(size) && size >= 0);
  const larger = roots.filter(([name, size]) => size > now(name));
  // The factors of a product, as an image's height and width are, should rather grow together.
  if (larger.length === 1 || isSum(constraint, variables, sizes))
    yield* larger.map((root) => [root]);
  for (const group of [
    variables,
    ...(variables.length > 1 ? variables.map((name) => [name]) : []),
  ]) {
    for (let size = 2; size <= MAX_SIZE; size++)
      yield group.map((name) => [name, Math.max(size, now(name))]);
  }
  yield* roots.map((root) => [root]);
}

function gap(constraint: Relation, sizes: Sizes, ...raised: string[]): number {
  const changed = raised.map((name) => [name, (sizes.get(name) ?? 1) + 1] as const);
  const [a, b] = constraint.sides(new Map([...sizes, ...changed]));
  return a - b;
}

/** The size at which the constraint would hold, if it were linear in this variable. */
function linearRoot(constraint: Relation, name: string, sizes: Sizes): number {
  const here = gap(constraint, sizes);
  return (sizes.get(name) ?? 1) - here / (gap(constraint, sizes, name) - here);
}

/** Whether the variables' effects add up, as those of `past + new` do. */
function isSum(constraint: Relation, variables: readonly string[], sizes: Sizes): boolean {
  const here = gap(constraint, sizes);
  const effects = variables.map((name) => gap(constraint, sizes, name) - here);
  return gap(constraint, sizes, ...variables) - here === effects.reduce((sum, each) => sum + each);
}
