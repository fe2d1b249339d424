// What a model keeps from one run to the next: a KV cache, or the states of recurrent layers.
import { graphsRunFrom } from '../../model/entry-points';
import { memoized } from '../../model/memoize';
import {
  NONE,
  type Graph,
  type Model,
  type Operation,
  type Value,
  type ValueId,
} from '../../model/model';
import { symbolsIn } from '../../model/sizes/parse';
import { isKnownSize, shapeIn, type Dimension } from '../../model/value-type';
import { feedbackOf, type Feedback } from './feedback';
import { reachabilityOf } from './reachability';

/** One tensor of the cache. A state, which is updated in place, has no `present`. */
export interface CacheEntry extends Feedback {
  /** The axis that counts the tokens, where the declared shapes tell. */
  readonly tokenAxis?: number;
  /** Cross-attention caches what the encoder gave, which does not grow with the tokens. */
  readonly isOfEncoder: boolean;
}

/** The tokens that are in the cache, those that a run adds, and both together. */
export type Length = 'past' | 'new' | 'total';

/** An axis of an input of the main graph that counts tokens. Its size may be fixed. */
export interface LengthAxis {
  readonly input: ValueId;
  readonly axis: number;
  readonly length: Length;
}

export interface Cache {
  /** Empty for a model that keeps nothing. */
  readonly entries: readonly CacheEntry[];
  /** Empty unless the entries hold tokens. */
  readonly lengthAxes: readonly LengthAxis[];
  /** The symbol that stands for each length, and for no other. */
  readonly symbols: Readonly<Partial<Record<Length, string>>>;
}

const OF_ENCODER = /encoder|cross/i;

/** The cache of the main graph, going by what the file declares. */
export const cacheOf = memoized((model: Model): Cache => {
  const { values } = model;
  const kept = [...statesOf(model), ...feedbackOf(model)];
  const isKept = new Set(kept.map(({ past }) => past));
  const others = model.graphs[model.mainGraph].inputs.flatMap((id) =>
    isKept.has(id) ? [] : values[id],
  );
  const batches = new Set(others.map(({ type }) => shapeIn(type)?.[0]));
  const entries = kept.map((each): CacheEntry => {
    const { name } = values[each.past === NONE ? each.present : each.past];
    const isOfEncoder = OF_ENCODER.test(name);
    const grows = each.holdsTokens && !isOfEncoder;
    return {
      ...each,
      isOfEncoder,
      tokenAxis: grows ? tokenAxisOf(model, each, batches) : undefined,
    };
  });
  if (!entries.some(({ holdsTokens }) => holdsTokens))
    return { entries, lengthAxes: [], symbols: {} };

  const lengthAxes: LengthAxis[] = others.flatMap(lengthAxesOf);
  for (const { past, tokenAxis } of entries) {
    const isGiven = tokenAxis !== undefined && values[past]?.origin === 'input';
    if (isGiven) lengthAxes.push({ input: past, axis: tokenAxis, length: 'past' });
  }
  return { entries, lengthAxes, symbols: symbolsOfLengths(model, lengthAxes) };
});

function statesOf(model: Model): Feedback[] {
  const { values, operations, runRules } = model;
  const graphs = graphsRunFrom(model, model.mainGraph);
  // A loop or a function is only handed the states of the graph around it.
  const ownsInputs = ({ id, owner }: Graph): boolean =>
    id === model.mainGraph || operations[owner]?.operator.trait === 'delegate';
  const inputs = graphs.filter(ownsInputs).flatMap((graph) => graph.inputs);
  return [
    ...inputs.filter((id) => values[id].type?.kind === 'state'),
    ...(runRules?.findStates?.(model, runningIn(model, graphs)) ?? []),
  ].map((past) => ({ past, present: NONE, holdsTokens: isOfAttention(values[past]) }));
}

/** What only initializes or restores a variable does not make it a state. */
function runningIn(model: Model, graphs: readonly Graph[]): Operation[] {
  const { entry } = reachabilityOf(model);
  return graphs
    .flatMap(({ operations }) => operations)
    .flatMap((id) => (entry[id] === NONE ? [] : model.operations[id]));
}

/** Keys and values have a batch, heads, tokens and a head's size. Most buffers have no name. */
function isOfAttention({ name, type }: Value): boolean {
  return /key|value|cache|kv|^#\d+$/i.test(name) && (shapeIn(type)?.length ?? 0) >= 4;
}

function tokenAxisOf(
  { values }: Model,
  { past, present }: Feedback,
  batches: ReadonlySet<Dimension | undefined>,
): number | undefined {
  const { type } = values[past === NONE ? present : past];
  const [shape = [], grown = []] = [shapeIn(type), shapeIn(values[present]?.type)];
  const counts = (size: Dimension, axis: number): boolean => {
    if (isKnownSize(size)) return isKnownSize(grown[axis] ?? null) && grown[axis] !== size;
    return axis > 0 && (size === null || !batches.has(size));
  };
  const axis = shape.findLastIndex(counts);
  return axis < 0 ? undefined : axis;
}

/** A mask has a row for each new token and a column for each of all. Other inputs are of new ones. */
function lengthAxesOf({ id: input, name, type }: Value): LengthAxis[] {
  const rank = shapeIn(type)?.length ?? 0;
  if (rank === 0 || OF_ENCODER.test(name)) return [];
  if (/mask/i.test(name)) {
    const columns: LengthAxis = { input, axis: rank - 1, length: 'total' };
    return rank > 2 ? [{ input, axis: rank - 2, length: 'new' }, columns] : [columns];
  }
  if (/pos/i.test(name)) return [{ input, axis: rank - 1, length: 'new' }];
  const isOfTokens = /(^|[^a-z])(ids?|x|input|tokens?)($|[^a-z])|embed|hidden|^#\d+$/i.test(name);
  return isOfTokens && rank <= 3 ? [{ input, axis: Math.min(rank - 1, 1), length: 'new' }] : [];
}

function symbolsOfLengths({ values }: Model, axes: readonly LengthAxis[]): Cache['symbols'] {
  const meanings = new Map<string, Length | undefined>();
  for (const { input, axis, length } of axes) {
    const size = shapeIn(values[input].type)?.[axis];
    if (typeof size !== 'string' || symbolsIn(size)[0] !== size) continue;
    meanings.set(size, !meanings.has(size) || meanings.get(size) === length ? length : undefined);
  }
  const symbols: Partial<Record<Length, string>> = {};
  for (const [symbol, length] of meanings) if (length) symbols[length] ??= symbol;
  return symbols;
}
