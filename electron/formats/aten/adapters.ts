// The functions that the rows of resources/mappings/aten.yaml call.
import { range } from 'd3';
import { ceilDivide } from '../../model/sizes/division';
import type { Size } from '../../model/sizes/expression';
import { known } from '../../semantics/errors';
import { viewOf, type Adapter } from '../../semantics/mapping';
import type { Node } from '../../semantics/node';
import { axisOf } from '../../semantics/shapes/axes';
import { RECURRENT_ADAPTERS } from './recurrent';
import { isWhole } from './result-types';

/** The activation that limits its input to this range. */
export function clippingTo(min: number | undefined, max: number | undefined): string {
  if (min !== 0) return 'clip';
  return max === 6 ? 'relu6' : max === Infinity ? 'relu' : 'clip';
}

function clipping(node: Node): string {
  const bound = (names: string[], usual: number): number | undefined => {
    const name = names.find((each) => node.has(each));
    return name ? node.numbers(name)?.[0] : usual;
  };
  return clippingTo(bound(['min', 'min_val'], -Infinity), bound(['max', 'max_val'], Infinity));
}

/** Without strides, windows do not overlap. */
function poolStrides(node: Node): ReturnType<Adapter> {
  return { arguments: node.find(node.ints('stride')?.length ? 'stride' : 'kernel_size') };
}

/** A tensor without axes accepts the axis 0 or -1, and stays as it is. */
function reducedAxes(node: Node): ReturnType<Adapter> {
  return node.shape(0)?.length === 0 ? undefined : { arguments: node.find('dim') };
}

/** The pairs of pads run from the last axis backwards. */
function paddedAxes(node: Node): number[] {
  const { length } = known(node.sizes(node.has('pad') ? 'pad' : 'padding'));
  return Array.from({ length: length / 2 }, (_, i) => -1 - i);
}

/** A single index counts as a list of one. */
function listedIndices(node: Node): ReturnType<Adapter> {
  const [position] = node.find('index');
  const isSingle = typeof position === 'number' && node.shape(position)?.length === 0;
  return isSingle ? viewOf(node, position, [1]) : { arguments: node.find('index') };
}

/** A row of a weight has one scale, or one for each of its equal groups. */
function groupSize(node: Node): number | undefined {
  const groups = node.fixedShape('weight_scales').at(1) ?? 1;
  return groups > 1 ? Math.ceil(node.fixedShape('weight')[1] / groups) : undefined;
}

/** The shared division rounds integers towards 0 already. */
function rounding(node: Node): string {
  const mode = node.text('rounding_mode', 'usual');
  const isOfIntegers = (): boolean =>
    ['self', 'other'].every((name) =>
      node.value(name) ? isWhole(node.type(name)) : Number.isInteger(node.attribute(name)),
    );
  return mode === 'trunc' && isOfIntegers() ? 'usual' : mode;
}

function splitsEvenly(node: Node): boolean {
  const [size, ...others] = node.find('split_size');
  if (size === undefined || others.length > 0) return false;
  return typeof size === 'number' || !Array.isArray(size.value);
}

function chunkSize(node: Node): Size {
  const shape = node.shape('self');
  return shape
    ? ceilDivide(shape[axisOf(node.int('dim'), shape.length)], node.positive('chunks'))
    : null;
}

/** A convolution also takes one image without a batch. */
function unbatchedLayout(node: Node): string | undefined {
  const rank = node.shape('input')?.length;
  const isUnbatched = rank !== undefined && rank + 1 === node.shape('weight')?.length;
  return isUnbatched ? `...C${'DHW'.slice(1 - rank)}` : undefined;
}

function namedPadding(node: Node): string | undefined {
  const [padding] = node.find('padding');
  return typeof padding === 'object' && typeof padding.value === 'string'
    ? padding.value
    : undefined;
}

function unflattenedShape(node: Node): ReturnType<Adapter> {
  const shape = known(node.shape('self'));
  const axis = axisOf(node.int('dim'), shape.length);
  return shape.toSpliced(axis, 1, ...known(node.sizes('sizes')));
}

function movedAxes(node: Node): number[] {
  const { length } = known(node.shape('self'));
  const [from, to] = ['source', 'destination'].map((name) =>
    known(node.ints(name)).map((axis) => axisOf(axis, length)),
  );
  const staying = range(length).filter((axis) => !from.includes(axis));
  return range(length).map((axis) =>
    known(to.includes(axis) ? from[to.indexOf(axis)] : staying.shift()),
  );
}

export const ADAPTERS: Record<string, Adapter> = {
  ...RECURRENT_ADAPTERS,
  rounding,
  splitsEvenly,
  chunkSize,
  unbatchedLayout,
  namedPadding,
  listedPadding: (node) => (namedPadding(node) ? undefined : { arguments: node.find('padding') }),
  unflattenedShape,
  movedAxes,
  hasOther: (node) => node.has('other'),
  scannedCount: (node) => node.find('xs').length,
  clipping,
  poolStrides,
  normalizedAxis: (node) => -known(node.sizes('normalized_shape')).length,
  scalesOther: (node) => node.has('alpha') && node.scalar('alpha') !== 1,
  reducedAxes,
  hasAxes: (node) => node.has('dim'),
  paddedAxes,
  listedIndices,
  groupSize,
  groupedAxis: (node) => (groupSize(node) ? 1 : 0),
};
