// Tells which block a group or an operation is. A copy of a module has only taken over its outline.
import type { OperatorKind } from '../../contract/operator-kind';
import { cached, lazily } from '../../model/memoize';
import type { Typing } from '../../model/typing';
import type { Fingerprints } from '../differences';
import { holds, isGroup, lineageOf, type Group, type Item, type Leaf } from '../group';
import type { TopologicalOrder } from '../topological-order';
import { describeBlock, type Block, type StandardBlock } from './block';
import { Dataflow } from './dataflow';
import { findBlocks } from './recognise';

/** The operations in these are shown as they are. */
const SPELLED_OUT = /convolution|linear|embedding|activation|norm|rotary|mask/;
/** The kinds of operator that may be a block by themselves. */
const FUSED_KINDS: readonly OperatorKind[] = ['layer', 'attention', 'normalization', 'indexing'];

export class StandardBlocks {
  private readonly flow = lazily(() => new Dataflow(this.order));
  private readonly found = cached(
    (item: Item): Block | null => (isGroup(item) ? this.ofGroup(item) : this.ofLeaf(item)) ?? null,
  );
  private readonly described = cached((block: Block) => describeBlock(block));

  constructor(
    private readonly order: TopologicalOrder,
    private readonly fingerprints: Fingerprints,
  ) {}

  /** A typing may tell the numbers that the block alone does not. */
  of(item: Item, typing?: Typing): StandardBlock | undefined {
    const block = this.order.context.model.isWeightsOnly ? null : this.found(item);
    if (!block) return undefined;
    return typing ? describeBlock(block, typing) : this.described(block);
  }

  private ofGroup(group: Group): Block | undefined {
    const { order, fingerprints } = this;
    const { block, start, end } = group;
    if (!block) return undefined;
    if (holds(group, order.stepOf(block.last.operation.id) ?? -1)) return block;

    // An attention also depends on where its inputs come from, and on hidden shape arithmetic.
    const sum = (ids: Iterable<number>): number =>
      [...ids].reduce((total, id) => total + fingerprints.of(id), 0);
    const original = block.members.map(({ operation }) => operation.id);
    if (block.kind !== 'attention' && sum(original) === sum(order.leaves.subarray(start, end)))
      return block;
    const steps = Array.from({ length: end - start }, (_, i) => start + i);
    return findBlocks(this.flow(), steps).find(({ kind }) => kind === block.kind);
  }

  private ofLeaf(leaf: Leaf): Block | undefined {
    const { kind } = this.order.context.model.columns.operatorOf(this.order.leaves[leaf.start]);
    if (!FUSED_KINDS.includes(kind)) return undefined;
    const around = lineageOf(leaf).findLast((item): item is Group => isGroup(item) && !!item.block)
      ?.block?.kind;
    if (around && SPELLED_OUT.test(around)) return undefined;
    const [block] = findBlocks(this.flow(), [leaf.start]) as (Block | undefined)[];
    return around && (block?.kind === 'linear' || block?.kind === around) ? undefined : block;
  }
}
