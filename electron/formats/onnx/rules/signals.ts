import { add, multiply, subtract } from '../../../model/sizes/arithmetic';
import { floorDivide } from '../../../model/sizes/division';
import type { Size } from '../../../model/sizes/expression';
import { tensor, type TensorFact } from '../../../semantics/facts';
import type { Rules } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { axisOf, needRank, reshaping } from '../../../semantics/shapes/axes';
import { opsetOf } from '../opset';

/** The frequencies of a real signal that are not mirror images of others. */
function oneSided(length: Size): Size {
  return add(floorDivide(length, 2), 1);
}

const dft = reshaping((shape, node) => {
  needRank(shape, 2);
  // The inverse of a one-sided spectrum is a real signal.
  const isToReal = node.flag('onesided') && node.flag('inverse');
  const result = shape.with(-1, isToReal ? 1 : 2);
  const given = node.has(2) ? node.scalar(2) : node.int('axis', opsetOf(node) < 20 ? 1 : -2);
  if (typeof given !== 'number') {
    const keepsLength = !node.has(1) && !node.flag('onesided');
    return result.map((size, axis) => (keepsLength || axis === shape.length - 1 ? size : null));
  }
  const axis = axisOf(given, shape.length);
  const whole = isToReal ? multiply(subtract(shape[axis], 1), 2) : shape[axis];
  const length = node.has(1) ? node.scalar(1) : whole;
  return result.with(axis, node.flag('onesided') && !isToReal ? oneSided(length) : length);
});

function stft(node: Node): TensorFact {
  const [batch = null, length = null] = node.shape(0) ?? [];
  const window = node.has(2) ? node.ranked(2, 1)[0] : null;
  const frame = (node.has(3) ? node.scalar(3) : null) ?? window;
  const frames = add(floorDivide(subtract(length, frame), node.scalar(1)), 1);
  return tensor(node.type(0), [
    batch,
    frames,
    node.flag('onesided', true) ? oneSided(frame) : frame,
    2,
  ]);
}

export const STANDARD: Rules = {
  'BlackmanWindow HammingWindow HannWindow': (node) =>
    tensor(node.elementType('output_datatype'), [node.scalar(0)]),
  DFT: dft,
  MelWeightMatrix: (node) =>
    tensor(node.elementType('output_datatype'), [oneSided(node.scalar(1)), node.scalar(0)]),
  STFT: stft,
};
