import rows from '#generated/mappings/tflite.json';
import { multiply } from '../../model/sizes/arithmetic';
import { floorDivide } from '../../model/sizes/division';
import { known } from '../../semantics/errors';
import type { Fact, TensorFact } from '../../semantics/facts';
import { noMacs } from '../../semantics/macs';
import { mappingsOf, type Dialect, type Rules } from '../../semantics/mapping';
import type { Node } from '../../semantics/node';
import { sharedResults } from '../../semantics/shapes/apply';
import { MEDIA, suppression } from '../tensorflow/rules/media';
import { TENSORS, diagonalMatrices, like, lookUp } from '../tensorflow/rules/tensors';
import {
  SCALAR,
  realFourier,
  segments,
  shaped,
  unsortedSegments,
} from '../tensorflow/rules/tensors';
import { ADAPTERS, packedKernel } from './adapters';
import { STABLEHLO, convolutionMacs, dilated } from './stablehlo';

/** The first version also gave its scratch memory and its states, before the result. */
function lstm(node: Node): Fact[] {
  const isBasic = node.text('kernel_type', 'FULL') === 'BASIC';
  return isBasic || node.outputCount === 1 ? sharedResults(node) : [];
}

function detections(node: Node): TensorFact[] {
  const count = node.positive('max_detections') * node.positive('max_classes_per_detection');
  return [[1, count, 4], [1, count], [1, count], [1]].map(shaped);
}

function unpool(node: Node): TensorFact {
  const [batch, height, width, channels] = node.ranked(0, 4);
  const [down, across] = packedKernel(node);
  return shaped([batch, multiply(height, down), multiply(width, across), channels]);
}

function dilate(node: Node): TensorFact {
  const steps = known(node.sizes(1));
  return shaped(node.ranked(0, steps.length).map((size, axis) => dilated(size, steps[axis])));
}

function hashedLookUp(node: Node): TensorFact[] {
  const [count] = node.ranked(0, 1);
  return [shaped(node.shape(2)?.with(0, count)), shaped([count])];
}

const RULES: Rules = {
  LSTM: lstm,
  DILATE: dilate,
  MATRIX_DIAG: diagonalMatrices,
  HASHTABLE_LOOKUP: hashedLookUp,
  HASHTABLE_FIND: lookUp,
  BITCAST: TENSORS.Bitcast,
  BROADCAST_ARGS: TENSORS.BroadcastArgs,
  MULTINOMIAL: TENSORS.Multinomial,
  RFFT2D: realFourier,
  SCATTER_ND: TENSORS.ScatterNd,
  SPARSE_TO_DENSE: TENSORS.SparseToDense,
  UNIQUE: TENSORS.Unique,
  SEGMENT_SUM: segments(1),
  'UNSORTED_SEGMENT_SUM UNSORTED_SEGMENT_PROD': unsortedSegments,
  'UNSORTED_SEGMENT_MAX UNSORTED_SEGMENT_MIN': unsortedSegments,
  'NON_MAX_SUPPRESSION_V4 NON_MAX_SUPPRESSION_V5': (node) => suppression(node, true),

  // Custom operators
  TFLite_Detection_PostProcess: detections,
  MaxUnpooling2D: unpool,
  AudioSpectrogram: MEDIA.AudioSpectrogram,
  Mfcc: MEDIA.Mfcc,

  // The signal library of TFLite Micro. A spectrum has each real part beside its imaginary one.
  'SignalWindow SignalDelay SignalPCAN SignalFilterBankLog SignalFilterBankSquareRoot': like(0),
  SignalFftAutoScale: (node) => [shaped(node.shape(0)), SCALAR],
  SignalFilterBankSpectralSubtraction: (node) => [shaped(node.shape(0)), shaped(node.shape(0))],
  SignalRfft: (node) => shaped(node.shape(0)?.with(-1, node.positive('fft_length') + 2)),
  SignalIrfft: (node) => shaped(node.shape(0)?.with(-1, node.positive('fft_length'))),
  SignalEnergy: (node) => shaped([floorDivide(node.ranked(0, 1)[0], 2)]),
  SignalFilterBank: (node) => shaped([node.positive('num_channels')]),
};

export const DIALECT: Dialect = {
  rows,
  adapters: ADAPTERS,
  rules: { ...RULES, ...STABLEHLO },
  formulas: { STABLEHLO_CONVOLUTION: convolutionMacs, EMBEDDING_LOOKUP_SPARSE: noMacs },
  statesElementTypes: true,
};

export const mappingOf = mappingsOf(DIALECT);
