import { rankOf, refuse, type OnnxAttributes, type Wire } from '../nodes';
import type { Step } from '../step';
import { withChannelsFirst } from './windows';

export function resizeNearest(step: Step): Wire {
  step.choice('interp_method', ['nearest']);
  const isAligned = step.flag('align_corners', true);
  return resize(step, {
    mode: 'nearest',
    coordinate_transformation_mode: isAligned ? 'align_corners' : 'asymmetric',
    nearest_mode: isAligned ? 'round_prefer_ceil' : 'floor',
  });
}

export function resizeLinear(step: Step): Wire {
  step.choice('interp_method', ['bilinear']);
  // Like PyTorch, Paddle takes the first pixel, not the middle, for a result of size 1.
  const unaligned = step.number('align_mode', 1) === 0 ? 'pytorch_half_pixel' : 'asymmetric';
  const transformation = step.flag('align_corners', true) ? 'align_corners' : unaligned;
  return resize(step, { mode: 'linear', coordinate_transformation_mode: transformation });
}

/** The mode `nearest` is refused, since it rounds halves differently from ONNX. */
export function gridSample(step: Step): Wire {
  const x = step.input();
  if (rankOf(x) !== 4 && step.opset < 20) refuse('on volumes it needs opset 20 or later');
  const mode = step.choice('mode', ['bilinear']);
  return step.add('GridSample', [x, step.input('Grid')], {
    mode: step.opset >= 20 ? 'linear' : mode,
    padding_mode: step.choice('padding_mode', ['zeros', 'border', 'reflection']),
    align_corners: step.flag('align_corners', true),
  });
}

function resize(step: Step, settings: OnnxAttributes): Wire {
  if (rankOf(step.input()) !== 4) refuse('its input is not a batch of images');
  return withChannelsFirst(step, step.input(), (x) => {
    const target = targetOf(step, x);
    const scalesOrSizes = Array.isArray(target)
      ? [step.constant([1, 1, ...target], 'float32')]
      : [undefined, step.concat([step.sizes(x, [0, 2]), target])];
    return step.add('Resize', [x, undefined, ...scalesOrSizes], settings);
  });
}

/** The factors for height and width, or a wire with the two sizes. */
function targetOf(step: Step, x: Wire): number[] | Wire {
  const scales = step.numbers('scale').filter((each) => each > 0);
  const stated = [step.number('out_h', -1), step.number('out_w', -1)];
  // The first version finds its pixels by the ratio of the rounded sizes, not by the scale.
  const goesBySizes =
    step.flag('align_corners', true) ||
    (step.program.form === 'paddle' && !step.operation.operator.name.endsWith('_v2'));

  if (step.list('size').length > 0) {
    const heedsScale = scales.length > 0 && !goesBySizes && !step.optional('SizeTensor');
    return heedsScale ? refuse('it has both a size and a scale') : step.vector('size');
  }
  if (scales.length === 0) {
    return stated.every((size) => size > 0) ? step.constant(stated) : refuse('it lacks a size');
  }
  const factors = [scales[0], scales[1] ?? scales[0]];
  if (!goesBySizes || factors.every(Number.isInteger)) return factors;
  const sizes = step.cast(step.sizes(x, [2, 4]), 'float32');
  return step.cast(step.add('Mul', [sizes, step.constant(factors, 'float32')]), 'int64');
}
