import type { Settings, Wire } from '../nodes';
import { refuse } from '../row';
import { rankOf, type Step } from '../step';
import { ifAny, padsOf, withChannelsFirst } from './windows';

export function convolution(step: Step): Wire {
  const pads = padsOf(step, rankOf(step.input('Filter')) - 2);
  // With SAME, Paddle ignores the dilations.
  const result = convolve(
    step,
    'Conv',
    pads ? { pads } : { auto_pad: 'SAME_UPPER', dilations: undefined },
  );
  const activation = step.text('fuse_activation', '');
  if (activation === 'relu') return step.add('Relu', [result]);
  return activation ? refuse(`its fused ${activation} has no counterpart`) : result;
}

export function transposedConvolution(step: Step): Wire {
  const pads =
    padsOf(step, rankOf(step.input('Filter')) - 2) ??
    refuse('its SAME padding is not that of ONNX');
  if (step.numbers('output_size').length > 0) refuse('it has an output_size');
  return convolve(step, 'ConvTranspose', {
    pads,
    output_padding: ifAny(step.numbers('output_padding')),
  });
}

function convolve(step: Step, operator: string, settings: Settings): Wire {
  const filter = step.input('Filter');
  const kernel = filter.shape?.slice(2);
  return withChannelsFirst(step, step.input('Input'), (x) =>
    step.add(operator, [x, filter, step.optional('Bias')], {
      kernel_shape: kernel?.every((size) => size !== null) ? kernel : undefined,
      strides: ifAny(step.numbers('strides')),
      dilations: ifAny(step.numbers('dilations')),
      group: Math.max(step.number('groups', 1), 1),
      ...settings,
    }),
  );
}
