// The text attributes that choose among a few words. Schemas list those only in their prose.
import { attributeValue, type Attribute } from '../../../model/attribute';
import type { Operation } from '../../../model/model';
import type { Violation } from '../../../model/validation';
import { byOperator } from '../../../semantics/mapping';
import { STANDARD_DOMAIN, type OnnxOperator } from '../opset';

/** For each attribute, the words that ONNX Runtime takes, with spaces between them. */
type Words = Readonly<Record<string, string>>;

const RECURRENT: Words = {
  direction: 'forward reverse bidirectional',
  activations:
    'Relu Tanh Sigmoid Affine LeakyRelu ThresholdedRelu ScaledTanh HardSigmoid Elu Softsign Softplus',
};

const WORDS = byOperator<Words>({
  'Conv ConvInteger ConvTranspose QLinearConv AveragePool LpPool MaxPool': {
    auto_pad: 'NOTSET VALID SAME_UPPER SAME_LOWER',
  },
  'Resize Upsample': {
    mode: 'nearest linear cubic',
    nearest_mode: 'round_prefer_floor round_prefer_ceil floor ceil',
    keep_aspect_ratio_policy: 'stretch not_larger not_smaller',
    coordinate_transformation_mode:
      'half_pixel half_pixel_symmetric pytorch_half_pixel align_corners asymmetric tf_crop_and_resize tf_half_pixel_for_nn',
  },
  GridSample: { mode: 'linear nearest cubic', padding_mode: 'zeros border reflection' },
  Pad: { mode: 'constant reflect edge wrap' },
  DepthToSpace: { mode: 'DCR CRD' },
  RoiAlign: { mode: 'avg max' },
  BitShift: { direction: 'LEFT RIGHT' },
  Gelu: { approximate: 'none tanh' },
  'RNN GRU LSTM': RECURRENT,
});
const GRID_SAMPLE_BEFORE_20 = { ...WORDS.get('GridSample'), mode: 'bilinear nearest bicubic' };

const IN_ANY_CASE = /^((GRU|LSTM) activations|RoiAlign mode)$/;
const MAY_BE_EMPTY = ['auto_pad', 'nearest_mode'];

export function* enumViolations(
  place: Operation,
  { domain, name: type, opset }: OnnxOperator,
  attributes: readonly Attribute[],
): Generator<Violation> {
  const words = type === 'GridSample' && opset < 20 ? GRID_SAMPLE_BEFORE_20 : WORDS.get(type);
  // ONNX Runtime runs no opset before 7, and those had other words.
  if (!words || domain !== STANDARD_DOMAIN || opset < 7) return;
  for (const [name, list] of Object.entries(words)) {
    const fold = (text: string): string =>
      IN_ANY_CASE.test(`${type} ${name}`) ? text.toLowerCase() : text;
    for (const word of [attributeValue(attributes, name)].flat()) {
      if (typeof word !== 'string' || fold(list).split(' ').includes(fold(word))) continue;
      if (word === '' && MAY_BE_EMPTY.includes(name)) continue;
      const message = `${type} has “${word}” as “${name}”, which is none of ${list.replaceAll(' ', ', ')}`;
      const isUnused =
        name === 'nearest_mode' && (attributeValue(attributes, 'mode') ?? 'nearest') !== 'nearest';
      yield { kind: 'attribute', place, message, isTolerated: isUnused };
    }
  }
}
