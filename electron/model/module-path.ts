// In a file without a graph, the names of weights are all that tells of modules.
import { groupBy } from './group-by';
import { compareNaturally } from './natural-order';

const MAX_DEPTH = 16;
const INDEX = /(^|[./])\d+$/;

/** The names that an author would put at the top of a module, and at its bottom. */
const EMBEDDING = /embed|embd|^w[tp]e$/;
const HEAD = /(^|_)head$|^(output|classifier)$/;

export interface InModule<Weight> {
  readonly weight: Weight;
  /** The weight's modules, and then its own name in the innermost. */
  readonly path: readonly string[];
}

/** `model`, `layers.3`, `mlp`, `weight`: an index stays with the name before it. */
export function modulePathOf(name: string): string[] {
  const steps = name.match(/\d+(?![^./])|[^./]+(?:[./]\d+(?![^./]))?/g) ?? [name];
  return [...steps.splice(0, MAX_DEPTH), ...(steps.length > 0 ? [steps.join('.')] : [])];
}

/** Module by module, and layer 2 before layer 10. Siblings go by name, unless it `keepsOrder`. */
export function sortByModule<Weight extends { readonly name: string }>(
  weights: readonly Weight[],
  keepsOrder = false,
): InModule<Weight>[] {
  function sort(all: InModule<Weight>[], depth: number): InModule<Weight>[] {
    if (all.length === 1) return all;
    const modules = groupBy(all, ({ path }) => path.at(depth));
    const inModules = orderOf([...modules.keys()], keepsOrder).flatMap((step) =>
      sort(modules.get(step) ?? [], depth + 1),
    );
    return all.filter(({ path }) => path.length === depth).concat(inModules);
  }
  return sort(
    weights.map((weight) => ({ weight, path: modulePathOf(weight.name) })),
    0,
  );
}

function orderOf(siblings: string[], keepsOrder: boolean): string[] {
  const rankOf = (step: string): number => Number(HEAD.test(step)) - Number(EMBEDDING.test(step));
  const lists = keepsOrder
    ? [...groupBy(siblings, (step) => step.replace(INDEX, '')).values()]
    : [siblings];
  return lists.flatMap((list) => list.sort(compareNaturally)).sort((a, b) => rankOf(a) - rankOf(b));
}
