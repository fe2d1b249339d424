// Counts an attention's heads. They get folded into the batch and keys get repeated, so no axis
// tells their number: it is a projection's width over the size of a head.
import type { ValueId } from '../../model/model';
import type { Size } from '../../model/sizes/expression';
import type { Typing } from '../../model/typing';
import { unlessUnknown } from '../../semantics/errors';
import { factOfType, repeated, tensor, type Fact, type Shape } from '../../semantics/facts';
import type { Node } from '../../semantics/node';
import { LocalFacts } from '../../semantics/shapes/local';
import { equationOf, factorsOf } from '../../semantics/shapes/rules/matrices';
import type { Core } from './attention-core';
import type { Block, Heads } from './block';
import type { Dataflow } from './dataflow';
import type { Layer } from './layers';
import type { Projections } from './projections';

export interface Attention extends Projections {
  /** One for all heads, or one for each. */
  readonly cores: readonly Core[];
  readonly output?: Layer;
}

/** An input of unknown shape is tried with these. Under a wrong one, a head's size is no number. */
const LIKELY_RANKS = [3, 2];

export function headsOf(
  attention: Attention,
  block: Block,
  flow: Dataflow,
  typing?: Typing,
): Heads {
  for (const rank of LIKELY_RANKS) {
    const facts = factsIn(block, attention, flow, rank, typing);
    const headSize = stated(attention, 'headSize') ?? headSizeOf(attention, facts);
    if (!headSize) continue;
    const sizes = { key: headSize, value: valueSizeOf(attention, facts) };
    const heads = queryHeadsOf(attention, sizes);
    const kvHeads = heads && keyHeadsOf(attention, heads, sizes);
    return { heads: heads ?? null, kvHeads: kvHeads ?? null, headSize };
  }
  return { heads: null, kvHeads: null, headSize: null };
}

/** The features of one head. Its values may be wider than its keys. */
interface HeadSizes {
  readonly key: number;
  readonly value: number | undefined;
}

function queryHeadsOf(attention: Attention, sizes: HeadSizes): number | undefined {
  const { cores, output } = attention;
  const heads = stated(attention, 'heads');
  if (heads) return heads;
  const byQueries = quotient(queryWidthOf(attention), sizes.key);
  if (cores.length > 1) return byQueries ?? cores.length;
  const byOutput = quotient(output?.inputs, sizes.value ?? sizes.key);
  // The queries' projection may give more than queries, such as a gate.
  const disagree = sizes.value && byQueries && byOutput && byQueries !== byOutput;
  return disagree ? undefined : (byQueries ?? byOutput);
}

/** The keys may share their projection with the queries, the values or both. */
function keyHeadsOf(attention: Attention, heads: number, sizes: HeadSizes): number | undefined {
  const { query, key, value } = attention;
  const queries = key?.product === query?.product ? heads * sizes.key : 0;
  const values = key?.product === value?.product ? (sizes.value ?? sizes.key) : 0;
  const projected = quotient(key?.outputs && key.outputs - queries, sizes.key + values);
  const given = stated(attention, 'keyValueHeads');
  // A fused operator may be given keys that are repeated already.
  const counts = given === heads ? [projected, given] : [given ?? projected];
  return counts.find((count) => count && heads % count === 0);
}

/** Known only where the queries have a projection to themselves. */
function queryWidthOf({ query, key, value }: Attention): number | undefined {
  const isShared = [key, value].some((other) => other?.product === query?.product);
  return isShared ? undefined : query?.outputs;
}

const isFused = ({ cores: [{ first, second }] }: Attention): boolean => first === second;

/** A setting of a fused operator, in which 0 is none. */
function stated(
  attention: Attention,
  role: 'heads' | 'keyValueHeads' | 'headSize',
): number | undefined {
  return (isFused(attention) && attention.cores[0].first.scalar(role)) || undefined;
}

