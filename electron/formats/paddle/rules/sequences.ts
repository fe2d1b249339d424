// In Paddle 1, a batch of sequences is one tensor with a row for each step. Only a run knows
// where the sequences part.
import { multiply } from '../../../model/sizes/arithmetic';
import type { Size } from '../../../model/sizes/expression';
import { known } from '../../../semantics/errors';
import { tensor } from '../../../semantics/facts';
import { noMacs } from '../../../semantics/macs';
import type { Formulas, Rules } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { reshaping } from '../../../semantics/shapes/axes';
import { bySlot } from './side-results';

const rowsOf = (node: Node, position = 0): Size => node.shape(position)?.[0] ?? null;

/** The gates of all steps, which are kept for training. */
const cell = bySlot((node) => ({
  BatchGate: node.shape(0),
  'BatchCellPreAct BatchHidden BatchResetHiddenPrev': [
    rowsOf(node),
    known(node.shape('Weight'))[0],
  ],
}));

export const SEQUENCES: Rules = {
  'lstm gru': cell,
  sequence_pool: reshaping((shape) => shape.with(0, shape[0] === 1 ? 1 : null)),
  sequence_expand: reshaping((shape) => shape.with(0, null)),
  sequence_expand_as: reshaping((shape, node) => shape.with(0, rowsOf(node, 1))),
  sequence_conv: (node) => tensor(node.type(0), [rowsOf(node), node.ranked(1, 2)[1]]),
  crf_decoding: (node) =>
    tensor('int64', node.shape(0)?.length === 2 ? [rowsOf(node), 1] : undefined),
};

export const FORMULAS: Formulas = {
  sequence_conv: (node) => multiply(rowsOf(node), node.count(1)),
  row_conv: (node) => multiply(node.count(0), rowsOf(node, 1)),
  collect_fpn_proposals: noMacs,
};
