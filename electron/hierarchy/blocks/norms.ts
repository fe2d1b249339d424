import { titleOfKind, type BlockKind } from '../../contract/block-kind';
import type { ValueId } from '../../model/model';
import { unlessUnknown } from '../../semantics/errors';
import { LocalFacts } from '../../semantics/shapes/local';
import type { BlockRule, Findings, Match } from './block';
import { CONVERSIONS, VIEWS, anyOf, eitherWay, type Dataflow, type Vertex } from './dataflow';

type Norm = Extract<BlockKind, `${string}-norm`>;

const BROADCASTS = anyOf(VIEWS, 'expand');

function norm(kind: Norm, inputs: readonly ValueId[], last: Vertex): Match {
  const title = inputs.length > 1 ? `Add & ${titleOfKind(kind)}` : undefined;
  return { kind, inputs, last, describe: () => ({ title }) };
}

/** A normalization takes in one scale and one bias. */
function withScaleAndBias(normalized: Vertex, flow: Dataflow): Vertex {
  let last = normalized;
  for (const operators of [anyOf('mul', 'affine', 'batchNorm'), anyOf('add')]) {
    const next = flow.next(last);
    if (next?.isAffine && operators.has(next.operator)) last = next;
  }
  return last;
}

interface Mean {
  readonly input: ValueId;
  readonly reduction: Vertex;
  /** What a sum is divided by, if that is known. */
  readonly divisor?: number;
}

/** A mean may be a sum that is divided. A bare sum makes a unit length, which is no norm. */
function meanBefore(value: ValueId | undefined, flow: Dataflow): Mean | undefined {
  const last = flow.source(value, BROADCASTS);
  const isDivided = last?.isAffine && last.operator !== 'add' && last.operator !== 'sub';
  const reduction = isDivided ? flow.source(last.inputs[0], BROADCASTS) : last;
  const isMean = reduction?.operator === (isDivided ? 'reduceSum' : 'reduceMean');
  if (!isMean || reduction.inputs.length !== 1) return undefined;
  return {
    input: reduction.inputs[0],
    reduction,
    divisor: isDivided ? divisorOf(last) : undefined,
  };
}

function divisorOf(scaling: Vertex): number | undefined {
  if (scaling.operator === 'div') return scaling.scalar('b');
  const factor = scaling.scalar('a') ?? scaling.scalar('b') ?? scaling.scalar('factor');
  return factor && 1 / factor;
}

/** The value that an operation squares. */
function squaredBy(vertex: Vertex | undefined, flow: Dataflow): ValueId | undefined {
  if (!vertex) return undefined;
  const [a, b] = vertex.inputs;
  const isSquare =
    vertex.operator === 'square' ||
    (vertex.operator === 'pow' && vertex.scalar('b') === 2) ||
    (vertex.operator === 'mul' && flow.isSame(a, b));
  return isSquare ? a : undefined;
}

/** The value whose own mean an operation takes from it. */
function centredBy(vertex: Vertex | undefined, flow: Dataflow): ValueId | undefined {
  if (vertex?.operator !== 'sub' && vertex?.operator !== 'squaredDifference') return undefined;
  const isCentred = ([x, mean]: readonly ValueId[]): boolean =>
    flow.isSame(x, meanBefore(mean, flow)?.input, VIEWS);
  return eitherWay(vertex).find(isCentred)?.[0];
}

interface Variance {
  readonly x: ValueId;
  readonly isCentred: boolean;
  /** That of the squares. */
  readonly mean: Mean;
}

function varianceBefore(value: ValueId, flow: Dataflow): Variance | undefined {
  const mean = meanBefore(value, flow);
  if (!mean) return differenceOfMeans(value, flow);
  const square = flow.source(mean.input, VIEWS);
  const squared = squaredBy(square, flow);
  const centred = centredBy(squared === undefined ? square : flow.source(squared, VIEWS), flow);
  if (squared === undefined && square?.operator !== 'squaredDifference') return undefined;
  const x = centred ?? squared;
  return x === undefined ? undefined : { x, isCentred: centred !== undefined, mean };
}

/** Flax takes the mean of the squares, less the square of the mean. */
function differenceOfMeans(value: ValueId, flow: Dataflow): Variance | undefined {
  const difference = flow.source(value, anyOf(BROADCASTS, 'max', 'relu', 'clip'));
  if (difference?.operator !== 'sub') return undefined;
  const ofSquares = meanBefore(difference.input('a'), flow);
  const x = meanBefore(squaredBy(flow.source(difference.input('b'), VIEWS), flow), flow)?.input;
  const isSame = flow.isSame(x, squaredBy(flow.source(ofSquares?.input), flow));
  return ofSquares && x !== undefined && isSame
    ? { x, isCentred: true, mean: ofSquares }
    : undefined;
}

/** An unbiased variance divides by one less, and a narrow type rounds the reciprocal. */
const isAbout = (divisor: number, count: number): boolean =>
  Math.abs(divisor - count) <= 1 + count / 100;

