import { showShape } from '../../errors';
import { tensor, type TensorFact } from '../../facts';
import type { Node } from '../../node';
import { each } from '../../operators';
import { agreed, axisOf, broadcast, likeInput } from '../axes';
import { imagesOf } from '../windows';

/** The scale has one entry a channel, and so may tell their number. */
function perChannel(node: Node): TensorFact {
  const scale = node.has('scale') ? node.shape('scale') : undefined;
  const images = (node.shape('x')?.length ?? 0) < 2 ? undefined : imagesOf(node);
  if (!images || scale?.length !== 1) return likeInput(node);
  const subject = (): string => `the channels of ${showShape(images.shape)} do not fit the scale`;
  const channels = agreed(images.channels, scale[0], subject);
  return tensor(node.type('x'), images.resized(channels, images.spatial));
}

/** The scale must fit the last axis, and so may tell its size. */
function overLastAxes(node: Node): TensorFact {
  const shape = node.shape('x');
  if (node.has('residual')) broadcast(shape, node.shape('residual'));
  const scale = node.has('scale') ? node.shape('scale') : undefined;
  const isLastOnly = node.int('axis', -1) === -1 && scale?.length === 1 && shape?.length;
  return tensor(node.type('x'), isLastOnly ? broadcast(shape, scale) : shape);
}

function alongAxis(node: Node): TensorFact {
  const shape = node.shape('x');
  if (shape?.length && node.has('axis')) axisOf(node.int('axis'), shape.length);
  return likeInput(node);
}

export const NORMALIZATION = {
  ...each(['batchNorm', 'instanceNorm'], perChannel),
  groupNorm: likeInput,
  ...each(['layerNorm', 'rmsNorm'], overLastAxes),
  ...each(['softmax', 'logSoftmax'], alongAxis),
};
