import { rankOf, refuse, type Wire } from '../nodes';
import type { Step } from '../step';
import { hasChannelsLast, perChannel } from './windows';

export function relu6(step: Step): Wire {
  return step.add('Clip', [step.input(), 0, step.number('threshold', 6)]);
}

export function boundedRelu(step: Step): Wire {
  return step.add('Clip', [step.input(), step.number('t_min', 0), step.number('t_max', 24)]);
}

export function prelu(step: Step): Wire {
  const [x, slope] = [step.input(), step.input('Alpha')];
  const mode = step.choice('mode', ['all', 'channel', 'element']);
  const isChannelLast = hasChannelsLast(step);
  if (mode === 'element') return step.add('PRelu', [x, slope]);
  const linesUp = mode === 'all' || isChannelLast;
  const slopes = linesUp ? step.reshape(slope, [-1]) : perChannel(step, slope, rankOf(x));
  return step.add('PRelu', [x, slopes]);
}

export function hardSwish(step: Step): Wire {
  const x = step.input();
  const offset = step.number('offset', 3);
  const threshold = step.number('threshold', 6);
  const scale = step.number('scale', 6);
  const isUsual = offset === 3 && threshold === 6 && scale === 6;
  if (isUsual && step.opset >= 14) return step.add('HardSwish', [x]);
  const gate = step.add('Clip', [step.add('Add', [x, offset]), 0, threshold]);
  return step.add('Div', [step.add('Mul', [x, gate]), scale]);
}

/** Past a threshold, Paddle takes the curve to be straight. */
export function softplus(step: Step): Wire {
  const [x, beta] = [step.input(), step.number('beta', 1)];
  const scaled = beta === 1 ? x : step.add('Mul', [x, beta]);
  const curve = step.add('Softplus', [scaled]);
  const isStraight = step.add('Greater', [scaled, step.number('threshold', 20)]);
  return step.add('Where', [isStraight, x, beta === 1 ? curve : step.add('Div', [curve, beta])]);
}

export function mish(step: Step): Wire {
  return step.add('Mul', [step.input(), step.add('Tanh', [softplus(step)])]);
}

export function swish(step: Step): Wire {
  const [x, beta] = [step.input(), step.number('beta', 1)];
  const gate = step.add('Sigmoid', [beta === 1 ? x : step.add('Mul', [x, beta])]);
  return step.add('Mul', [x, gate]);
}

export function gelu(step: Step): Wire {
  const [x, usesTanh] = [step.input(), step.flag('approximate')];
  if (step.opset >= 20) return step.add('Gelu', [x], { approximate: usesTanh ? 'tanh' : 'none' });
  const curve = usesTanh ? tanhCurve(step, x) : step.add('Erf', [step.add('Div', [x, Math.SQRT2])]);
  const doubled = step.add('Mul', [x, step.add('Add', [curve, 1])]);
  return step.add('Mul', [doubled, 0.5]);
}

function tanhCurve(step: Step, x: Wire): Wire {
  const cubic = step.add('Mul', [step.add('Pow', [x, 3]), 0.044715]);
  const sum = step.add('Add', [x, cubic]);
  return step.add('Tanh', [step.add('Mul', [sum, Math.sqrt(2 / Math.PI)])]);
}

const DROPOUT_MODES = ['downgrade_in_infer', 'downscale_in_infer', 'upscale_in_train'] as const;

export function dropout(step: Step): Wire {
  const [x, probability] = [step.input(), step.number('dropout_prob', 0.5)];
  if (!step.flag('is_test', true) && probability > 0) refuse('it drops at random, as in training');
  const mode = step.choice('dropout_implementation', DROPOUT_MODES);
  return mode === 'upscale_in_train' ? x : step.add('Mul', [x, 1 - probability]);
}
