// The functions that the rows of resources/mappings/paddle.yaml call.
import { NONE } from '../../model/model';
import { multiply, product } from '../../model/sizes/arithmetic';
import { differ, isNonNegative } from '../../model/sizes/comparison';
import { known } from '../../semantics/errors';
import { asSize, tensor, type TensorFact } from '../../semantics/facts';
import type { Literal } from '../../semantics/literals';
import { viewOf, type Adapter } from '../../semantics/mapping';
import type { Node, Slot } from '../../semantics/node';
import { axisOf } from '../../semantics/shapes/axes';
import { statedElement } from './constants';

const ACTIVATIONS = new Map([
  ...['relu', 'relu6', 'gelu', 'sigmoid', 'tanh', 'mish'].map((name) => [name, name] as const),
  ['leaky_relu', 'leakyRelu'],
  ['swish', 'silu'],
  ['hard_swish', 'hardSwish'],
  ['hard_sigmoid', 'hardSigmoid'],
]);

const input = (position: number): ReturnType<Adapter> => ({ arguments: [position] });

/** The first of these that an operation has. */
export function slotOf(node: Node, ...names: string[]): Slot {
  return names.find((name) => node.has(name)) ?? names[0];
}

function activation(node: Node): string | undefined {
  if (node.flag('fuse_relu')) return 'relu';
  const slot = slotOf(node, 'fuse_activation', 'activation', 'activation_type');
  return ACTIVATIONS.get(node.text(slot, ''));
}

/** `paddings` has one number for each axis, or two. */
function padPairs(node: Node): number[] | undefined {
  const pads = node.ints('paddings');
  if (!pads) return undefined;
  const rank = node.ints('strides')?.length ?? known(node.shape(0)).length - 2;
  return pads.length === rank ? pads.flatMap((pad) => [pad, pad]) : pads;
}

/** With `SAME`, the kernels pad as if for a plain convolution, which no shared rule follows. */
function transposedSize(node: Node): ReturnType<Adapter> {
  const isStated = node.has('output_size') && node.sizes('output_size')?.length !== 0;
  if (isStated) return { arguments: node.find('output_size') };
  return node.text('padding_algorithm', '') === 'SAME' ? [null] : undefined;
}

/** An optimized product may reshape and transpose its operands and its result. */
function hasFusedLayout({ site }: Node): boolean {
  return site.attributes.some(
    ({ name, value }) =>
      name.startsWith('fused_reshape') && Array.isArray(value) && value.length > 0,
  );
}

function pooling(node: Node): string {
  const kind = node.text('pooling_type', 'max');
  if (node.flag('global_pooling')) return `global-${kind}`;
  if (!node.flag('adaptive')) return kind;
  const isGlobal = node.numbers(slotOf(node, 'ksize', 'kernel_size'))?.every((size) => size === 1);
  return `${isGlobal ? 'global' : 'adaptive'}-${kind}`;
}

/** The tensors of a list. PIR packs them into one input, whose type may not tell them apart. */
function membersOf(node: Node, slot: Slot): Literal[] {
  const { site } = node;
  return node.find(slot).flatMap((argument) => {
    if (typeof argument !== 'number') return [];
    const value = known(node.value(argument));
    const isPacked = value.type?.kind === 'sequence';
    const ids = isPacked ? known(site.model.operations[value.producer]).inputs : [value.id];
    return ids
      .filter((id) => id !== NONE)
      .map((id) => site.factOf(id))
      .map((fact) => ({
        value: fact?.kind === 'tensor' ? fact : tensor(undefined),
        input: argument,
      }));
  });
}

/** The list holds the matrices of all layers and directions, and then their biases. */
function recurrentWeights(rank: number): Adapter {
  const hasRank = ({ value }: Literal): boolean => (value as TensorFact).shape?.length === rank;
  return (node) => ({
    arguments: membersOf(node, slotOf(node, 'WeightList', 'weight_list')).filter(hasRank),
  });
}

/** The scale is stored flat, and so is like the last axis only if no other is normalized. */
function normalizedAxis(node: Node): number {
  const axis = node.int('begin_norm_axis', 1);
  return axis === (node.shape(0)?.length ?? NaN) - 1 ? -1 : axis;
}

