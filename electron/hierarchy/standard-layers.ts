// The arrangements of standard blocks that have names of their own, such as a transformer layer.
import { BLOCK_KINDS, type BlockKind } from '../contract/block-kind';
import type { OperatorKind } from '../contract/operator-kind';
import { FEED_FORWARD_KINDS, MAIN_KINDS } from './blocks/block';
import type { StandardBlocks } from './blocks/standard-blocks';
import { isGroup, type Item } from './group';
import type { Levels } from './levels';

interface StandardLayer {
  readonly title: string;
  readonly tint: OperatorKind;
}

export function standardLayerOf(
  item: Item,
  levels: Levels,
  blocks: StandardBlocks,
): StandardLayer | undefined {
  if (!isGroup(item) || item.kind === 'block' || levels.order.context.model.isWeightsOnly)
    return undefined;
  const items = levels.itemsOf(item);
  if (items.some(({ kind }) => kind === 'stack')) return undefined;
  const kinds = items.map((each) => (isGroup(each) ? each.block?.kind : blocks.of(each)?.kind));
  const count = (...wanted: BlockKind[]): number =>
    kinds.filter((kind) => kind && wanted.includes(kind)).length;

  const isOfEmbeddings = items.every(
    (each, i) =>
      kinds[i]?.endsWith('norm') || kinds[i] === 'embedding' || (!isGroup(each) && !kinds[i]),
  );
  if (isOfEmbeddings && count('embedding') > 0)
    return { title: 'Embeddings', tint: BLOCK_KINDS.embedding };

  const [attentions, feedForwards] = [count('attention'), count(...FEED_FORWARD_KINDS)];
  if (feedForwards === 0) return undefined;
  const hasDepthwise = (each: Item): boolean =>
    isGroup(each) && each.kind !== 'block'
      ? levels.itemsOf(each).some(hasDepthwise)
      : !!blocks.of(each)?.isDepthwise;
  const others = items.filter((_, i) => !MAIN_KINDS.includes(kinds[i] as BlockKind));
  if (attentions === 1 && feedForwards === 2 && others.some(hasDepthwise))
    return { title: 'Conformer layer', tint: 'attention' };
  if (feedForwards > 1) return undefined;
  if (attentions >= 1 && attentions <= 3) return { title: 'Transformer layer', tint: 'attention' };
  const isConvNeXt = attentions === 0 && count('layer-norm') === 1 && others.some(hasDepthwise);
  return isConvNeXt ? { title: 'ConvNeXt block', tint: 'indexing' } : undefined;
}
