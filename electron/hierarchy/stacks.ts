import { countCrossings } from './crossings';
import { isGroup, newGroup, sizeOf, type Group, type Item, type StepRange } from './group';
import { LARGE_COPY, findLikeNeighbours, reads } from './likeness';
import { findRuns, type Run } from './runs';
import type { TopologicalOrder } from './topological-order';

const MIN_HIDDEN = 6;
/** Three parallel copies are q, k and v, which are better seen. Two large ones in a row are enough. */
const MIN_COPIES = { chained: 3, parallel: 4 };
/** Layers that look alike may take turns, as local and global attention do. */
const MAX_ROTATION = 6;

/** The items of a level, with each true repeat among them folded into a stack. */
export function foldRepeats(order: TopologicalOrder, items: readonly Item[]): readonly Item[] {
  if (items.length < 2) return items;
  const runs = findRuns(items.map(({ start, end }) => order.hashOf(start, end)));
  const folds = new Chooser(order, items, runs).choose();
  if (folds.length === 0) return items;

  const folded: Item[][] = [];
  let done = 0;
  for (const fold of folds.sort((a, b) => a.start - b.start)) {
    const members = copiesOf(fold).map(({ start, end }) =>
      fold.period === 1 ? items[start] : memberOf(order, items.slice(start, end)),
    );
    const isParallel = !reads(order, members[1], members[0]);
    folded.push(items.slice(done, fold.start), [newGroup('stack', members, '', isParallel)]);
    done = fold.end;
  }
  return [...folded, items.slice(done)].flat();
}

/** A normalization that has lost its scope, as a fused one may, joins the layer beside it. */
function memberOf(order: TopologicalOrder, items: readonly Item[]): Group {
  const isNorm = (item: Item): boolean =>
    isGroup(item)
      ? !!item.block?.kind.endsWith('norm') && !item.name
      : order.operationAt(item.start).operator.kind === 'normalization' && !item.name;
  const [layer, ...others] = items.filter((item) => !isNorm(item));
  if (layer?.kind !== 'module' || others.length > 0) return newGroup('copy', items);
  return newGroup(
    'module',
    items.flatMap((item) => (item === layer ? layer.parts : item)),
    layer.name,
  );
}

function copiesOf({ start, end, period }: Run): StepRange[] {
  return Array.from({ length: Math.floor((end - start) / period) }, (_, copy) => ({
    start: start + copy * period,
    end: start + (copy + 1) * period,
  }));
}

/** Picks among runs that overlap. Its runs count in items, not in steps. */
class Chooser {
  private readonly isTaken: Uint8Array;
  private readonly longRuns: readonly Run[];
  private crossings: Int32Array | undefined;

  constructor(
    private readonly order: TopologicalOrder,
    private readonly items: readonly Item[],
    private readonly runs: readonly Run[],
  ) {
    this.isTaken = new Uint8Array(items.length);
    this.longRuns = runs.filter((run) => sizeOf(run) >= 3 * run.period);
  }

  /** The run that hides most goes first. What is left of one that it overlaps queues up again. */
  choose(): Run[] {
    const byPromise = (a: Run, b: Run): number =>
      this.hiddenBy(a) - this.hiddenBy(b) || b.period - a.period || b.start - a.start;
    const isWorthwhile = (run: Run): boolean => this.hiddenBy(run) >= MIN_HIDDEN;
    const queue = this.runs.filter(isWorthwhile).sort(byPromise);
    const chosen: Run[] = [];
    for (let run = queue.pop(); run; run = queue.pop()) {
      if (this.isTaken.subarray(run.start, run.end).includes(1)) {
        for (const rest of this.freePartsOf(run).filter(isWorthwhile)) {
          queue.splice(queue.findLastIndex((other) => byPromise(other, rest) < 0) + 1, 0, rest);
        }
        continue;
      }
      for (const fold of this.bestFoldsOf(run)) {
        this.isTaken.fill(1, fold.start, fold.end);
        chosen.push(fold);
      }
    }
    return chosen;
  }

  private stepsOf({ start, end }: StepRange): StepRange {
    return { start: this.items[start].start, end: this.items[end - 1].end };
  }

  private hiddenBy({ start, end, period }: Run): number {
    const copies = Math.floor((end - start) / period);
    return copies < 2 ? 0 : (copies - 1) * sizeOf(this.stepsOf({ start, end: start + period }));
  }

  private freePartsOf({ start, end, period }: Run): Run[] {
    const parts: Run[] = [];
    for (let from = start, at = start; at <= end; at++) {
      if (at < end && !this.isTaken[at]) continue;
      if (at > from) parts.push({ start: from, end: at, period });
      from = at + 1;
    }
    return parts;
  }

  private bestFoldsOf(run: Run): Run[] {
    let best = { folds: [] as Run[], hidden: 0 };
    for (let turns = 1; turns <= MAX_ROTATION; turns++) {
      const candidate = { ...run, period: turns * run.period };
      if (this.hiddenBy(candidate) <= best.hidden) break;
      const folds = this.trueParts(this.aligned(candidate)).filter((fold) => this.isWorthy(fold));
      const hidden = folds.reduce((sum, fold) => sum + this.hiddenBy(fold), 0);
      if (hidden > 1.25 * best.hidden) best = { folds, hidden };
    }
    return best.folds;
  }

  /** Copies start where few values cross, then so that there are most, then after a fork. */
  private aligned({ start, end, period }: Run): Run {
    const crossings = (this.crossings ??= countCrossings(this.order, this.items));
    const phases = Math.min(period, end - start - 2 * period + 1);
    const options = Array.from({ length: phases }, (_, phase) => {
      const seam = start + phase + period;
      const copies = Math.floor((end - start - phase) / period);
      const fork = this.order.users.lengthOf(this.items[seam].start - 1);
      return { first: start + phase, copies, crossing: crossings[seam], fork };
    });
    options.sort((a, b) => a.crossing - b.crossing || b.copies - a.copies || b.fork - a.fork);
    const [{ first, copies }] = options;
    return { start: first, end: first + copies * period, period };
  }

  /** Breaks a run wherever one member could not stand for the next. */
  private trueParts(run: Run): Run[] {
    const copies = copiesOf(run);
    const isLike = findLikeNeighbours(
      this.order,
      copies.map((copy) => this.stepsOf(copy)),
    );
    const starts = copies.filter((_, i) => !isLike[i]).map(({ start }) => start);
    return starts.map((start, i) => ({ start, end: starts[i + 1] ?? run.end, period: run.period }));
  }

  private isWorthy(fold: Run): boolean {
    if (this.hiddenBy(fold) < MIN_HIDDEN) return false;
    const copies = copiesOf(fold);
    const [first, second] = copies.slice(0, 2).map((copy) => this.stepsOf(copy));
    if (!reads(this.order, second, first)) return copies.length >= MIN_COPIES.parallel;
    if (copies.length >= MIN_COPIES.chained) return true;
    // A pair of pairs of blocks says less than the four do.
    const isOfBlocks =
      fold.period > 1 &&
      this.items.slice(fold.start, fold.end).every(({ kind }) => kind === 'block');
    return sizeOf(first) >= LARGE_COPY && !isOfBlocks && !this.cutsShorterRun(fold);
  }

  /** Two stages with a different number of blocks can pass for a pair, cut in the wrong places. */
  private cutsShorterRun({ start, end, period }: Run): boolean {
    const cuts = (run: Run, place: number): boolean =>
      place >= run.start + run.period && place <= run.end - run.period;
    return this.longRuns.some(
      (run) => run.period < period && [start, start + period, end].some((at) => cuts(run, at)),
    );
  }
}
