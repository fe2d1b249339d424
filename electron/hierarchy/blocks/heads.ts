// An attention's sort, and its numbers of heads.
import { counted } from '../../contract/wording';
import type { ValueId } from '../../model/model';
import type { Size } from '../../model/sizes/expression';
import type { Typing } from '../../model/typing';
import { unlessUnknown } from '../../semantics/errors';
import { factOfType, repeated, tensor, type Fact, type Shape } from '../../semantics/facts';
import type { Node } from '../../semantics/node';
import { LocalFacts } from '../../semantics/shapes/local';
import { equationOf, factorsOf } from '../../semantics/shapes/rules/matrices';
import type { Block, Description, Heads } from './block';
import { VIEWS, type Dataflow, type Vertex } from './dataflow';
import type { Layer } from './layers';

/** Queries times keys, and weights times values. In a fused operator, the two are one. */
export interface Core {
  readonly first: Vertex;
  readonly second: Vertex;
  /** Undefined where the queries are learned. */
  readonly query: ValueId | undefined;
  readonly key: ValueId;
  readonly value: ValueId;
}

export interface Projection {
  readonly layer: Layer;
  /** What is joined with its result on the way. */
  readonly caches: readonly ValueId[];
}

export interface Attention {
  /** One for all heads, or one for each. */
  readonly cores: readonly Core[];
  readonly query?: Projection;
  readonly key?: Projection;
  readonly value?: Projection;
  readonly output?: Layer;
}

/** Keys that are this many operations after the queries' input are only a reduced form of it. */
const MAX_REDUCTION = 12;

export function describeAttention(
  attention: Attention,
  block: Block,
  flow: Dataflow,
  typing?: Typing,
): Description {
  const sorted = withKeysSecond(attention);
  const heads =
    [3, 2]
      .map((rank) => headsOf(sorted, factsIn(block, sorted, flow, rank, typing)))
      .find(({ headSize }) => headSize) ?? NO_HEADS;
  return {
    title: titleOf(sorted, heads, flow),
    detail: inWords(heads),
    heads,
    width: sorted.query?.layer.inputs,
  };
}

const NO_HEADS: Heads = { heads: null, kvHeads: null, headSize: null };

/** JAX puts the keys first. They come from the values' projection, or from one as wide. */
function withKeysSecond(attention: Attention): Attention {
  const { query, key, value } = attention;
  const likeness = (projection?: Projection): number =>
    [
      projection?.layer.product === value?.layer.product,
      projection?.layer.outputs === value?.layer.outputs,
      projection?.layer.input === value?.layer.input,
    ].filter(Boolean).length;
  return query && key && likeness(query) > likeness(key)
    ? { ...attention, query: key, key: query }
    : attention;
}

function titleOf(
  { cores, query, value }: Attention,
  { heads, kvHeads }: Heads,
  flow: Dataflow,
): string {
  if (cores[0].query === undefined) return 'Cross-attention';
  const [asking, asked] = [query, value].map(
    (each) => each && flow.origin(each.layer.input, VIEWS),
  );
  // Positions may have been added to the queries alone.
  const sum = flow.producerOf(asking);
  const sources = [
    asking,
    ...(sum?.operator === 'add' ? sum.inputs.map((term) => flow.origin(term, VIEWS)) : []),
  ];
  const isSelf = asked !== undefined && sources.includes(asked);
  if (!isSelf && asking !== undefined && asked !== undefined) {
    const isReduced = sum && flow.descends(asked, sum, MAX_REDUCTION);
    if (!isReduced) return 'Cross-attention';
  }
  if (heads && kvHeads && kvHeads < heads)
    return kvHeads === 1 ? 'Multi-query attention' : 'Grouped-query attention';
  return isSelf ? 'Self-attention' : 'Attention';
}

function inWords({ heads, kvHeads, headSize }: Heads): string | undefined {
  if (!heads) return headSize ? `heads of ${headSize}` : undefined;
  const count =
    kvHeads && kvHeads !== heads ? `${heads} q / ${kvHeads} kv heads` : counted(heads, 'head');
  return headSize ? `${count} × ${headSize}` : count;
}

/**
 * Shapes within a block. An input whose shape is unknown is tried with a rank and the width that
 * its layer takes; under a wrong rank, the sizes of heads do not come out as numbers.
 */
