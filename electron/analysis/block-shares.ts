import type { BlockKind } from '../contract/block-kind';
import type { ElementRef } from '../contract/element';
import { blocksIn } from '../hierarchy/block-list';
import { isGroup } from '../hierarchy/group';
import type { Hierarchy } from '../hierarchy/hierarchy';
import { groupBy } from '../model/group-by';
import type { OperationId } from '../model/model';

export interface BlockShare {
  /** Null for the operations that are in no block. */
  readonly kind: BlockKind | null;
  readonly blocks: number;
  readonly ids: readonly OperationId[];
}

/** Divides a graph or a group by kind of block. An operation counts for the outermost around it. */
export function sharesByBlock(hierarchy: Hierarchy, within: ElementRef): BlockShare[] {
  const { grouping = hierarchy.groupingOf(within.id), group } = hierarchy.asGroup(within) ?? {};
  const byKind = groupBy(blocksIn(grouping, group, 0), ({ kind }) => kind);
  const shares = Array.from(byKind, ([kind, blocks]) => ({
    kind,
    blocks: blocks.length,
    ids: blocks.flatMap(({ item }) =>
      isGroup(item) ? grouping.leavesIn(item) : grouping.order.leaves[item.start],
    ),
  }));
  const isInBlock = new Uint8Array(hierarchy.model.operations.length);
  for (const { ids } of shares) for (const id of ids) isInBlock[id] = 1;
  const others = hierarchy.leavesOf(within).filter((id) => !isInBlock[id]);
  return [...shares, { kind: null, blocks: 0, ids: others }];
}
