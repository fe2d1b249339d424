// Operators that make, decode and select boxes. How many are selected depends on the data.
import { multiply, product, sum } from '../../../model/sizes/arithmetic';
import { differ } from '../../../model/sizes/comparison';
import { unknown, type Size } from '../../../model/sizes/expression';
import { ShapeError, known, showShape } from '../../../semantics/errors';
import { tensor, type Shape, type TensorFact } from '../../../semantics/facts';
import type { Rules } from '../../../semantics/mapping';
import type { Node, Rule } from '../../../semantics/node';
import { bySlot } from './side-results';

const listOf = (node: Node, name: string): readonly number[] =>
  node.has(name) ? known(node.numbers(name)) : [];

const batchOf = (node: Node, position = 0): Size => node.shape(position)?.[0] ?? null;

/** The boxes at each place of a feature map, and their variances. */
function anchors(countOf: (node: Node) => Size): Rule {
  return (node) => {
    const shape = [...node.ranked(0, 4).slice(2), countOf(node)];
    const rows = node.flag('flatten_to_2d') ? [product(shape)] : shape;
    return [0, 1].map(() => tensor(node.type(0), [...rows, 4]));
  };
}

/** Each smallest size comes in every distinct ratio, of which 1 is always one. */
function priorCount(node: Node): number {
  const ratios = [1];
  for (const ratio of listOf(node, 'aspect_ratios')) {
    if (ratios.some((other) => Math.abs(other - ratio) < 1e-6)) continue;
    ratios.push(ratio, ...(node.flag('flip') ? [1 / ratio] : []));
  }
  return ratios.length * listOf(node, 'min_sizes').length + listOf(node, 'max_sizes').length;
}

function densePriorCount(node: Node): Size {
  const places = listOf(node, 'densities').map((density) => density * density);
  return multiply(sum(places), listOf(node, 'fixed_ratios').length);
}

function yoloBox(node: Node): TensorFact[] {
  const shape = node.ranked(0, 4);
  const [batch, channels, ...map] = shape;
  const [count, classes] = [listOf(node, 'anchors').length / 2, node.int('class_num')];
  const needed = count * (classes + (node.flag('iou_aware') ? 6 : 5));
  if (differ(channels, needed)) {
    throw new ShapeError(
      `${showShape(shape)} must have ${needed} channels, for ${count} anchors and ${classes} classes`,
    );
  }
  return [4, classes].map((last) => tensor(node.type(0), [batch, product([...map, count]), last]));
}

function boxCoder(node: Node): TensorFact {
  const targets = node.inputCount - 1;
  const isEncoding = node.text('code_type', 'encode').toLowerCase().startsWith('encode');
  const shape = isEncoding ? [batchOf(node, targets), batchOf(node), 4] : node.shape(targets);
  return tensor(node.type(targets), shape?.length === 3 ? shape : undefined);
}

/** A row for each box that is kept, its index, and how many there are in each image. */
function suppression(node: Node): Shape[] {
  const count = unknown();
  const images = node.shape(1)?.length === 3 ? batchOf(node, 1) : null;
  return [[count, 6], [count, 1], [images]];
}

function proposals(node: Node): Shape[] {
  const count = unknown();
  return [[count, 4], [count, 1], [batchOf(node)]];
}

/** A program names these results, and may leave some out. PIR lists them in this order. */
function selecting(slots: readonly string[], shapesOf: (node: Node) => Shape[]): Rule {
  return (node) => {
    const shapes = shapesOf(node);
    if (node.operation.operator.outputs.length === 0)
      return shapes.map((shape) => tensor(undefined, shape));
    return bySlot(() => Object.fromEntries(slots.map((slot, i) => [slot, shapes[i]])))(node);
  };
}

export const DETECTION: Rules = {
  prior_box: anchors(priorCount),
  density_prior_box: anchors(densePriorCount),
  anchor_generator: anchors(
    (node) => listOf(node, 'aspect_ratios').length * listOf(node, 'anchor_sizes').length,
  ),
  yolo_box: yoloBox,
  box_coder: boxCoder,
  'multiclass_nms multiclass_nms2 multiclass_nms3 matrix_nms': selecting(
    ['Out', 'Index', 'NmsRoisNum RoisNum'],
    suppression,
  ),
  nms: () => tensor('int64', [null]),
  'generate_proposals generate_proposals_v2': selecting(
    ['RpnRois', 'RpnRoiProbs', 'RpnRoisNum'],
    proposals,
  ),
  collect_fpn_proposals: bySlot(() => ({ FpnRois: [null, 4] })),
  distribute_fpn_proposals: bySlot((node) => ({
    MultiFpnRois: [null, 4],
    RestoreIndex: [batchOf(node), 1],
  })),
};