/** Whether a variance is over one axis, which is not the batch. Axes of size 1 do not count. */
function isOverFeatures({ x, mean: { reduction, divisor } }: Variance, flow: Dataflow): boolean {
  const axes = unlessUnknown(() => reduction.node?.ints('axes')) ?? [];
  if (axes.length === 0) return false;
  if (axes.length === 1 && axes[0] !== 0 && divisor === undefined) return true;

  const origin = flow.origin(x, VIEWS);
  const facts = new LocalFacts(flow.order.context.model, { follows: (id) => id !== origin });
  const shape = unlessUnknown(() => facts.nodeOf(reduction.operation).shared?.shape('x'));
  const reduced = axes.filter((axis) => shape?.at(axis) !== 1);
  if (reduced.length !== 1) return reduced.length === 0;
  if (reduced[0] === 0 && shape?.length !== 1) return false;
  const count = shape?.at(reduced[0]);
  return divisor === undefined || typeof count !== 'number' || isAbout(divisor, count);
}

/** Whether an operation turns its one input upside down, as `1 / x` and `x ** -0.5` do. */
function inverts(vertex: Vertex): boolean {
  if (vertex.operator === 'div') return vertex.input('b') !== undefined;
  if (vertex.operator === 'pow') return (vertex.scalar('b') ?? 0) < 0;
  return vertex.operator === 'reciprocal' || vertex.operator === 'rsqrt';
}

/** What may happen to a root before it meets the value. */
const ON_ROOT = anyOf(BROADCASTS, 'reciprocal', 'div', 'mul');

/** The operation that divides the value by a root of the variance. */
function scalingBy(root: Vertex, { x, isCentred }: Variance, flow: Dataflow): Vertex | undefined {
  const factor = flow.end(root, ON_ROOT);
  let isInverse = inverts(root);
  for (let vertex = root; vertex !== factor;) {
    vertex = flow.onlyUser(vertex) ?? factor;
    if (inverts(vertex)) isInverse = !isInverse;
  }
  const scaledIn = (user: Vertex): ValueId | undefined => {
    if (user.operator !== (isInverse ? 'mul' : 'div')) return undefined;
    if (!isInverse) return user.input('a');
    return user.inputs.find((input) => flow.producerOf(input) !== factor);
  };
  const isScaled = (vertex: Vertex): boolean => vertex.isAffine && vertex.operator === 'mul';
  for (const user of factor.users) {
    const source = flow.source(
      scaledIn(user),
      (vertex) => VIEWS.has(vertex.operator) || isScaled(vertex),
    );
    if (isCentred && flow.isSame(centredBy(source, flow), x, VIEWS)) return user;
    if (!flow.isSame(scaledIn(user), x, VIEWS)) continue;
    if (!isCentred) return user;
    // TensorFlow computes x·r + (β − mean·r).
    const sum = flow.next(user);
    if (sum?.operator === 'add' && factor.users.length === 2) return sum;
  }
  return undefined;
}

/** Channels that are reshaped into groups, normalized, and reshaped back before they are scaled. */
function inGroups(x: ValueId, normalized: Vertex, flow: Dataflow): Match | undefined {
  const [before, after] = [flow.source(x), flow.next(normalized)];
  if (before?.operator !== 'reshape' || after?.operator !== 'reshape') return undefined;
  return norm('group-norm', [flow.origin(before.inputs[0])], withScaleAndBias(after, flow));
}

function spelledNorm(root: Vertex, { flow }: Findings): Match | undefined {
  if (root.operator === 'pow' && Math.abs(root.scalar('b') ?? 0) !== 0.5) return undefined;
  // Some formats have the epsilon as a setting of the root.
  const sum = flow.source(root.inputs[0], VIEWS);
  const hasEpsilon = sum?.isAffine && (sum.operator === 'add' || sum.operator === 'affine');
  const variance = varianceBefore(hasEpsilon ? sum.inputs[0] : root.inputs[0], flow);
  const normalized = variance && scalingBy(root, variance, flow);
  if (!variance || !normalized) return undefined;

  const last = withScaleAndBias(normalized, flow);
  const grouped =
    variance.isCentred && last === normalized ? inGroups(variance.x, normalized, flow) : undefined;
  if (!isOverFeatures(variance, flow)) return grouped;
  if (grouped && grouped.last.operator !== 'reshape') return grouped;
  return norm(
    variance.isCentred ? 'layer-norm' : 'rms-norm',
    [flow.origin(variance.x, CONVERSIONS)],
    last,
  );
}

const FUSED: Partial<Record<string, Norm>> = {
  layerNorm: 'layer-norm',
  rmsNorm: 'rms-norm',
  groupNorm: 'group-norm',
};

export const normalization: BlockRule = {
  anchors: anyOf('sqrt', 'rsqrt', 'pow', 'layerNorm', 'rmsNorm', 'groupNorm', 'instanceNorm'),
  match(anchor, found) {
    const { operator = '', inputs, node } = anchor;
    if (inputs.length === 0) return undefined;
    if (operator === 'instanceNorm') return inGroups(inputs[0], anchor, found.flow);
    const kind = FUSED[operator];
    if (!kind) return spelledNorm(anchor, found);
    const operands = ['x', 'residual'].flatMap((role) => anchor.input(role) ?? []);
    return norm(kind, operands, node?.has('scale') ? anchor : withScaleAndBias(anchor, found.flow));
  },
};
