import { NONE, type ValueId } from '../../model/model';
import type { BlockRule, Findings, Match } from './block';
import { PARTS, VIEWS, anyOf, type Dataflow, type Vertex } from './dataflow';
import { describeAttention, type Attention, type Core, type Projection } from './heads';
import { PRODUCTS, isPointwise, layerAfter, layerBefore } from './layers';

/** How far the two products may lie from the softmax. */
const MAX_STEPS = { before: 10, after: 5 };
/** How far a projection may lie before its product. */
const MAX_PATH = 24;

/** Scaling, masks, biases, soft caps and sinks. */
const ON_SCORES = anyOf(
  VIEWS,
  PARTS,
  'add',
  'sub',
  'mul',
  'div',
  'affine',
  'where',
  'tanh',
  'clip',
  'min',
  'max',
  'concat',
);
/** Between a projection and its product: heads are cut out, and keys repeated. */
const ON_HEADS = anyOf(VIEWS, PARTS, 'expand', 'tile', 'pad');
/** They add new keys or values to a cache. */
const CACHING = anyOf('concat', 'scatter', 'sameShape', 'where');

/** With a stored operand it would be a codebook or a weighted pooling. */
const isProduct = ({ operator, inputs }: Vertex): boolean =>
  PRODUCTS.has(operator) && inputs.length === 2;

/** Learned queries are no data, but pass through a projection as data does. */
function hasLearnedQueries({ operator, operation, inputs }: Vertex, flow: Dataflow): boolean {
  const { visibility } = flow.order.context;
  const isComputed = (id: ValueId): boolean =>
    visibility.isInline(id) && visibility.weightBehind(id) === NONE;
  return operator === 'matmul' && inputs.length === 1 && isComputed(operation.inputs[0]);
}

/** The scores that a softmax takes, which may be spelled out as exp over the sum of it. */
function scoresOf(anchor: Vertex, flow: Dataflow): [scores: ValueId, weights: Vertex] | undefined {
  if (anchor.inputs.length !== 1) return undefined;
  if (anchor.operator === 'softmax') return [anchor.inputs[0], anchor];
  const isNormalized = (user: Vertex): boolean =>
    user.operator === 'div' &&
    flow.source(user.input('b'), anyOf(VIEWS, 'expand'))?.operator === 'reduceSum';
  const quotient = anchor.users.find(isNormalized);
  return quotient && [anchor.inputs[0], quotient];
}

/** The nearest product that the steps lead to. */
function search(
  first: readonly Vertex[],
  steps: number,
  next: (vertex: Vertex) => readonly Vertex[],
  isFound = isProduct,
): Vertex | undefined {
  let front = first;
  for (let depth = 0; depth <= steps && front.length > 0; depth++) {
    const product = front.find(isFound);
    if (product) return product;
    front = [
      ...new Set(front.filter(({ operator }) => ON_SCORES.has(operator)).flatMap(next)),
    ].slice(0, MAX_PATH);
  }
  return undefined;
}

/** The two products around a softmax. */
function coreAround(anchor: Vertex, flow: Dataflow): Core | undefined {
  const [scores, weights] = scoresOf(anchor, flow) ?? [];
  if (!weights) return undefined;
  const producersOf = (inputs: readonly (ValueId | undefined)[]): Vertex[] =>
    inputs.flatMap((input) => flow.producerOf(input) ?? []);
  const first = search(
    producersOf([scores]),
    MAX_STEPS.before,
    ({ inputs }) => producersOf(inputs),
    (vertex) => isProduct(vertex) || hasLearnedQueries(vertex, flow),
  );
  const second = first && search(weights.users, MAX_STEPS.after, ({ users }) => users);
  if (!first || !second) return undefined;
  const value = second.inputs.find((input) => !flow.descends(input, weights, MAX_STEPS.after + 1));
  return value === undefined
    ? undefined
    : {
        first,
        second,
        query: first.inputs.at(-2),
        key: first.inputs[first.inputs.length - 1],
        value,
      };
}

/** The way back from a product's operand, through rotation, norms, repeats and caches, to its layer. */
function projectionOf(
  operand: ValueId,
  found: Findings,
  budget = MAX_PATH,
): Projection | undefined {
  const { flow } = found;
  const layer = layerBefore(operand, found);
  if (layer && isPointwise(layer) && !layer.activation) return { layer, caches: [] };
  const vertex = flow.producerOf(operand);
  if (!vertex || budget === 0) return undefined;
  const inner = found.blockEndingAt(vertex, 'rotary', 'rms-norm', 'layer-norm');
  if (inner)
    return inner.inputs.length === 1 ? projectionOf(inner.inputs[0], found, budget - 1) : undefined;
  if (ON_HEADS.has(vertex.operator) || vertex.isAffine) {
    return vertex.inputs.length === 1
      ? projectionOf(vertex.inputs[0], found, budget - 1)
      : undefined;
  }
  if (!CACHING.has(vertex.operator) || vertex.inputs.length > 3) return undefined;
  for (const input of vertex.inputs.toReversed()) {
    const projection = projectionOf(input, found, Math.floor(budget / 1.5));
    const others = vertex.inputs.filter(
      (other) => !projection || !flow.descends(other, projection.layer.product, MAX_PATH),
    );
    if (projection) return { ...projection, caches: [...projection.caches, ...others] };
  }
  return undefined;
}

/** The cores of all heads, where each has a softmax of its own, and the operation that joins them. */
function headsAround(core: Core, flow: Dataflow): [cores: Core[], last: Vertex] {
  const join = flow.next(core.second, VIEWS);
  if (join?.operator !== 'concat' && join?.operator !== 'stack') return [[core], core.second];
  const cores = join.inputs.map((input) => {
    const second = flow.source(input, VIEWS);
    const weights = second?.inputs.map((each) => flow.source(each, VIEWS));
    const softmax = weights?.find((each) => each?.operator === 'softmax');
    return softmax && coreAround(softmax, flow);
  });
  return cores.every((each) => each !== undefined) ? [cores, join] : [[core], core.second];
}

function attentionOf(cores: readonly Core[], joined: Vertex, found: Findings): Match {
  const { flow } = found;
  const roles = ['query', 'key', 'value'] as const;
  const projections = cores.map((core) =>
    roles.map((role) => (core[role] === undefined ? undefined : projectionOf(core[role], found))),
  );
  const inputs = cores.flatMap((core, head) =>
    roles.flatMap((role, i) => {
      const projection = projections[head][i];
      return projection
        ? [flow.origin(projection.layer.input), ...projection.caches]
        : (core[role] ?? []);
    }),
  );
  const [query, key, value] = projections[0];
  const next = layerAfter(joined, found);
  const output = next && isPointwise(next) && !next.activation ? next : undefined;
  const attention: Attention = { cores, query, key, value, output };
  return {
    kind: 'attention',
    inputs: [...new Set(inputs)],
    last: output?.last ?? joined,
    describe: (block, typing) => describeAttention(attention, block, flow, typing),
  };
}

export const attention: BlockRule = {
  anchors: anyOf('softmax', 'exp', 'attention'),
  match(anchor, found) {
    if (anchor.operator !== 'attention') {
      const core = coreAround(anchor, found.flow);
      return core && attentionOf(...headsAround(core, found.flow), found);
    }
    // Keys and values may be packed with the queries.
    const [query, key = query, value = key] = ['query', 'key', 'value'].map((role) =>
      anchor.input(role),
    );
    if (query === undefined || key === undefined || value === undefined) return undefined;
    return attentionOf([{ first: anchor, second: anchor, query, key, value }], anchor, found);
  },
};
