// The core of an attention: two products around a softmax.
import { NONE, type ValueId } from '../../model/model';
import { PARTS, VIEWS, anyOf, type Dataflow, type Vertex } from './dataflow';
import { PRODUCTS } from './layers';

/** Queries times keys, and weights times values. In a fused operator, the two are one. */
export interface Core {
  readonly first: Vertex;
  readonly second: Vertex;
  /** Undefined where the queries are learned. */
  readonly query: ValueId | undefined;
  readonly key: ValueId;
  readonly value: ValueId;
}

/** One core for all heads or one for each, and the operation that gives the results of all. */
export interface Cores {
  readonly cores: readonly Core[];
  readonly joined: Vertex;
}

/** How far the two products may lie from the softmax. */
const MAX_STEPS = { before: 10, after: 5 };
/** The search for a product follows at most so many paths. */
const MAX_PATHS = 24;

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
  'expand',
);

/** The anchor is a fused operator, a softmax, or the exponential of one that is spelled out. */
export function coresAround(anchor: Vertex, flow: Dataflow): Cores | undefined {
  if (anchor.operator === 'attention') return fusedCore(anchor);
  const core = coreAround(anchor, flow);
  return core && (splitByHead(core, flow) ?? { cores: [core], joined: core.second });
}

function fusedCore(fused: Vertex): Cores | undefined {
  const query = fused.input('query');
  if (query === undefined) return undefined;
  // Keys and values may be packed with the queries.
  const key = fused.input('key') ?? query;
  const value = fused.input('value') ?? key;
  return { cores: [{ first: fused, second: fused, query, key, value }], joined: fused };
}

/** Each head has a softmax of its own, and one operation joins their results. */
function splitByHead({ second }: Core, flow: Dataflow): Cores | undefined {
  const joined = flow.next(second, VIEWS);
  if (joined?.operator !== 'concat' && joined?.operator !== 'stack') return undefined;
  const cores = joined.inputs.map((head) => {
    const factors = flow.source(head, VIEWS)?.inputs.map((factor) => flow.source(factor, VIEWS));
    const softmax = factors?.find((factor) => factor?.operator === 'softmax');
    return softmax && coreAround(softmax, flow);
  });
  return cores.every((core) => core !== undefined) ? { cores, joined } : undefined;
}

function coreAround(anchor: Vertex, flow: Dataflow): Core | undefined {
  const weights = anchor.operator === 'softmax' ? anchor : normalizationOf(anchor, flow);
  if (!weights || anchor.inputs.length !== 1) return undefined;

  const producersOf = ({ inputs }: Vertex): Vertex[] =>
    inputs.flatMap((input) => flow.producerOf(input) ?? []);
  const givesScores = (vertex: Vertex): boolean =>
    isProduct(vertex) || hasLearnedQueries(vertex, flow);
  const first = nearest(anchor, producersOf, MAX_STEPS.before, givesScores);
  const second = first && nearest(weights, ({ users }) => users, MAX_STEPS.after, isProduct);
  if (!first || !second) return undefined;

  const value = second.inputs.find((input) => !flow.descends(input, weights, MAX_STEPS.after + 1));
  if (value === undefined) return undefined;
  const { inputs } = first;
  return { first, second, query: inputs.at(-2), key: inputs[inputs.length - 1], value };
}

/** The division of exponentials by their sum. */
function normalizationOf(exponential: Vertex, flow: Dataflow): Vertex | undefined {
  return exponential.users.find(
    (user) =>
      user.operator === 'div' &&
      flow.source(user.input('b'), anyOf(VIEWS, 'expand'))?.operator === 'reduceSum',
  );
}

/** Searches breadth first, through nothing but work on scores. */
function nearest(
  start: Vertex,
  neighboursOf: (vertex: Vertex) => readonly Vertex[],
  steps: number,
  isWanted: (vertex: Vertex) => boolean,
): Vertex | undefined {
  let front = neighboursOf(start);
  for (let depth = 0; depth <= steps && front.length > 0; depth++) {
    const wanted = front.find(isWanted);
    if (wanted) return wanted;
    const passed = front.filter(({ operator }) => ON_SCORES.has(operator));
    front = [...new Set(passed.flatMap(neighboursOf))].slice(0, MAX_PATHS);
  }
  return undefined;
}

/** With a stored operand it would be a codebook or a weighted pooling. */
function isProduct({ operator, inputs }: Vertex): boolean {
  return PRODUCTS.has(operator) && inputs.length === 2;
}

/** Learned queries are no data, but pass through a projection as data does. */
function hasLearnedQueries({ operator, operation, inputs }: Vertex, flow: Dataflow): boolean {
  if (operator !== 'matmul' || inputs.length !== 1) return false;
  const { visibility } = flow.order.context;
  const [queries] = operation.inputs;
  return visibility.isInline(queries) && visibility.weightBehind(queries) === NONE;
}
