import type { Settings, Wire } from '../nodes';
import { refuse } from '../row';
import { rankOf, type Step } from '../step';
import { withChannelsFirst } from './windows';

export function resizeNearest(step: Step): Wire {
  const isAligned = step.flag('align_corners', true);
  return resize(step, {
    mode: 'nearest',
    coordinate_transformation_mode: isAligned ? 'align_corners' : 'asymmetric',
    nearest_mode: isAligned ? 'round_prefer_ceil' : 'floor',
  });
}

export function resizeLinear(step: Step): Wire {
  // Like PyTorch, Paddle takes the first pixel, not the middle, for a result of size 1.
  const unaligned = step.number('align_mode', 1) === 1 ? 'asymmetric' : 'pytorch_half_pixel';
  const transformation = step.flag('align_corners', true) ? 'align_corners' : unaligned;
  return resize(step, { mode: 'linear', coordinate_transformation_mode: transformation });
}

export function gridSample(step: Step): Wire {
  if (rankOf(step.input()) !== 4 && step.opset < 20)
    refuse('on volumes it needs opset 20 or later');
  const mode = step.text('mode', 'bilinear');
  if (mode !== 'bilinear') refuse('it rounds halves differently from ONNX');
  return step.add('GridSample', [step.input(), step.input('Grid')], {
    mode: step.opset >= 20 ? 'linear' : mode,
    padding_mode: step.text('padding_mode', 'zeros'),
    align_corners: step.flag('align_corners', true),
  });
}

function resize(step: Step, settings: Settings): Wire {
  if (rankOf(step.input()) !== 4) refuse('its input is not a batch of images');
  return withChannelsFirst(step, step.input(), (x) => {
    const toSizes = (sizes: Wire): Wire =>
      step.add(
        'Resize',
        [x, undefined, undefined, step.concat([step.sizes(x, [0, 2]), sizes])],
        settings,
      );
    const isSized = step.list('size').length > 0;
    if (isSized) {
      step.list('scale');
      return toSizes(step.vector('size'));
    }
    const scales = step.numbers('scale').filter((each) => each > 0);
    if (scales.length === 0)
      return toSizes(step.constant([step.number('out_h'), step.number('out_w')]));

    const factors = [scales[0], scales[1] ?? scales[0]];
    // The first version finds its pixels by the ratio of the rounded sizes, not by the scale.
    const isFirstVersion =
      step.translator.form === 'paddle' && !step.operation.operator.name.endsWith('_v2');
    if (factors.every(Number.isInteger) || !(isFirstVersion || step.flag('align_corners', true))) {
      return step.add(
        'Resize',
        [x, undefined, step.constant([1, 1, ...factors], 'float32')],
        settings,
      );
    }
    const sizes = step.cast(step.sizes(x, [2, 4]), 'float32');
    return toSizes(step.cast(step.add('Mul', [sizes, step.constant(factors, 'float32')]), 'int64'));
  });
}
