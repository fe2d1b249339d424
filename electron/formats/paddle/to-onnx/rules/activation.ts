import type { Wire } from '../nodes';
import { refuse } from '../row';
import { rankOf, type Step } from '../step';
import { hasChannelsLast, perChannel } from './windows';

export function relu6(step: Step): Wire {
  return step.add('Clip', [step.input(), 0, step.number('threshold', 6)]);
}

export function prelu(step: Step): Wire {
  const [x, slope] = [step.input(), step.input('Alpha')];
  const mode = step.text('mode', 'all');
  if (mode === 'element') return step.add('PRelu', [x, slope]);
  const isLast = mode === 'all' || hasChannelsLast(step) || rankOf(x) <= 2;
  return step.add('PRelu', [
    x,
    isLast ? step.reshape(slope, [-1]) : perChannel(step, slope, rankOf(x)),
  ]);
}

export function hardSwish(step: Step): Wire {
  const x = step.input();
  const [offset, threshold, scale] = [
    step.number('offset', 3),
    step.number('threshold', 6),
    step.number('scale', 6),
  ];
  if (step.opset >= 14 && offset === 3 && threshold === 6 && scale === 6)
    return step.add('HardSwish', [x]);
  const gate = step.add('Clip', [step.add('Add', [x, offset]), 0, threshold]);
  return step.add('Div', [step.add('Mul', [x, gate]), scale]);
}

export function swish(step: Step): Wire {
  const [x, beta] = [step.input(), step.number('beta', 1)];
  return step.add('Mul', [x, step.add('Sigmoid', [beta === 1 ? x : step.add('Mul', [x, beta])])]);
}

export function gelu(step: Step): Wire {
  const [x, usesTanh] = [step.input(), step.flag('approximate')];
  if (step.opset >= 20) return step.add('Gelu', [x], { approximate: usesTanh ? 'tanh' : 'none' });
  let curve;
  if (usesTanh) {
    const inner = step.add('Add', [x, step.add('Mul', [step.add('Pow', [x, 3]), 0.044715])]);
    curve = step.add('Tanh', [step.add('Mul', [inner, Math.sqrt(2 / Math.PI)])]);
  } else {
    curve = step.add('Erf', [step.add('Div', [x, Math.SQRT2])]);
  }
  return step.add('Mul', [step.add('Mul', [x, step.add('Add', [curve, 1])]), 0.5]);
}

export function dropout(step: Step): Wire {
  const [x, probability] = [step.input(), step.number('dropout_prob', 0.5)];
  if (!step.flag('is_test', true) && probability > 0) refuse('it drops at random, as in training');
  step.optional('Seed');
  const isScaled = step.text('dropout_implementation', 'downgrade_in_infer') !== 'upscale_in_train';
  return isScaled ? step.add('Mul', [x, 1 - probability]) : x;
}