/** The operand with fewer axes lines up with the other from `axis` on. */
function aligned(position: number): Adapter {
  return (node) => {
    const axis = node.int('axis', -1);
    if (axis === -1) return input(position);
    const [own, other] = [node.shape(position), node.shape(1 - position)];
    if (!own || !other) return viewOf(node, position, undefined);
    if (own.length >= other.length) return input(position);
    const length = other.length - axisOf(axis, other.length);
    if (own.length === length) return input(position);
    const shape = Array.from({ length }, (_, i) => (i < own.length ? own[i] : 1));
    return viewOf(node, position, shape);
  };
}

function offset(node: Node): ReturnType<Adapter> {
  const bias = node.number('bias', 0);
  if (node.flag('bias_after_scale', true) || bias === 0) return bias;
  const factor = node.elements(slotOf(node, 'ScaleTensor', 'scale'))?.[0] ?? null;
  return typeof factor === 'number' ? bias * factor : multiply(asSize(factor), asSize(bias));
}

/** Paddle inserts axes one after another, so that each may move those before it. */
function insertedAxes(node: Node): ReturnType<Adapter> {
  const slot = slotOf(node, 'AxesTensorList', 'AxesTensor', 'axes', 'axis');
  const [axes, shape] = [node.numbers(slot), node.shape(0)];
  if (!axes || !shape) return { arguments: node.find(slot) };
  return axes.reduce<number[]>((places, axis) => {
    const place = axisOf(axis, shape.length + places.length + 1);
    return [...places.map((each) => (each < place ? each : each + 1)), place];
  }, []);
}

/** An index is a slice of one element, although `x[-1]` is written as the range from -1 to 0. */
function sliceSizes(node: Node): number[] | undefined {
  const indexed = node.ints('decrease_axis') ?? [];
  return node.ints('axes')?.map((axis) => (indexed.includes(axis) ? 1 : -1));
}

/** Releases disagree on where a slice ends that runs backwards to -1. */
function sliceSteps(node: Node): ReturnType<Adapter> {
  const steps = known(node.sizes(slotOf(node, 'StridesTensor', 'StridesTensorList', 'strides')));
  const ends = node.sizes(slotOf(node, 'EndsTensor', 'EndsTensorList', 'ends'));
  return steps.map((step, i) =>
    isNonNegative(step) || differ(ends?.[i] ?? null, -1) ? step : null,
  );
}

/** The sizes among the attributes, which count only without a scale. */
function resizedSizes(node: Node): number[] | undefined {
  if (node.has('Scale') || node.has('scale_tensor')) return undefined;
  if (node.has('scale') && node.numbers('scale')?.some((scale) => scale > 0)) return undefined;
  const sizes = ['out_d', 'out_h', 'out_w'].map((name) => node.int(name, 0));
  return sizes.filter((size) => size > 0);
}

/** A column of indices counts as a list. */
function flatIndices(node: Node): ReturnType<Adapter> {
  const shape = node.shape(1);
  return shape?.length === 2 ? viewOf(node, 1, shape.slice(0, 1)) : input(1);
}

function filling(node: Node): ReturnType<Adapter> {
  if (node.has('ValueTensor')) return { arguments: node.find('ValueTensor') };
  return statedElement(node.site.attributes, node.resultType() ?? 'float32');
}

function shapeWithBatch(node: Node): ReturnType<Adapter> {
  const batch = node.shape(0)?.at(node.int('input_dim_idx', 0)) ?? null;
  return known(node.sizes('shape')).with(node.int('output_dim_idx', 0), batch);
}

/** Without a number of columns it is square. */
function matrixSizes(node: Node): ReturnType<Adapter> {
  const rows = node.scalar(slotOf(node, 'num_rows', 'rows'));
  const columns = node.scalar(slotOf(node, 'num_columns', 'columns'));
  return [rows, columns === -1 ? rows : columns];
}

export const ADAPTERS: Record<string, Adapter> = {
  activation,
  padPairs,
  transposedSize,
  hasFusedLayout,
  rankOfWeight: (node) => node.shape(1)?.length,
  firstList: (node) => ({ arguments: membersOf(node, slotOf(node, 'Operands', 'x')) }),
  recurrentMatrices: recurrentWeights(2),
  recurrentBiases: recurrentWeights(1),
  pooling,
  normalizedAxis,
  left: aligned(0),
  right: aligned(1),
  offset,
  insertedAxes,
  sliceSizes,
  sliceSteps,
  resizedSizes,
  flatIndices,
  withoutLastAxis: (node) => viewOf(node, 0, node.shape(0)?.slice(0, -1)),
  filling,
  shapeWithBatch,
  matrixSizes,
  allElements: (node) => viewOf(node, 0, [product(node.shape(0) ?? [null])]),
};
