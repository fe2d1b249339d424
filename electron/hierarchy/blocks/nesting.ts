// Fits blocks in among the modules that a file names, so that neither cuts the other.
import { addTo, countBy } from '../../model/group-by';
import { Scope } from '../scope';
import { MAIN_KINDS, type Block } from './block';
import { VIEWS, type Dataflow, type Vertex } from './dataflow';

/** The scopes around a step, outermost first. */
export type ScopePath = readonly Scope[];

/** A module that has lost operations to a block is dissolved if no more than this is left of it. */
const MAX_REMNANT = 4;
/** A decoder's layer has three halves, and a Conformer's too. */
const MAX_HALVES = 4;

/** Rewrites the paths of a region's steps. `kept` has the modules that reach beyond the region. */
export function nestBlocks(
  paths: ScopePath[],
  steps: readonly number[],
  blocks: readonly Block[],
  kept: ReadonlySet<Scope>,
  flow: Dataflow,
): void {
  const nesting = new Nesting(paths, steps, kept, flow);
  for (const block of blocks) nesting.place(block, 0);
  nesting.tidy();
}

class Nesting {
  private readonly sizes = new Map<Scope, number>();
  private readonly cut = new Set<Scope>();

  constructor(
    private readonly paths: ScopePath[],
    private readonly steps: readonly number[],
    private readonly kept: ReadonlySet<Scope>,
    private readonly flow: Dataflow,
  ) {
    for (const step of steps) {
      for (const scope of paths[step]) this.sizes.set(scope, (this.sizes.get(scope) ?? 0) + 1);
    }
  }

  /** A block goes in the innermost module that has all its layers and most of its operations. */
  place(block: Block, floor: number): void {
    const { paths } = this;
    const { members } = block;
    if (members.length === 1) return;
    const inside = countBy(
      members.flatMap(({ step }) => paths[step]),
      (scope) => scope,
    );
    const layers = members.filter(({ operation }) =>
      ['layer', 'attention'].includes(operation.operator.kind),
    );
    const isHome = (scope: Scope): boolean =>
      2 * (inside.get(scope) ?? 0) > members.length &&
      layers.every(({ step }) => paths[step].includes(scope));
    const homes = members.map(({ step }) =>
      paths[step].filter((scope, depth) => depth < floor || isHome(scope)),
    );
    const home = homes.reduce((a, b) => (b.length > a.length ? b : a));

    const own = Scope.around(block);
    for (const { step } of members) {
      const others = paths[step].filter((scope) => !home.includes(scope));
      const isWhole = (scope: Scope): boolean =>
        !this.kept.has(scope) && inside.get(scope) === this.sizes.get(scope);
      for (const scope of others.filter((each) => !isWhole(each))) this.cut.add(scope);
      paths[step] = [...home, own, ...others.filter(isWhole)];
    }
    for (const inner of block.inner) this.place(inner, home.length + 1);
  }

  /** Dissolves the modules that only wrap a block, so that a layer shows its skip connections. */
  tidy(): void {
    const { paths } = this;
    const stepsOf = new Map<Scope, number[]>();
    for (const step of this.steps) for (const scope of paths[step]) addTo(stepsOf, scope, step);
    const replaced = new Map<Scope, Scope | undefined>();
    const modules = [...stepsOf].filter(([scope]) => !scope.block && !this.kept.has(scope));

    for (const [module, steps] of modules) {
      const { blocks, loose } = this.contentsOf(module, steps);
      const halves = blocks.filter(isHalf);
      if (
        this.cut.has(module) &&
        halves.length === 0 &&
        blocks.length + loose.length <= MAX_REMNANT
      ) {
        replaced.set(module, undefined);
      }
      const [only] = blocks;
      if (
        blocks.length === 1 &&
        only.block &&
        loose.length > 0 &&
        !replaced.has(only) &&
        loose.every((vertex) => isSpare(vertex, isHalf(only)))
      ) {
        const members = steps.map((step) => this.flow.at(step));
        replaced
          .set(module, Scope.around({ ...only.block, members }, module.name))
          .set(only, undefined);
        continue;
      }
      const others = blocks.filter((scope) => !isHalf(scope));
      const isWrapper =
        halves.length === 1 &&
        others.every(({ block }) => block?.kind.endsWith('norm')) &&
        !loose.some(isLayer);
      const [half] = halves;
      if (!isWrapper || !half.block || replaced.has(half) || others.length + loose.length === 0)
        continue;

      const path = paths[steps[0]];
      const parent = path[path.indexOf(module) - 1] as Scope | undefined;
      if (parent && this.isLayer(parent, stepsOf)) {
        const isNamed =
          stepsOf.get(half)?.length === stepsOf.get(this.scopeAbove(half, stepsOf))?.length;
        replaced.set(module, undefined);
        if (!isNamed) replaced.set(half, Scope.around(half.block, module.name));
      }
    }
    if (replaced.size === 0) return;
    for (const step of this.steps) {
      paths[step] = paths[step].flatMap((scope) =>
        replaced.has(scope) ? (replaced.get(scope) ?? []) : scope,
      );
    }
  }

  private isLayer(module: Scope, stepsOf: ReadonlyMap<Scope, number[]>): boolean {
    const { length } = this.contentsOf(module, stepsOf.get(module) ?? []).blocks.filter(isHalf);
    return length >= 2 && length <= MAX_HALVES;
  }

  private scopeAbove(scope: Scope, stepsOf: ReadonlyMap<Scope, number[]>): Scope {
    const path = this.paths[stepsOf.get(scope)?.[0] ?? 0];
    return path[path.indexOf(scope) - 1];
  }

  /** The outermost blocks in a module, and the operations that are in none. */
  private contentsOf(
    module: Scope,
    steps: readonly number[],
  ): { blocks: Scope[]; loose: Vertex[] } {
    const blocks = new Set<Scope>();
    const loose: Vertex[] = [];
    for (const step of steps) {
      const path = this.paths[step];
      const block = path.slice(path.indexOf(module)).find((scope) => scope.block);
      if (block) blocks.add(block);
      else loose.push(this.flow.at(step));
    }
    return { blocks: [...blocks], loose };
  }
}

const isHalf = ({ block }: Scope): boolean => !!block && MAIN_KINDS.includes(block.kind);
const isLayer = ({ operation }: Vertex): boolean => operation.operator.kind === 'layer';

/** Whether an operation beside a block in a module only prepares for it. Attention has more of those. */
function isSpare(vertex: Vertex, isBesideHalf: boolean): boolean {
  const { operator, inputs, operation } = vertex;
  if (!isBesideHalf) return VIEWS.has(operator);
  return (
    !isLayer(vertex) &&
    operation.operator.kind !== 'normalization' &&
    !(operator === 'add' && inputs.length > 1)
  );
}
