// Lists of tensors, in which loops collect their steps. A list that nothing has written yet has
// `ABSENT` for its element, so that the first write decides it.
import type { Size } from '../../../model/sizes/expression';
import { ABSENT, joinFacts, sequence, tensor } from '../../../semantics/facts';
import type { Fact, SequenceFact, Shape, TensorFact } from '../../../semantics/facts';
import type { Rules } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { shaped } from './tensors';

function shapeOfItems({ element }: SequenceFact): Shape | undefined {
  return element?.kind === 'tensor' ? element.shape : undefined;
}

/** What was written, completed by the shape that an input states. A lone -1 states no rank. */
function itemShape(node: Node, input: number): Shape | undefined {
  const written = shapeOfItems(node.sequence(0));
  const stated = node.shape(input)?.length === 1 ? node.sizes(input) : undefined;
  const sizes = stated?.map((size) => (size === -1 ? null : size));
  if (!written || written.length !== sizes?.length) return written ?? sizes;
  return written.map((size, axis) => size ?? sizes[axis]);
}

const stacked = (count: Size, item: Shape | undefined): TensorFact =>
  shaped(item && [count, ...item]);

function stack(node: Node): TensorFact {
  const stated = node.int('num_elements', -1);
  return stacked(stated < 0 ? node.sequence(0).length : stated, itemShape(node, 1));
}

function setItem(node: Node): SequenceFact {
  const { element, length } = node.sequence(0);
  const mayGrow = node.flag('resize_if_index_out_of_bounds');
  return sequence(joinFacts(element, node.input(2)), mayGrow ? null : length);
}

// TensorFlow 1 keeps an array behind a handle, and orders its uses by a scalar, the flow. Only the
// flow passes through loops, so it carries what is known of the array.

const flowOf = (contents: Fact): TensorFact => ({ ...tensor('float32', []), contents });

function arrayOf(node: Node): SequenceFact {
  const { contents } = node.tensor('flow_in');
  return contents?.kind === 'sequence' ? contents : sequence(undefined, null);
}

function written(node: Node, item: Shape | undefined): TensorFact {
  const { element, length } = arrayOf(node);
  return flowOf(sequence(joinFacts(element, shaped(item)), length));
}

export const LISTS: Rules = {
  EmptyTensorList: () => sequence(ABSENT, 0),
  TensorListReserve: (node) => sequence(ABSENT, node.scalar(1)),
  TensorListSetItem: setItem,
  TensorListGetItem: (node) => shaped(itemShape(node, 2)),
  TensorListPopBack: (node) => [
    sequence(node.sequence(0).element, null),
    shaped(itemShape(node, 1)),
  ],
  TensorListStack: stack,
  TensorListGather: (node) => stacked(node.ranked(1, 1)[0], itemShape(node, 2)),
  TensorListScatterV2: (node) => sequence(shaped(node.shape(0)?.slice(1)), null),
  TensorListConcatV2: (node) => [
    shaped(itemShape(node, 1)?.with(0, null)),
    shaped([node.sequence(0).length]),
  ],

  TensorArrayV3: (node) => [
    undefined,
    flowOf(sequence(ABSENT, node.flag('dynamic_size') ? null : node.scalar(0))),
  ],
  TensorArrayWriteV3: (node) => written(node, node.shape(2)),
  TensorArrayScatterV3: (node) => written(node, node.shape(2)?.slice(1)),
  TensorArrayReadV3: (node) => shaped(shapeOfItems(arrayOf(node))),
  TensorArrayGatherV3: (node) => stacked(node.ranked(1, 1)[0], shapeOfItems(arrayOf(node))),
  TensorArrayConcatV3: (node) => [
    shaped(shapeOfItems(arrayOf(node))?.with(0, null)),
    shaped([arrayOf(node).length]),
  ],
  TensorArraySizeV3: (node) => tensor(undefined, [], [arrayOf(node).length]),
};
