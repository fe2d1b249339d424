// Lists the standard blocks of a graph. Of a stack's like members, only one is recognised.
import type { BlockKind } from '../contract/block-kind';
import { memoized } from '../model/memoize';
import { isGroup, sizeOf, type Group, type Item } from './group';
import type { Grouping } from './grouping';

export interface PlacedBlock {
  readonly item: Item;
  readonly kind: BlockKind;
  /** How many blocks are around it. */
  readonly depth: number;
}

/** An item, and the one in its place in the usual member of each stack around it. */
export interface Sampled {
  readonly item: Item;
  readonly sample: Item;
}

/** The items directly in a group, or at the top of the graph. `sample` is that group's own. */
export function sampledIn(
  grouping: Grouping,
  group?: Group,
  sample: Item | undefined = group,
): Sampled[] {
  const { levels } = grouping;
  const items = levels.itemsOf(group);
  const like = sample && isGroup(sample) && sample.kind === group?.kind ? sample : group;
  const samples = levels.itemsOf(like);
  const differences = like?.kind === 'stack' ? grouping.differencesOf(like) : undefined;
  return items.map((item, index) => {
    const twin = samples.at(!differences || differences.odd.has(index) ? index : differences.usual);
    const fits =
      samples.length === items.length && twin?.kind === item.kind && sizeOf(twin) === sizeOf(item);
    return { item, sample: fits ? twin : item };
  });
}

function blockKindOf({ blocks }: Grouping, item: Item): BlockKind | undefined {
  return (isGroup(item) ? item.block : blocks.of(item))?.kind;
}

/** The blocks in a group or in all of the graph, each before those in it. */
export function blocksIn(grouping: Grouping, within?: Group, maxDepth = Infinity): PlacedBlock[] {
  const found: PlacedBlock[] = [];
  const visit = (items: readonly Sampled[], depth: number): void => {
    for (const { item, sample } of items) {
      const kind = blockKindOf(grouping, isGroup(item) ? item : sample);
      if (kind) found.push({ item, kind, depth });
      const inner = kind ? depth + 1 : depth;
      if (isGroup(item) && inner <= maxDepth) visit(sampledIn(grouping, item, sample), inner);
    }
  };
  if (!grouping.model.isWeightsOnly) visit(sampledIn(grouping, within), 0);
  return found;
}

export const allBlocksIn = memoized((grouping: Grouping) => blocksIn(grouping));
