// The arguments that rows of resources/mappings/geir.yaml cannot name.
import { ELEMENT_TYPES } from '../../model/element-type';
import { inputName } from '../../model/model';
import { differ } from '../../model/sizes/comparison';
import { floorDivide } from '../../model/sizes/division';
import { UNKNOWN_ARGUMENT, known } from '../../semantics/errors';
import { repeated } from '../../semantics/facts';
import { inputsFrom, viewOf, type Adapter } from '../../semantics/mapping';
import type { Node } from '../../semantics/node';
import { callOf, descriptorOf, originIn } from './facts';
import { keyAxisIn } from './kernels';
import { integerAttr } from './messages';

const IMAGE_LAYOUT = /^(NCD?HW|ND?HWC)$/;
const FILTER_LAYOUT = /^(NCD?HW|ND?HWC|D?HWCN)$/;

/** HiAI's codes for layouts and for `pad_mode`. */
const LAYOUTS = ['NCHW', 'NHWC'];
const PADDINGS: Partial<Record<number, string>> = { 5: 'valid', 6: 'same' };

/** The framework's layout of an input, as the operation or else the value describes it. */
function describedLayout(node: Node, input: number, pattern: RegExp): string | undefined {
  const value = node.value(input);
  const descriptors = [callOf(node.operation)?.op.inputDesc?.[input], value && descriptorOf(value)];
  const stated = value?.type?.kind === 'tensor' ? value.type.layout : undefined;
  return (
    descriptors
      .flatMap((each) => (each ? [originIn(each)?.layout, each.layout] : []))
      .concat(stated)
      .find((layout) => pattern.test(layout ?? '')) ?? undefined
  );
}

function positionOf(node: Node, role: string): number {
  const [argument] = known(node.shared).find(role);
  if (typeof argument !== 'number') throw UNKNOWN_ARGUMENT;
  return argument;
}

/** `data_format` comes last, since converters leave it at its default whatever the layout is. */
function layoutAt(node: Node, input: number): string {
  const op = callOf(node.operation)?.op;
  const code = op && (integerAttr(op, 'inferred_format') ?? integerAttr(op, 'format'));
  return (
    describedLayout(node, input, IMAGE_LAYOUT) ??
    LAYOUTS.at(code ?? LAYOUTS.length) ??
    node.text('data_format', 'NCHW')
  );
}

/** A filter's layout has N and C for the channels that a forward convolution gives and takes. */
function filterAxes(node: Node): string {
  return describedLayout(node, positionOf(node, 'weight'), FILTER_LAYOUT) ?? 'NCHW';
}

function filterLayout(n: string, c: string): Adapter {
  return (node) => filterAxes(node).replace('N', n).replace('C', c);
}

/** Converters put the channels on either axis. */
function depthwiseLayout(node: Node): ReturnType<Adapter> {
  const filter = node.shape(positionOf(node, 'weight'));
  const isFlat = filter?.[filterAxes(node).indexOf('C')] === 1;
  return (isFlat ? filterLayout('O', '1') : filterLayout('M', 'I'))(node);
}

function padding(node: Node): string | undefined {
  const stated = ['padding', 'padding_mode', 'auto_pad', 'pad_mode']
    .map((name) => node.attribute(name))
    .map((mode) => (typeof mode === 'number' ? PADDINGS[mode] : mode))
    .filter((mode) => typeof mode === 'string')
    .find((mode) => /^(same|valid)/i.test(mode));
  // Pads of -1 are left to be worked out for each size.
  return stated ?? (node.ints('pads')?.includes(-1) ? 'same' : undefined);
}

const passedInputs = (node: Node): number[] => inputsFrom(node, 0).filter((i) => node.has(i));

function isWideInteger(node: Node, input: number): boolean {
  const type = node.type(input);
  return !!type && ELEMENT_TYPES[type].family === 'int' && ELEMENT_TYPES[type].bits > 8;
}

const isSizes = (node: Node, input: number): boolean =>
  isWideInteger(node, input) && node.shape(input)?.length === 1 && node.count(input) <= 5;

/** Releases of HiAI order a ConvTranspose's inputs differently, so they go by what they are. */
function nthInput(isStored: boolean, index: number): Adapter {
  return (node) => {
    const found = passedInputs(node).filter(
      (input) => Boolean(node.stored(input)) === isStored && !isSizes(node, input),
    );
    return { arguments: found.slice(index, index + 1) };
  };
}

/** Zeros stand for a shape that follows from the window. */
function outputShape(node: Node): ReturnType<Adapter> {
  const isOperand = (input: number): boolean =>
    ['x', 'weight', 'bias'].some((role) => node.shared?.find(role).includes(input));
  const input = passedInputs(node).find((each) => !isOperand(each) && isSizes(node, each));
  const slot = input ?? 'input_size';
  if (!node.has(slot) || node.numbers(slot)?.some((size) => size <= 0)) return undefined;
  return { arguments: node.find(slot) };
}

