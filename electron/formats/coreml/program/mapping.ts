import rows from '#generated/mappings/coreml.json';
import { add, multiply, product, subtract, sum } from '../../../model/sizes/arithmetic';
import { floorDivide } from '../../../model/sizes/division';
import { ShapeError, known, showShape } from '../../../semantics/errors';
import { sequence, tensor, type Fact, type TensorFact } from '../../../semantics/facts';
import { mappingsOf, type Dialect, type Rules } from '../../../semantics/mapping';
import type { Node, Rule } from '../../../semantics/node';
import { sharedResults } from '../../../semantics/shapes/apply';
import { agreed, reshaping } from '../../../semantics/shapes/axes';
import { concat, cropsOf, slidingWindows, suppressed } from '../shapes';
import { ADAPTERS } from './adapters';

/** A state keeps its shape, so what is written to it must have that. */
function written(node: Node, state: string, data: string): TensorFact {
  const [kept, given] = [node.shape(state), node.shape(data)];
  const subject = (): string =>
    `${showShape(given)} cannot be written to a state of ${showShape(kept)}`;
  if (kept && given && kept.length !== given.length) throw new ShapeError(subject());
  kept?.forEach((size, axis) => agreed(size, given?.[axis] ?? null, subject));
  return tensor(node.type(state), kept);
}

/** The items of a list all have one shape. Its length is not followed. */
const listOf = ({ elementType, shape }: TensorFact, skipped = 0): Fact =>
  sequence(tensor(elementType, shape?.slice(skipped)), null);

function itemOf(node: Node): TensorFact {
  const { element } = node.sequence('ls');
  return element?.kind === 'tensor' ? element : tensor(undefined);
}

function gatherItems(node: Node): TensorFact {
  const { elementType, shape } = itemOf(node);
  return tensor(elementType, [...node.ranked('indices', 1), ...known(shape)]);
}

/** Before iOS 17 the boxes are `roi`, and the result has five axes. */
function cropResize(node: Node): Fact | Fact[] {
  if (!node.has('roi')) return sharedResults(node);
  const sizes = known(node.shared?.sizes('sizes'));
  return tensor(node.type('x'), cropsOf(node.ranked('x', 4), node.ranked('roi', 5), sizes));
}

/** Since iOS 17 the boxes lie along the last axis, and no result counts them. */
function suppress(node: Node): TensorFact[] {
  const [scores, count] = [node.ranked('scores', 3), node.scalar('max_boxes')];
  if (node.outputCount > 3) return suppressed(scores, count);
  const [batch, classes] = scores;
  return [[4], [classes], []].map((middle) => tensor(undefined, [batch, ...middle, count]));
}

/** Unlike the shared operators, these keep the channels between the batch and the block's axes. */
function inBlocks(isSplit: boolean): Rule {
  return (node) => {
    const [batch, channels, ...spatial] = node.ranked('x', 4);
    const [block, pads] = ['block_shape', isSplit ? 'paddings' : 'crops'].map((name) =>
      known(node.sizes(name)),
    );
    const sizes = spatial.map((size, axis) => {
      const margin = sum(pads.slice(2 * axis, 2 * axis + 2));
      const step = known(block.at(axis));
      return isSplit
        ? floorDivide(add(size, margin), step)
        : subtract(multiply(size, step), margin);
    });
    const images = (isSplit ? multiply : floorDivide)(batch, product(block));
    return tensor(node.type('x'), [images, channels, ...sizes]);
  };
}

const RULES: Rules = {
  concat,
  sliding_windows: slidingWindows('size', 'stride'),
  space_to_batch: inBlocks(true),
  batch_to_space: inBlocks(false),
  affine: reshaping((shape, node) => [
    ...shape.slice(0, 2),
    node.scalar('output_height'),
    node.scalar('output_width'),
  ]),
  classify: () => tensor(undefined, []),
  crop_resize: cropResize,
  non_maximum_suppression: suppress,
  random_categorical: reshaping((shape, node) => [...shape.slice(0, -1), node.int('size', 1)]),

  write_state: (node) => written(node, 'input', 'data'),
  coreml_update_state: (node) => written(node, 'state', 'value'),

  make_list: () => sequence(undefined, 0),
  list_write: (node) => listOf(node.tensor('value')),
  list_scatter: (node) => listOf(node.tensor('value'), 1),
  list_read: itemOf,
  list_gather: gatherItems,
  list_length: () => tensor('int32', []),
};

export const PROGRAM: Dialect = {
  rows: rows.program,
  adapters: ADAPTERS,
  rules: RULES,
  statesElementTypes: true,
};

export const mappingOf = mappingsOf(PROGRAM);
