import { axisOf, range, rankOf, refuse, repeat, typeOf, type Wire } from '../nodes';
import type { Step } from '../step';
import { reduceOver } from './reduction';
import { hasChannelsLast, perChannel, withChannelsFirst } from './windows';

const EPSILON = 1e-5;

/** At inference the running statistics come out as they went in. */
export function batchNorm(step: Step): Wire[] {
  const isInference = step.flag('is_test', true);
  const [keepsTraining, isFrozen] = [
    step.flag('trainable_statistics'),
    step.flag('use_global_stats'),
  ];
  if (!isFrozen && (keepsTraining || !isInference)) {
    refuse('it uses the statistics of the batch, as in training');
  }
  const statistics = [step.input('Mean'), step.input('Variance')];
  const y = withChannelsFirst(step, step.input(), (x) => {
    const inputs = [x, ...scaleAndBias(step, x), ...statistics];
    return step.add('BatchNormalization', inputs, { epsilon: epsilonOf(step) });
  });
  return [y, ...statistics];
}

export function instanceNorm(step: Step): Wire {
  const x = step.input();
  return step.add('InstanceNormalization', [x, ...scaleAndBias(step, x)], {
    epsilon: epsilonOf(step),
  });
}

export function groupNorm(step: Step): Wire {
  const groups = step.number('groups');
  return withChannelsFirst(step, step.input(), (x) => {
    const neutral = [1, 0].map((value) => step.constant(repeat(value, groups), typeOf(x)));
    const grouped = step.reshape(x, [0, groups, -1]);
    const normal = step.add('InstanceNormalization', [grouped, ...neutral], {
      epsilon: epsilonOf(step),
    });
    const y = step.add('Reshape', [normal, step.sizes(x)]);
    return affine(step, y, (vector) => perChannel(step, vector, rankOf(x)));
  });
}

export function layerNorm(step: Step): Wire {
  const x = step.input();
  const [axis, rank] = [axisOf(x, step.number('begin_norm_axis', 1)), rankOf(x)];
  // Paddle stores the scale and the bias flat.
  const shaped = (vector: Wire): Wire =>
    axis === rank - 1 ? vector : step.add('Reshape', [vector, step.sizes(x, [axis, rank])]);
  const [scale, bias] = [step.optional('Scale'), step.optional('Bias')];
  if (step.opset >= 17 && scale) {
    const inputs = [x, shaped(scale), bias && shaped(bias)];
    return step.add('LayerNormalization', inputs, { axis, epsilon: epsilonOf(step) });
  }
  const mean = (wire: Wire): Wire => reduceOver(step, 'ReduceMean', wire, range(axis, rank), true);
  const centred = step.add('Sub', [x, mean(x)]);
  const variance = mean(step.add('Mul', [centred, centred]));
  const deviation = step.add('Sqrt', [step.add('Add', [variance, epsilonOf(step).float])]);
  return affine(step, step.add('Div', [centred, deviation]), shaped);
}

export function affineChannel(step: Step): Wire {
  const [x, isChannelLast] = [step.input(), hasChannelsLast(step)];
  return affine(step, x, (vector) =>
    isChannelLast ? vector : perChannel(step, vector, rankOf(x)),
  );
}

/** ONNX divides alpha by the size of the window, and Paddle does not. */
export function localResponseNorm(step: Step): Wire {
  const size = step.number('n', 5);
  if (size % 2 === 0) refuse('its window has no middle');
  const settings = {
    size,
    alpha: { float: step.number('alpha', 1e-4) * size },
    beta: { float: step.number('beta', 0.75) },
    bias: { float: step.number('k', 2) },
  };
  return withChannelsFirst(step, step.input(), (x) => step.add('LRN', [x], settings));
}

function affine(step: Step, x: Wire, shaped: (vector: Wire) => Wire): Wire {
  const [scale, bias] = [step.optional('Scale'), step.optional('Bias')];
  const scaled = scale ? step.add('Mul', [x, shaped(scale)]) : x;
  return bias ? step.add('Add', [scaled, shaped(bias)]) : scaled;
}

/** ONNX needs both, and Paddle neither. */
function scaleAndBias(step: Step, x: Wire): Wire[] {
  const filled = (value: number): Wire =>
    step.add('Expand', [step.constant(value, typeOf(x)), step.sizes(x, [1, 2])]);
  return [step.optional('Scale') ?? filled(1), step.optional('Bias') ?? filled(0)];
}

function epsilonOf(step: Step): { float: number } {
  return { float: step.number('epsilon', EPSILON) };
}