/** Fusing resets the attribute, and then only the sizes tell. */
function transposesSecond(node: Node): boolean {
  if (['transpose_x2', 'adj_x2', 'transpose_b'].some((name) => node.flag(name))) return true;
  const [a, b] = [node.shape(0), node.shape(1)];
  return !!callOf(node.operation)?.isFused && differ(a?.at(-1) ?? null, b?.at(-2) ?? null);
}

function hasFilterWeight(node: Node): boolean {
  const weight = node.value(1)?.layout?.shape;
  const isFilter = weight?.length === 4 && weight[2] === 1 && weight[3] === 1;
  return isFilter && !node.operation.operator.name.startsWith('Batch');
}

/** Caffe's reshape replaces only `num_axes` axes, from `axis` on. */
function targetShape(node: Node): ReturnType<Adapter> {
  const slot = node.has(1) ? 1 : 'shape';
  const [axis, count] = [node.int('axis', 0), node.int('num_axes', -1)];
  if (axis === 0 && count === -1) return { arguments: node.find(slot) };
  const shape = known(node.shape(0));
  const start = axis < 0 ? axis + shape.length + 1 : axis;
  const replaced = shape.slice(start, count < 0 ? undefined : start + count);
  const sizes = known(node.sizes(slot)).map((size, i) => (size === 0 ? replaced[i] : size));
  return shape.toSpliced(start, replaced.length, ...sizes);
}

/** The axes that the order leaves out follow it. */
function wholeOrder(node: Node): number[] {
  const order = known(node.ints('order'));
  const all = [...(node.shape(0) ?? order).keys()];
  return [...order, ...all.filter((axis) => !order.includes(axis))].filter(
    (axis) => axis < all.length,
  );
}

/** An input with axes of size 1 after its own, up to a rank. */
function leading(node: Node, input: number, rank: number): ReturnType<Adapter> {
  const shape = node.shape(input);
  return viewOf(node, input, shape?.concat(repeated(1, rank - shape.length) ?? []));
}

function channelBias(node: Node): ReturnType<Adapter> {
  const isFirst = node.text('data_format', layoutAt(node, 0)).startsWith('NC');
  const rank = node.shape(0)?.length;
  if (node.shape(1)?.length !== 1) return viewOf(node, 1, []);
  return leading(node, 1, isFirst && rank ? rank - 1 : 1);
}

function interpolatedSizes(node: Node): number[] | undefined {
  const sizes = [node.int('height', 0), node.int('width', 0)];
  const isScaled = node.int('zoom_factor', 0) > 1 || node.int('shrink_factor', 0) > 1;
  if (isScaled || sizes.some((size) => size <= 0)) throw UNKNOWN_ARGUMENT;
  return sizes;
}

export const ADAPTERS: Record<string, Adapter> = {
  layout: (node) =>
    layoutAt(node, /^Conv|^Deconv/.test(node.operation.operator.name) ? positionOf(node, 'x') : 0),
  filterLayout: filterLayout('O', 'I'),
  transposedLayout: filterLayout('I', 'O'),
  depthwiseLayout,
  padding,
  outputShape,
  transposesSecond,
  hasFilterWeight,
  targetShape,
  wholeOrder,
  channelBias,
  interpolatedSizes,
  images: nthInput(false, 0),
  filter: nthInput(true, 0),
  bias: nthInput(true, 1),
  // TensorFlow's converter leaves it at 1 where the filter implies more.
  groups: (node) => [node.int('groups', 1), node.int('group', 1)].find((count) => count > 1),
  activation: (node) => (node.flag('relu_flag') ? 'relu' : undefined),
  flatWeight: (node) => viewOf(node, 1, node.shape(1)?.slice(0, 2)),
  gateSize: (node) => floorDivide(node.shape(1)?.at(-1) ?? null, 4),
  keyAxis: (node) => keyAxisIn(node.text('input_layout', 'BSH')),
  hasMomentum: (node) => node.inputCount > 5 || inputName(node.operation, 3) === 'momentum',
  poolingKind: (node) =>
    `${node.flag('global_pooling') ? 'global-' : ''}${node.text('mode', 'max')}`,
  // Caffe's code for rounding up is 0, and HiAI's is 1.
  roundsUp: (node) => node.flag('ceil_mode') === (node.has('pad_mode') || node.has('data_mode')),
  // Releases differ, unless they have the attribute.
  emptyMeansNone: (node) => node.int('noop_with_empty_axes'),
  leadingCondition: (node) => leading(node, 0, node.shape(1)?.length ?? 0),
  computedInputs: (node) => ({ arguments: passedInputs(node).filter((i) => !node.stored(i)) }),
  allButLast: (node) => ({ arguments: inputsFrom(node, 0).slice(0, -1) }),
  last: (node) => ({ arguments: [node.inputCount - 1] }),
};
