import { mix } from '../../model/hash';
import { NONE, type Graph, type Operation } from '../../model/model';
import { sortTopologically } from '../layout/ranks';
import { Tuck } from '../tuck';
import type { Grouping } from './grouping';

/** Among a step's sources: an argument that arrives by no edge, or by one that closes a cycle. */
export const NO_SOURCE = -1;

/**
 * The operations of a graph that have boxes, as steps numbered so that every edge leads forwards.
 * Grouping sees nothing else of a model.
 */
export class Flow {
  private lazyUsers: number[][] | undefined;

  constructor(
    readonly operations: readonly Operation[],
    /**
     * For each argument of each step: the step that gives it, `NO_SOURCE`, or a lower number that
     * tells apart the values which come from outside the graph. After the arguments, the steps
     * that it waits for.
     */
    readonly sources: readonly (readonly number[])[],
    /** Equal for steps that can stand for one another, whatever their attributes. */
    readonly labels: readonly number[],
    /** How many of each step's sources are arguments. */
    private readonly arities: readonly number[],
  ) {}

  /** For each step, the steps that read it, each once and in order. */
  get users(): readonly (readonly number[])[] {
    return (this.lazyUsers ??= usersBy(this.sources));
  }

  get size(): number {
    return this.operations.length;
  }

  /** A step's sources without those that it only waits for. */
  argumentsOf(step: number): readonly number[] {
    const sources = this.sources[step];
    return sources.length === this.arities[step] ? sources : sources.slice(0, this.arities[step]);
  }

  /** The flow whose step `i` is this one's `order[i]`. */
  reordered(order: readonly number[]): Flow {
    const placeOf = new Int32Array(order.length);
    order.forEach((step, place) => (placeOf[step] = place));
    const moved = (source: number): number => (source < 0 ? source : placeOf[source]);
    return new Flow(
      order.map((step) => this.operations[step]),
      order.map((step) => this.sources[step].map(moved)),
      order.map((step) => this.labels[step]),
      order.map((step) => this.arities[step]),
    );
  }

  /** Of a stretch's operators and the edges within it. What it reads from outside does not count. */
  hashOf(start: number, end: number): number {
    let hash = 0;
    for (let step = start; step < end; step++) {
      hash = mix(hash, this.labels[step]);
      const sources = this.sources[step];
      for (let port = 0; port < sources.length; port++) {
        if (sources[port] >= start) hash = mix(mix(hash, port), step - sources[port]);
      }
    }
    return hash;
  }

  /** What equal hashes suggest, checked in full. */
  areAlike(first: number, second: number, length: number): boolean {
    const within = (source: number | undefined, start: number): number =>
      source !== undefined && source >= start ? source - start : NO_SOURCE;
    for (let i = 0; i < length; i++) {
      if (this.labels[first + i] !== this.labels[second + i]) return false;
      const a = this.sources[first + i];
      const b = this.sources[second + i];
      for (let port = Math.max(a.length, b.length) - 1; port >= 0; port--) {
        if (within(a[port], first) !== within(b[port], second)) return false;
      }
    }
    return true;
  }
}

/** Most steps have one user, and an array that is made with its content takes a tenth of the room. */
function usersBy(sources: Flow['sources']): number[][] {
  const none: number[] = [];
  const users = sources.map(() => none);
  sources.forEach((own, step) => {
    for (let port = 0; port < own.length; port++) {
      if (own[port] < 0) continue;
      const known = users[own[port]];
      if (known === none) users[own[port]] = [step];
      else if (known[known.length - 1] !== step) known.push(step);
    }
  });
  return users;
}

/** `stepOf` has room for every operation of the model, and is written to. */
export function flowOf(
  graph: Graph,
  { model, captures, tucking, labels: labeller, usualWaits }: Grouping,
  stepOf: Int32Array,
): Flow {
  const { usual } = tucking;
  const ids = graph.operations.filter((id) => usual[id] === Tuck.drawn);
  const operations = ids.map((id) => model.operations[id]);
  ids.forEach((id, step) => (stepOf[id] = step));

  const sourceOf = (id: number): number => {
    if (id === NONE) return NO_SOURCE;
    const value = tucking.beforeQuantization(model.values[id], usual);
    if (tucking.isInline(value, usual)) return NO_SOURCE;
    if (model.operations[value.producer]?.operator.trait === 'leads-back') return NO_SOURCE;
    const isOwn = value.producer !== NONE && model.operations[value.producer].graph === graph.id;
    return isOwn ? stepOf[value.producer] : NO_SOURCE - 1 - value.id;
  };
  const sources = operations.map((operation) => captures.allReadBy(operation).map(sourceOf));
  const labels = operations.map((operation) => labeller.of(operation));
  const arities = sources.map(({ length }) => length);
  ids.forEach((id, step) => {
    const awaited = usualWaits.get(id)?.map((each) => model.operations[each]);
    for (const each of awaited ? inOrderOfNames(awaited) : []) {
      if (each.graph === graph.id) sources[step].push(stepOf[each.id]);
    }
  });
  const isSorted = sources.every((own, step) => own.every((source) => source < step));
  if (isSorted) return new Flow(operations, sources, labels, arities);
  const order = sortAndCutCycles(sources);
  return new Flow(operations, sources, labels, arities).reordered(order);
}

let byName: Intl.Collator | undefined;

/** Control inputs have no order of their own. This one puts numbered modules side by side. */
function inOrderOfNames(operations: Operation[]): Operation[] {
  const { compare } = (byName ??= new Intl.Collator('en', { numeric: true }));
  const keyOf = ({ name }: Operation): string => name.replaceAll('/', ' ');
  return operations.sort((a, b) => compare(keyOf(a), keyOf(b)));
}

/** Takes the edges that close cycles out of `sources`, and returns an order for the rest. */
function sortAndCutCycles(sources: number[][]): number[] {
  const edges = sources.flatMap((own, to) =>
    own.flatMap((from, port) => (from >= 0 ? [{ from, to, port }] : [])),
  );
  const { nodes, closesCycle } = sortTopologically({
    nodeCount: sources.length,
    from: edges.map(({ from }) => from),
    to: edges.map(({ to }) => to),
  });
  edges.forEach(({ to, port }, edge) => {
    if (closesCycle[edge]) sources[to][port] = NO_SOURCE;
  });
  return [...nodes];
}
