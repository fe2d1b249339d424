// The shape rule of each type of layer.
import { elementCount } from '../../../model/tensor/tensor';
import { byOperator } from '../../../semantics/mapping';
import type { Settings } from '../settings';
import { LAYOUT_RULES } from './layout';
import { ShapeError, axisIn, differ, shown, type Rule, type Rules, type Shape } from './rule';
import { WINDOW_RULES } from './windows';

// Layers without inputs. Their data is not in the file, so they tell only some of its sizes.

/** A batch of images, and one of labels. */
function batch(settings: Settings, channels: number, height = NaN, width = NaN): Shape[] {
  const samples = settings.number('batch_size');
  const crop = settings.number('crop_size', 0);
  return [[samples, channels, crop || height || NaN, crop || width || NaN], [samples]];
}

/** One mean stands for any number of channels. */
function storedChannels(settings: Settings): number {
  if (settings.get('force_color')) return 3;
  if (settings.get('force_gray')) return 1;
  const { length } = settings.numbers('mean_value');
  return length > 1 ? length : NaN;
}

const SOURCE_RULES: Rules = {
  Data: ({ settings }) => batch(settings, storedChannels(settings)),
  WindowData: ({ settings }) => batch(settings, 3),
  ImageData: ({ settings }) => {
    const channels = settings.get('is_color') === false ? 1 : 3;
    return batch(settings, channels, settings.number('new_height'), settings.number('new_width'));
  },
  MemoryData: ({ settings }) =>
    batch(
      settings,
      settings.number('channels'),
      settings.number('height'),
      settings.number('width'),
    ),
  DummyData: ({ settings, outputCount }) => {
    const stated = settings.get('shape');
    if (!Array.isArray(stated)) return [];
    const shapes = Array.isArray(stated[0]) ? stated : new Array(outputCount).fill(stated);
    return shapes.map((shape) => [shape].flat().map(Number));
  },
};

export const keepsShape: Rule = ({ inputs, outputCount }) =>
  new Array<Shape>(outputCount).fill(inputs[0]);

export const givesScalar: Rule = () => [[]];

const innerProduct: Rule = ({ settings, inputs: [input], weights }) => {
  const axis = axisIn(input, settings.number('axis', 1));
  const outputs = settings.number('num_output');
  const expected = weights.length > 0 ? elementCount(weights[0]) / outputs : NaN;
  if (differ(elementCount(input.slice(axis)), expected)) {
    throw new ShapeError(`its weight takes ${expected} numbers, and its input is ${shown(input)}`);
  }
  return [[...input.slice(0, axis), outputs]];
};

const argMax: Rule = ({ settings, inputs: [input] }) => {
  const count = settings.number('top_k', 1);
  if (settings.get('axis') === undefined) return [];
  return [input.with(axisIn(input, settings.number('axis')), count)];
};

const OTHER_RULES: Rules = {
  'ReLU ReLU6 PReLU Sigmoid TanH ELU BNLL Swish Clip Threshold Softmax Dropout': keepsShape,
  'BatchNorm Scale Bias LRN MVN Normalize Power Exp Log AbsVal Split ShuffleChannel': keepsShape,
  'Accuracy SoftmaxWithLoss SigmoidCrossEntropyLoss EuclideanLoss HingeLoss': givesScalar,
  'MultinomialLogisticLoss InfogainLoss ContrastiveLoss': givesScalar,
  InnerProduct: innerProduct,
  ArgMax: argMax,
  Embed: ({ settings, inputs: [input] }) => [[...input, settings.number('num_output')]],
  'LSTM RNN': ({ settings, inputs: [input] }) => [
    [...input.slice(0, 2), settings.number('num_output')],
  ],
  Reduction: ({ settings, inputs: [input] }) => [
    input.slice(0, axisIn(input, settings.number('axis', 0))),
  ],
};

export const RULES_WITH_INPUTS = byOperator({ ...WINDOW_RULES, ...LAYOUT_RULES, ...OTHER_RULES });
export const RULES_WITHOUT_INPUTS = byOperator(SOURCE_RULES);
