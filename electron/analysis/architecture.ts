// A model's architecture in one line, from its standard blocks. What is not certain is left out.
import { NOUNS, type BlockKind } from '../contract/block-kind';
import { counted, formatParameters } from '../contract/wording';
import { sampledIn, type Sampled } from '../hierarchy/block-list';
import { FEED_FORWARD_KINDS, type StandardBlock } from '../hierarchy/blocks/block';
import { isGroup, type Item } from '../hierarchy/group';
import type { Grouping } from '../hierarchy/grouping';
import type { Hierarchy } from '../hierarchy/hierarchy';
import { graphsRunFrom } from '../model/entry-points';
import { cached } from '../model/memoize';
import { NONE, type Model, type OperationId } from '../model/model';
import type { Typing } from '../model/typing';
import { formatFigure } from './bounds';
import { parametersOf } from './cost/parameters';

/** An outermost block, or a layer that is in none, such as an LSTM. */
type Part = StandardBlock | { readonly kind: 'unknown' };

/** The blocks that are made of convolutions. */
const CONVOLUTIONAL: readonly Part['kind'][] = [
  'bottleneck',
  'inverted-residual',
  'residual',
  'separable',
  'inception',
  'cross-stage-partial',
];
/** A transformer may embed its input with up to this many convolutions. */
const MAX_STEM = 4;

/** "Transformer · 32 layers · width 4096 · 32/8 heads · 7.2 B parameters" */
export function describeArchitecture(hierarchy: Hierarchy, typing?: Typing): string | undefined {
  const { model } = hierarchy;
  if (model.isWeightsOnly || hasLayersElsewhere(hierarchy)) return undefined;
  const parts = partsOf(hierarchy.groupingOf(model.mainGraph), typing);
  const facts = asTransformer(parts) ?? asConvolutional(parts);
  if (!facts) return undefined;
  const { total } = parametersOf(model);
  const parameters = total.amount > 0 && `${formatFigure(total, formatParameters)} parameters`;
  return [...facts, parameters].filter(Boolean).join(' · ');
}

function isLayer({ columns }: Model, id: OperationId): boolean {
  const { kind } = columns.operatorOf(id);
  return kind === 'layer' || kind === 'attention';
}

/** The main graph does not speak for its branches, loops and functions. */
function hasLayersElsewhere({ model, visibility }: Hierarchy): boolean {
  const [, ...inner] = graphsRunFrom(model, model.mainGraph);
  return inner
    .filter(({ owner }) => owner === NONE || !visibility.runsBesideData(owner))
    .some(({ operations }) => operations.some((id) => isLayer(model, id)));
}

/** In running order. */
function partsOf(grouping: Grouping, typing?: Typing): Part[] {
  const { blocks, model, order } = grouping;
  const among = (items: readonly Sampled[]): Part[] =>
    items.flatMap(({ sample }) => partsIn(sample));
  const partsIn = cached((item: Item): Part[] => {
    const block = blocks.of(item, typing);
    if (block) return [block];
    if (isGroup(item)) return among(sampledIn(grouping, item));
    return isLayer(model, order.leaves[item.start]) ? [{ kind: 'unknown' }] : [];
  });
  return among(sampledIn(grouping));
}

function ofKind(parts: readonly Part[], ...kinds: BlockKind[]): StandardBlock[] {
  return parts.filter(
    (part): part is StandardBlock => part.kind !== 'unknown' && kinds.includes(part.kind),
  );
}

const countOf = (parts: readonly Part[], wanted: Part['kind']): number =>
  parts.filter(({ kind }) => kind === wanted).length;

/** The one value that all have, if they do. */
function common<Value>(values: readonly Value[]): Value | undefined {
  return new Set(values).size === 1 ? values[0] : undefined;
}

type Facts = readonly (string | false | undefined)[];

