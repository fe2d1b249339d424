// Operators that decode images and sound, and that pick detected boxes.
import { add, multiply, subtract } from '../../../model/sizes/arithmetic';
import { max, min } from '../../../model/sizes/comparison';
import { floorDivide } from '../../../model/sizes/division';
import type { Size } from '../../../model/sizes/expression';
import { known } from '../../../semantics/errors';
import type { TensorFact } from '../../../semantics/facts';
import type { Node, Rule } from '../../../semantics/node';
import { positions } from '../../../semantics/shapes/windows';
import { SCALAR, shaped } from './tensors';

/** A size that an attribute asks for, or that is left to the data. */
function wanted(node: Node, name: string): Size {
  const size = node.int(name, 0);
  return size > 0 ? size : null;
}

function spectrogram(node: Node): TensorFact {
  const [samples, channels] = node.ranked(0, 2);
  const window = node.positive('window_size');
  const steps = max(add(floorDivide(subtract(samples, window), node.positive('stride')), 1), 0);
  return shaped([channels, steps, Math.floor(2 ** Math.ceil(Math.log2(window)) / 2) + 1]);
}

function patches(node: Node): TensorFact {
  const [batch, height, width, channels] = node.ranked(0, 4);
  const [kernel, strides, rates] = ['ksizes', 'strides', 'rates'].map((name) =>
    known(node.ints(name)).slice(1, 3),
  );
  const isSame = node.text('padding') === 'SAME';
  const spatial = [height, width].map((size, axis) => {
    const extent = (kernel[axis] - 1) * rates[axis] + 1;
    return positions(size, { extent, stride: strides[axis], before: 0, after: 0, isSame });
  });
  return shaped([batch, ...spatial, multiply(channels, kernel[0] * kernel[1])]);
}

/** A list of the kept boxes' indices and perhaps one of their scores, and then their count. */
export function suppression(
  node: Node,
  isPadded = node.flag('pad_to_max_output_size'),
): TensorFact[] {
  const kept = shaped([isPadded ? node.scalar(2) : null]);
  return node.outputCount === 3 ? [kept, kept, SCALAR] : [kept, SCALAR];
}

function combinedSuppression(node: Node): TensorFact[] {
  const [batch, , classes] = node.ranked(1, 3);
  const count = node.flag('pad_per_class')
    ? min(node.scalar(3), multiply(node.scalar(2), classes))
    : node.scalar(3);
  return [[batch, count, 4], [batch, count], [batch, count], [batch]].map(shaped);
}

export const MEDIA = {
  'DecodeBmp DecodeJpeg DecodePng': (node) => shaped([null, null, wanted(node, 'channels')]),
  DecodeGif: () => shaped([null, null, null, 3]),
  DecodeImage: (node) =>
    shaped(node.flag('expand_animations') ? undefined : [null, null, wanted(node, 'channels')]),
  DecodeWav: (node) => [
    shaped([wanted(node, 'desired_samples'), wanted(node, 'desired_channels')]),
    SCALAR,
  ],
  AudioSpectrogram: spectrogram,
  Mfcc: (node) => shaped(node.ranked(0, 3).with(2, node.positive('dct_coefficient_count'))),
  ExtractImagePatches: patches,
  'NonMaxSuppression NonMaxSuppressionV2 NonMaxSuppressionV3': suppression,
  'NonMaxSuppressionV4 NonMaxSuppressionV5': suppression,
  CombinedNonMaxSuppression: combinedSuppression,
} satisfies Record<string, Rule>;
