// The layers that give an attention its queries, keys and values.
import type { ValueId } from '../../model/model';
import type { Core } from './attention-core';
import type { Findings } from './block';
import { PARTS, VIEWS, anyOf, type Vertex } from './dataflow';
import { isPlain, layerBefore, type Layer } from './layers';

export interface Projection extends Layer {
  /** What is joined with its result on the way to the core. */
  readonly caches: readonly ValueId[];
}

/** Each is undefined where the operand comes from no layer. */
export interface Projections {
  readonly query?: Projection;
  readonly key?: Projection;
  readonly value?: Projection;
}

/** How far a projection may lie before its product. */
const MAX_STEPS = 24;
/** The way forks at a cache, so the steps that are left shrink by this factor. */
const FORK_COST = 1.5;
/** The cache, the new entries, and their positions, range or condition. */
const MAX_CACHE_OPERANDS = 4;

/** Heads are cut out, and keys repeated. */
const ON_HEADS = anyOf(VIEWS, PARTS, 'expand', 'tile', 'pad');
/** They add new keys or values to a cache. */
const CACHING = anyOf('concat', 'scatter', 'sameShape', 'where');

export function projectionsOf({ query, key, value }: Core, found: Findings): Projections {
  return {
    query: query === undefined ? undefined : projectionOf(query, found, MAX_STEPS),
    key: projectionOf(key, found, MAX_STEPS),
    value: projectionOf(value, found, MAX_STEPS),
  };
}

/** JAX puts the keys first. They come from the values' projection, or from one as wide. */
export function withKeysSecond({ query, key, value }: Projections): Projections {
  const likenessToValues = (projection: Projection): number =>
    (['product', 'outputs', 'input'] as const).filter((each) => projection[each] === value?.[each])
      .length;
  const areSwapped = query && key && likenessToValues(query) > likenessToValues(key);
  return areSwapped ? { query: key, key: query, value } : { query, key, value };
}

/** Goes back from an operand, through rotation, norms, repeats and caches, to its layer. */
function projectionOf(operand: ValueId, found: Findings, steps: number): Projection | undefined {
  const layer = layerBefore(operand, found);
  if (isPlain(layer)) return { ...layer, caches: [] };
  const vertex = found.flow.producerOf(operand);
  if (!vertex || steps === 0) return undefined;

  const inner = found.blockEndingAt(vertex, 'rotary', 'rms-norm', 'layer-norm');
  if (inner || ON_HEADS.has(vertex.operator) || vertex.isAffine) {
    const { inputs } = inner ?? vertex;
    return inputs.length === 1 ? projectionOf(inputs[0], found, steps - 1) : undefined;
  }
  const isCaching = CACHING.has(vertex.operator) && vertex.inputs.length <= MAX_CACHE_OPERANDS;
  return isCaching ? throughCache(vertex, found, Math.floor(steps / FORK_COST)) : undefined;
}

/** The new entries are usually the last operand. */
function throughCache({ inputs }: Vertex, found: Findings, steps: number): Projection | undefined {
  for (const input of inputs.toReversed()) {
    const projection = projectionOf(input, found, steps);
    if (!projection) continue;
    const caches = inputs.filter(
      (each) => !found.flow.descends(each, projection.product, MAX_STEPS),
    );
    return { ...projection, caches: [...projection.caches, ...caches] };
  }
  return undefined;
}
