// A graph's scopes, with its standard blocks among them. In a large graph most modules repeat an
// earlier one, and take over its arrangement; so a module's blocks are found only when it is arranged.
import { groupBy } from '../../model/group-by';
import { cached } from '../../model/memoize';
import type { Scope } from '../scope';
import type { TopologicalOrder } from '../topological-order';
import type { Block } from './block';
import { Dataflow, type Vertex } from './dataflow';
import { nestBlocks, type ScopePath } from './nesting';
import { findBlocks } from './recognise';
import { sideEdgesOf, sideWork, type SideEdge, type SideKind } from './side-inputs';

/** The blocks of up to this many steps are found at once. */
export const MAX_REGION = 2000;
/** Among more steps than this that no module holds, blocks are not looked for. */
const MAX_SEARCH = 50_000;
const MIN_DEFERRED = 8;
const SIDE_KINDS: readonly SideKind[] = ['mask', 'rotary-angles'];
const TOP: ScopePath = [];

export class BlockScopes {
  /** As the file has them. */
  readonly stated: readonly ScopePath[];
  /** With the blocks that have been found. */
  readonly paths: ScopePath[];
  /** 1 for each step that only prepares masks or angles. */
  readonly isSide: Uint8Array;
  private readonly flow: Dataflow;
  private readonly deferred = new Map<Scope, readonly number[]>();
  /** The modules that reach beyond the region in which blocks are looked for. */
  private readonly kept = new Set<Scope>();
  private readonly blocksIn = cached((module: Scope) =>
    this.blocksAmong(this.deferred.get(module) ?? []),
  );

  constructor(
    private readonly order: TopologicalOrder,
    scopes: readonly Scope[] | undefined,
  ) {
    this.flow = new Dataflow(order);
    this.stated = scopes?.map(({ path }) => path) ?? Array<ScopePath>(order.size).fill(TOP);
    this.paths = [...this.stated];
    this.isSide = new Uint8Array(order.size);

    const steps = this.deferRepeats([...order.leaves.keys()], 0).sort((a, b) => a - b);
    if (steps.length > MAX_SEARCH) return;
    const blocks = this.blocksAmong(steps);
    nestBlocks(this.paths, steps, this.withSideWork(blocks, new Set(steps)), this.kept, this.flow);
  }

  isDeferred(module: Scope): boolean {
    return this.deferred.has(module);
  }

  /** Puts the blocks of a deferred module in its steps' paths. */
  expand(module: Scope): void {
    const steps = this.deferred.get(module);
    if (!steps) return;
    nestBlocks(this.paths, steps, this.blocksIn(module), this.kept, this.flow);
    this.deferred.delete(module);
  }

  /** A child of a dissolved container has only its index for a name. */
  nameOf({ name, parent }: Scope): string {
    return /^\d+$/.test(name) && parent?.name ? `${parent.name}.${name}` : name;
  }

  /** A block takes nothing from the next layer, which would then be unlike the others. */
  private blocksAmong(steps: readonly number[]): Block[] {
    return findBlocks(this.flow, steps, (step, member) => {
      const layer = this.stated[step].find(({ name }) => /\d/.test(name));
      return !layer || this.stated[member].includes(layer);
    });
  }

  /** Returns the steps that are not deferred. */
  private deferRepeats(steps: number[], depth: number): number[] {
    if (steps.length <= MAX_REGION) return steps;
    const byModule = groupBy(steps, (step) => this.stated[step].at(depth) ?? null);
    // A router is found together with its experts.
    const isRouted =
      steps.length <= MAX_SEARCH / 2 &&
      byModule.get(null)?.some((step) => this.flow.at(step).operator === 'topK');
    if (isRouted && depth > 0) return steps;

    const sizes = groupBy(byModule.values(), ({ length }) => length);
    return [...byModule].flatMap(([module, own]) => {
      if (!module || own.length < MIN_DEFERRED) return own;
      if (sizes.get(own.length)?.length === 1) return this.deferRepeats(own, depth + 1);
      this.deferred.set(module, own);
      for (const scope of this.stated[own[0]].slice(0, depth + 1)) this.kept.add(scope);
      return [];
    });
  }

  /** Deferred modules of one size are taken to read their masks and angles at the same places. */
  private sideEdges(blocks: readonly Block[]): SideEdge[] {
    const edgesOf = (found: readonly Block[]): SideEdge[] =>
      found.flatMap((block) => sideEdgesOf(block, this.flow));
    const { hashes } = this.order;
    const ofDeferred = [...groupBy(this.deferred, ([, { length }]) => length).values()].flatMap(
      (alike) => {
        const [[first, steps]] = alike;
        return edgesOf(this.blocksIn(first)).flatMap((edge) => {
          const place = steps.indexOf(edge.step);
          const copies = alike.map(([, own]) => ({ ...edge, step: own[place] }));
          return copies.filter(({ step }) => hashes[step] === hashes[edge.step]);
        });
      },
    );
    return [...edgesOf(blocks), ...ofDeferred];
  }

  /** The blocks, with one for all the work on masks and one for that on angles. */
  private withSideWork(blocks: readonly Block[], region: ReadonlySet<number>): Block[] {
    const { flow, order, isSide } = this;
    const edges = this.sideEdges(blocks);
    const readers = new Set(edges.map(({ step }) => step));
    const inBlocks = new Set(
      blocks
        .filter(({ kind }) => kind !== 'linear' && kind !== 'embedding')
        .flatMap(({ members }) => members),
    );
    const isElsewhere = (vertex: Vertex): boolean =>
      !region.has(vertex.step) || inBlocks.has(vertex) || isSide[vertex.step] === 1;
    const readsSide = (vertex: Vertex): boolean =>
      readers.has(vertex.step) || !region.has(vertex.step);

    const found = SIDE_KINDS.flatMap((kind) => {
      const sources = edges
        .filter((edge) => edge.kind === kind)
        .map(({ step, port }) => order.sources.of(step)[port]);
      const ends = [...new Set(sources)].filter((step) => step >= 0).map((step) => flow.at(step));
      const work = sideWork(kind, ends, flow, isElsewhere, readsSide);
      for (const { step } of work?.members ?? []) isSide[step] = 1;
      return work ?? [];
    });
    return [
      ...blocks.filter(({ members }) => members.every(({ step }) => !isSide[step])),
      ...found,
    ];
  }
}