function factsIn(
  block: Block,
  attention: Attention,
  flow: Dataflow,
  rank: number,
  typing?: Typing,
): LocalFacts {
  const { model, visibility } = flow.order.context;
  const members = new Set(block.members);
  const layers = [attention.query, attention.key, attention.value].flatMap(
    (each) => each?.layer ?? [],
  );
  const isInside = (id: ValueId): boolean =>
    members.has(flow.producerOf(visibility.beforeQuantization(id)) as Vertex);
  return new LocalFacts(model, {
    follows: (id) =>
      visibility.isInline(id) || isInside(id) || visibility.beforeQuantization(id) !== id,
    complete(id, fact, facts): Fact {
      const given = factOfType(typing?.typeOf(id));
      if (
        shapeIn(given)?.every((size) => size !== null) &&
        !(fact?.kind === 'tensor' && fact.elements)
      )
        return given;
      if (shapeIn(fact) || visibility.isInline(id)) return fact;
      const layer = layers.find(({ input }) => flow.origin(input) === id);
      if (layer)
        return tensor(
          undefined,
          repeated(null, rank)?.with(-1, layer.kernel.length > 0 ? null : (layer.inputs ?? null)),
        );
      // Rotating and normalizing keep a shape, even where that of the angles is unknown.
      const inner = block.inner.find(({ last }) => last.result === id);
      return inner ? facts.of(inner.inputs[0]) : fact;
    },
  });
}

const shapeIn = (fact: Fact): Shape | undefined =>
  fact?.kind === 'tensor' ? fact.shape : undefined;
const numberIn = (...sizes: (Size | undefined)[]): number | undefined =>
  sizes.find((size) => typeof size === 'number');

/** The size that a product sums over. */
function contractedSize(node: Node): number | undefined {
  if (node.meaning?.operator === 'matmul') {
    const [a, b] = factorsOf(node);
    return numberIn(a?.at(-1), b?.at(-2));
  }
  const [terms, result = ''] = equationOf(node);
  const summed = [...terms[0]].filter(
    (letter) => terms[1].includes(letter) && !result.includes(letter),
  );
  if (summed.length !== 1) return undefined;
  const operands = node.tensors('values');
  return numberIn(...terms.map((term, i) => operands[i].shape?.at(axisOfLetter(term, summed[0]))));
}

/** Counts from the end for a letter after an ellipsis. */
function axisOfLetter(term: string, letter: string): number {
  const position = term.indexOf(letter);
  return term.slice(0, position).includes('.') ? position - term.length : position;
}

function quotient(dividend: number | undefined, divisor: number | undefined): number | undefined {
  const result = (dividend ?? NaN) / (divisor ?? NaN);
  return Number.isInteger(result) && result > 0 ? result : undefined;
}

/** Heads get folded into the batch and keys repeated, so they are counted by the projections' widths. */
function headsOf({ cores, query, key, value, output }: Attention, facts: LocalFacts): Heads {
  const [{ first, second }] = cores;
  const node = facts.nodeOf(first.operation).shared;
  const isFused = first === second;
  const stated = (role: string): number | undefined =>
    isFused ? first.scalar(role) || undefined : undefined;
  const joinedWidth = output?.inputs;
  const isApart = (projection?: Projection): boolean =>
    [query, key, value].filter((other) => other?.layer.product === projection?.layer.product)
      .length === 1;
  const queryWidth = isApart(query) ? query?.layer.outputs : undefined;

  const headSize = stated('heads')
    ? quotient(queryWidth ?? joinedWidth, stated('heads'))
    : unlessUnknown(
        () =>
          node &&
          (isFused
            ? numberIn(node.shape('query')?.at(-1), node.shape('key')?.at(-1))
            : contractedSize(node)),
      );
  const valueSize = isFused || cores.length > 1 ? undefined : valueSizeOf(cores[0], facts);
  const heads =
    stated('heads') ??
    (cores.length > 1 && quotient(queryWidth, headSize) === undefined
      ? cores.length
      : (quotient(queryWidth, headSize) ?? quotient(joinedWidth, valueSize ?? headSize)));
  if (!heads || !headSize) return { ...NO_HEADS, heads: heads ?? null, headSize: headSize ?? null };

  const isWithQueries = key?.layer.product === query?.layer.product;
  const isWithValues = key?.layer.product === value?.layer.product;
  const keyWidth = key?.layer.outputs && key.layer.outputs - (isWithQueries ? heads * headSize : 0);
  const kvHeads =
    stated('keyValueHeads') ??
    quotient(keyWidth, headSize + (isWithValues ? (valueSize ?? headSize) : 0));
  return { heads, headSize, kvHeads: kvHeads && heads % kvHeads === 0 ? kvHeads : null };
}

/** The values of a head may be wider than its keys. */
function valueSizeOf({ second, value }: Core, facts: LocalFacts): number | undefined {
  const node = second.operator === 'matmul' ? facts.nodeOf(second.operation).shared : undefined;
  const [a, b] = unlessUnknown(() => node && factorsOf(node)) ?? [];
  return numberIn(second.inputs[0] === value ? a?.at(-2) : b?.at(-1));
}
