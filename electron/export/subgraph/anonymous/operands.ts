// The roles of operands, by the names that their schemas give them.
import { isOnnxOperator } from '../../../formats/onnx/opset';
import { inputName, type Operation } from '../../../model/model';

/**
 * - `size`: it decides a result's shape, or how often a loop runs.
 * - `condition`: it decides which graph runs.
 * - `mask`: how many of its elements are set, or differ, decides a result's shape.
 * - `index`: it must lie within another operand.
 * - `zero-point`, `exponent`: any will do for the shapes, but runs need a 0, and a whole number.
 */
export type OperandRole = 'size' | 'condition' | 'mask' | 'index' | 'zero-point' | 'exponent';

const OPERANDS: Partial<Record<OperandRole, string>> = {
  size: `
    AffineGrid.size BlackmanWindow.size CenterCropPad.shape Col2Im.block_shape Col2Im.image_shape
    ConstantOfShape.input ConvTransposeWithDynamicPads.Pads CropAndResize.crop_size CumProd.axis
    CumSum.axis DequantizeBFP.shape DequantizeBFP.strides DFT.axis DFT.dft_length DynamicSlice.ends
    DynamicSlice.starts Expand.shape ExpandDims.axis GroupQueryAttention.total_sequence_length
    HammingWindow.size HannWindow.size Loop.M MatMulFpQ4.B_shape MaxUnpool.output_shape
    MelWeightMatrix.dft_length MelWeightMatrix.num_mel_bins OneHot.depth Pad.pads Range.delta
    NonMaxSuppression.max_output_boxes_per_class Range.limit Range.start Reshape.shape Resize.scales
    RelativePositionBias.key_length RelativePositionBias.query_length Resize.sizes Slice.ends
    SequenceAt.position SequenceErase.position SequenceInsert.position Slice.starts Slice.steps
    Split.split SplitToSequence.split STFT.frame_length STFT.frame_step Tile.axis Tile.repeats
    Tile.tiles TopK.K Upsample.scales *.axes`,
  condition: 'If.cond Loop.cond',
  mask: 'Compress.condition NonZero.X Unique.X',
  index: `
    ArrayFeatureExtractor.Y MatMulNBits.g_idx MaxUnpool.I NegativeLogLikelihoodLoss.target
    SoftmaxCrossEntropyLoss.labels *.batch_indices *.indices *.input_ids *.position_ids
    *.segment_ids *.write_indices`,
  exponent: 'Pow.Y',
};

const ROLES = new Map(
  Object.entries(OPERANDS).flatMap(([role, operands]) =>
    [...wordsOf(operands)].map((operand) => [operand, role as OperandRole]),
  ),
);

/** The operators with which exporters compute sizes, conditions and indices. */
export const ARITHMETIC = wordsOf(`
  Abs Add And Cast CastLike Ceil Clip Concat ConcatFromSequence ConstantOfShape CumSum Div Expand
  Flatten Floor Gather GatherElements GatherND Identity Max Min Mod Mul Neg NonZero Not Or Pad Pow
  Range Reciprocal ReduceMax ReduceMin ReduceProd ReduceSum Reshape Round ScatterElements ScatterND
  SequenceAt SequenceConstruct SequenceInsert Slice Split SplitToSequence Squeeze Sub Tile Transpose
  Unsqueeze Where Xor`);

export function roleOf(operation: Operation, position: number): OperandRole | undefined {
  const { operator } = operation;
  if (!isOnnxOperator(operator) || !operator.hasSchema) return undefined;
  const name = inputName(operation, position);
  if (/zero_point|_zp$/i.test(name)) return 'zero-point';
  return ROLES.get(`${operator.name}.${name}`) ?? ROLES.get(`*.${name}`);
}

export function wordsOf(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}
