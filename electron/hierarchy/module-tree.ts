// The groups of a graph that is only weights. With no wiring to go by, names decide everything.
import { mix, mixText } from '../model/hash';
import { IdLists } from '../model/id-lists';
import { sortByModule } from '../model/module-path';
import type { Arrangement } from './arrange';
import { newGroup, newLeaf, shifted, sizeOf, type Item, type StepRange } from './group';
import { nameOfRange } from './naming';
import { TopologicalOrder, type GraphContext } from './topological-order';

/** A fold must spare this many tensors, which keeps `norm1`, `norm2` and `w1` to `w3` in sight. */
const MIN_HIDDEN = 8;
/** Layers of several sorts may take turns, as linear and full attention do. */
const MAX_ROTATION = 8;

/** A module or a tensor among its siblings. */
interface Sibling {
  readonly item: Item;
  /** The last number in its own name, or NaN. */
  readonly number: number;
  /** Equal for those with the same name but for that number, and the same names inside. */
  readonly sort: number;
  /** A hash of its name and all the names in it. */
  readonly hash: number;
}

type Path = readonly string[];

export function moduleTree(context: GraphContext): Arrangement {
  const { model, graph } = context;
  const sorted = sortByModule(
    graph.weights.map((id) => model.values[id]),
    model.isInModuleOrder,
  );
  const leaves = Int32Array.from(sorted, ({ weight }) => weight.id);
  const unwired = new IdLists(new Int32Array(leaves.length + 1), undefined, leaves.length);
  const paths = sorted.map(({ path }) => path);
  return {
    order: new TopologicalOrder(context, leaves, unwired, new Int32Array(leaves.length)),
    parts: foldNamesakes(siblingsIn(paths, { start: 0, end: paths.length }, 0)),
  };
}

function siblingsIn(paths: readonly Path[], within: StepRange, depth: number): Sibling[] {
  const moduleAt = (step: number): string | undefined =>
    depth < paths[step].length - 1 ? paths[step][depth] : undefined;
  const siblings: Sibling[] = [];
  for (let start = within.start, end; start < within.end; start = end) {
    const module = moduleAt(start);
    end = start + 1;
    if (module === undefined) {
      const name = paths[start][depth];
      siblings.push(siblingOf(newLeaf(start, name), name, []));
      continue;
    }
    while (end < within.end && moduleAt(end) === module) end++;
    const inside = siblingsIn(paths, { start, end }, depth + 1);
    siblings.push(siblingOf(moduleOf(module, foldNamesakes(inside)), module, inside));
  }
  return siblings;
}

function siblingOf(item: Item, name: string, inside: readonly Sibling[]): Sibling {
  const content = inside.reduce((all, { hash }) => mix(all, hash), 0);
  const [number = ''] = /\d+(?=\D*$)/.exec(name.slice(-40)) ?? [];
  const at = name.lastIndexOf(number);
  const stem = name.slice(0, at) + name.slice(at + number.length);
  return {
    item,
    number: parseInt(number),
    sort: mixText(content, stem),
    hash: mixText(content, name),
  };
}

/** A module that holds only one tensor or one module is one box with it. */
function moduleOf(name: string, parts: readonly Item[]): Item {
  const [only] = parts;
  const isWrapper = parts.length === 1 && only.kind !== 'stack';
  return isWrapper ? shifted(only, 0, `${name}.${only.name}`) : newGroup('module', parts, name);
}

function foldNamesakes(siblings: readonly Sibling[]): Item[] {
  const items: Item[] = [];
  for (let at = 0; at < siblings.length;) {
    const members = bestMembersFrom(siblings, at);
    if (members.length === 0) items.push(siblings[at++].item);
    else items.push(stackOf(members));
    at += members.flat().length;
  }
  return items;
}

/** The repeat that reaches furthest from here, as its members; none if nothing is worth folding. */
function bestMembersFrom(siblings: readonly Sibling[], start: number): Item[][] {
  let best = { period: 1, copies: 0 };
  for (let period = 1; period <= MAX_ROTATION; period++) {
    const copies = Math.floor(runLength(siblings, start, period) / period);
    if (copies < 2 || copies * period <= best.copies * best.period) continue;
    const hidden = {
      start: siblings[start + period].item.start,
      end: siblings[start + copies * period - 1].item.end,
    };
    if (sizeOf(hidden) >= MIN_HIDDEN) best = { period, copies };
  }
  const { period, copies } = best;
  return Array.from({ length: copies }, (_, copy) =>
    siblings.slice(start + copy * period, start + (copy + 1) * period).map(({ item }) => item),
  );
}

/** A run ends at a gap in the numbers, so that `layers.0–31` never hides a missing layer. */
function runLength(siblings: readonly Sibling[], start: number, period: number): number {
  const strideTo = (at: number): number => siblings[at].number - siblings[at - 1].number;
  const goesOn = (at: number): boolean =>
    strideTo(at) > 0 &&
    strideTo(at) === strideTo(start + 1) &&
    (at < start + period || siblings[at].sort === siblings[at - period].sort);
  let end = start + 1;
  while (end < siblings.length && goesOn(end)) end++;
  return end - start;
}

function stackOf(members: readonly Item[][]): Item {
  const nameOf = (items: readonly Item[]): string =>
    nameOfRange(items[0].name, items[items.length - 1].name);
  const parts = members.map((items) =>
    items.length === 1 ? items[0] : newGroup('copy', items, nameOf(items)),
  );
  return newGroup('stack', parts, nameOf(members.flat()));
}
