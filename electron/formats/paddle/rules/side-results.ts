// The results that operators give beside their main one, mostly for training.
import { product } from '../../../model/sizes/arithmetic';
import { tensor, type Fact, type Shape } from '../../../semantics/facts';
import { byOperator, type ByOperator, type Rules } from '../../../semantics/mapping';
import type { Node, Rule } from '../../../semantics/node';
import { sharedResults } from '../../../semantics/shapes/apply';

/** Gives results their shapes by the names of their slots, and others those of the shared rule. */
export function bySlot(shapesOf: (node: Node) => ByOperator<Shape | undefined>): Rule {
  return (node) => {
    const [shared, shapes] = [sharedResults(node), byOperator(shapesOf(node))];
    const { operator, outputs } = node.operation;
    return outputs.map((_, i): Fact => {
      const slot = operator.outputs.at(i)?.name.replace(/\[\d+\]$/, '') ?? '';
      return shapes.has(slot) ? tensor(undefined, shapes.get(slot)) : shared[i];
    });
  };
}

/** A tensor without elements, whose further sizes tell a gradient the shape of the input. */
export const withInputShape = bySlot((node) => {
  const shape = node.shape(0);
  return { XShape: shape && [0, ...shape] };
});

const batchNorm = bySlot((node) => ({
  'MeanOut VarianceOut SavedMean SavedVariance mean_out variance_out saved_mean saved_variance':
    node.shared?.shape('mean'),
  // Only training fills it.
  reserve_space: node.flag('is_test') ? [0] : undefined,
}));

/** A program has the statistics as one list, and PIR in the shape of the rows. */
const layerNorm = bySlot((node) => {
  const rows = node.shape(0)?.slice(0, node.int('begin_norm_axis', 1));
  return { 'Mean Variance': rows && [product(rows)], 'mean variance': rows };
});

export const SIDE_RESULTS: Rules = {
  'reshape2 transpose2 unsqueeze2 flatten2 flatten_contiguous_range': withInputShape,
  'batch_norm sync_batch_norm': batchNorm,
  layer_norm: layerNorm,
  instance_norm: bySlot((node) => ({
    'SavedMean SavedVariance saved_mean saved_variance': [
      product(node.shape(0)?.slice(0, 2) ?? [null]),
    ],
  })),
  group_norm: bySlot((node) => ({
    'Mean Variance mean variance': [node.shape(0)?.[0] ?? null, node.int('groups')],
  })),
  'fake_quantize_abs_max fake_quantize_range_abs_max fake_quantize_moving_average_abs_max fake_quantize_dequantize_abs_max fake_quantize_dequantize_moving_average_abs_max':
    bySlot(() => ({ 'OutScale OutState OutAccum': [1] })),
};