function headSizeOf(attention: Attention, facts: LocalFacts): number | undefined {
  const heads = stated(attention, 'heads');
  if (heads) return quotient(queryWidthOf(attention) ?? attention.output?.inputs, heads);
  const node = facts.nodeOf(attention.cores[0].first.operation).shared;
  if (!node) return undefined;
  return unlessUnknown(() =>
    isFused(attention)
      ? firstNumber(node.shape('query')?.at(-1), node.shape('key')?.at(-1))
      : contractedSize(node),
  );
}

function valueSizeOf({ cores }: Attention, facts: LocalFacts): number | undefined {
  const [{ second, value }] = cores;
  if (cores.length > 1 || second.operator !== 'matmul') return undefined;
  const node = facts.nodeOf(second.operation).shared;
  const [a, b] = unlessUnknown(() => node && factorsOf(node)) ?? [];
  return firstNumber(second.inputs[0] === value ? a?.at(-2) : b?.at(-1));
}

/** The size that a product sums over. */
function contractedSize(node: Node): number | undefined {
  if (node.meaning?.operator === 'matmul') {
    const [a, b] = factorsOf(node);
    return firstNumber(a?.at(-1), b?.at(-2));
  }
  const [terms, result = ''] = equationOf(node);
  const summed = terms[0]
    .split('')
    .filter((letter) => terms[1].includes(letter) && !result.includes(letter));
  if (summed.length !== 1) return undefined;
  const operands = node.tensors('values');
  return firstNumber(...terms.map((term, i) => operands[i].shape?.at(axisOf(summed[0], term))));
}

/** Counts from the end for a letter after an ellipsis. */
function axisOf(letter: string, term: string): number {
  const position = term.indexOf(letter);
  return term.slice(0, position).includes('.') ? position - term.length : position;
}

/** The shapes within a block, if its inputs of unknown shape have this rank. */
function factsIn(
  block: Block,
  { query, key, value }: Projections,
  flow: Dataflow,
  rank: number,
  typing?: Typing,
): LocalFacts {
  const { model, visibility } = flow.order.context;
  const members = new Set(block.members.map(({ operation }) => operation.id));
  const isQuantized = (id: ValueId): boolean => visibility.beforeQuantization(id) !== id;

  const guess = (id: ValueId, facts: LocalFacts): Fact => {
    const layer = [query, key, value].find((each) => each && flow.origin(each.input) === id);
    if (layer) return inputOf(layer, rank);
    // Rotating and normalizing keep a shape, even where that of the angles is unknown.
    const inner = block.inner.find(({ last }) => last.result === id);
    return inner && facts.of(inner.inputs[0]);
  };
  return new LocalFacts(model, {
    follows: (id) =>
      visibility.isInline(id) || isQuantized(id) || members.has(model.columns.producer[id]),
    complete(id, fact, facts): Fact {
      const given = factOfType(typing?.typeOf(id));
      const hasElements = fact?.kind === 'tensor' && fact.elements;
      if (!hasElements && shapeIn(given)?.every((size) => size !== null)) return given;
      return shapeIn(fact) || visibility.isInline(id) ? fact : (guess(id, facts) ?? fact);
    },
  });
}

/** A product of matrices takes its features last; a convolution may not. */
function inputOf({ kernel, inputs }: Layer, rank: number): Fact {
  const features = kernel.length === 0 ? inputs : undefined;
  return tensor(undefined, repeated(null, rank)?.with(-1, features ?? null));
}

function shapeIn(fact: Fact): Shape | undefined {
  return fact?.kind === 'tensor' ? fact.shape : undefined;
}

function firstNumber(...sizes: (Size | undefined)[]): number | undefined {
  return sizes.find((size) => typeof size === 'number');
}

/** Undefined unless the division is exact. */
function quotient(dividend: number | undefined, divisor: number): number | undefined {
  const result = (dividend ?? NaN) / divisor;
  return Number.isInteger(result) && result > 0 ? result : undefined;
}