function asTransformer(parts: readonly Part[]): Facts | undefined {
  const attentions = ofKind(parts, 'attention');
  const letters = parts.map(letterOf).join('');
  const paired =
    letters
      .match(/[SX]{1,3}F|F[SX]/g)
      ?.join('')
      .replaceAll('F', '').length ?? 0;
  if (2 * paired <= attentions.length) return undefined;

  const convolutions = ofKind(parts, 'convolution');
  const depthwise = convolutions.filter(({ isDepthwise }) => isDepthwise);
  if (/^(FSF)+$/.test(letters) && depthwise.length >= attentions.length)
    return ['Conformer', counted(attentions.length, 'layer'), ...headsOf(attentions)];

  // An attention that was not recognised leaves two products, and would make the count wrong.
  const layers = countOf(parts, 'unknown') < 2 ? layersOf(letters) : undefined;
  const size = layers ?? counted(attentions.length, 'attention block');
  const mixtures = ofKind(parts, 'moe');
  const numbers = [...headsOf(attentions), common(mixtures.map(({ detail }) => detail))];
  const composites = compositesOf(parts);
  if (composites.length > 0 || convolutions.length > MAX_STEM)
    return ['Convolutional network and transformer', ...composites, size, ...numbers];
  // Far more MLPs than attentions are those of other layers, such as state-space ones.
  if (letters.length > 3 * attentions.length + 2) return undefined;
  return [mixtures.length > 0 ? 'Mixture-of-experts transformer' : 'Transformer', size, ...numbers];
}

/** S for self-attention, X for cross-attention and F for a feed-forward block. */
function letterOf(part: Part): string {
  if (part.kind === 'attention') return part.isCrossAttention ? 'X' : 'S';
  return FEED_FORWARD_KINDS.some((kind) => kind === part.kind) ? 'F' : '';
}

/** Only a regular sequence of blocks is counted. An MLP before or after it embeds, or is a head. */
function layersOf(letters: string): string | undefined {
  const body = /^F{0,2}((?:[SX]+F)+?)F{0,3}$/.exec(letters)?.[1] ?? '';
  const layers = body.split('F').slice(0, -1);
  // A decoder's first self-attention may read nothing but learned queries.
  if (!/^(SF)*(XF)?(SXF)*$/.test(body) || layers.length === 0) return undefined;
  const decoders = layers.filter((layer) => layer.includes('X')).length;
  const encoders = layers.length - decoders;
  if (decoders === 0) return counted(encoders, 'layer');
  if (!body.includes('SXF')) return undefined;
  return encoders === 0
    ? `${counted(decoders, 'layer')} with cross-attention`
    : `${encoders} encoder + ${decoders} decoder layers`;
}

function headsOf(attentions: readonly StandardBlock[]): Facts {
  const width = common(attentions.map((each) => each.width));
  const heads = common(attentions.map((each) => each.heads?.heads));
  const kvHeads = common(attentions.map((each) => each.heads?.kvHeads));
  return [
    !!width && `width ${width}`,
    !!heads &&
      (kvHeads && kvHeads !== heads ? `${heads}/${kvHeads} heads` : counted(heads, 'head')),
  ];
}

function compositesOf(parts: readonly Part[]): string[] {
  return Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const count = countOf(parts, kind as BlockKind);
    return count > 0 && CONVOLUTIONAL.includes(kind as BlockKind) ? counted(count, noun) : [];
  });
}

function asConvolutional(parts: readonly Part[]): Facts | undefined {
  const convolutions = parts.filter(
    ({ kind }) => kind === 'convolution' || CONVOLUTIONAL.includes(kind),
  );
  const isMostlyConvolutions = convolutions.length >= Math.max(2, countOf(parts, 'linear') / 2);
  if (!isMostlyConvolutions || countOf(parts, 'unknown') > 0) return undefined;
  const attentions = countOf(parts, 'attention');
  return [
    'Convolutional network',
    ...compositesOf(parts),
    attentions > 0 && counted(attentions, 'attention block'),
  ];
}
