import families from '#resources/operators/caffe.json';
import type { Attribute } from '../../model/attribute';
import { cached, memoized } from '../../model/memoize';
import type { Operator } from '../../model/operator';
import { byOperator } from '../../semantics/mapping';
import type { MappedOperator } from '../../semantics/node';
import { OperatorTable } from '../operator-table';
import { attributeOf } from './fields';
import { mappingOf } from './mapping';
import { SCHEMA, SETTINGS_MESSAGES } from './messages';

const TABLE = new OperatorTable(families, { mappingOf });

/** The part of a name that all generations share: `INNER_PRODUCT`, `inner_product_param`. */
export function gistOf(name: string): string {
  return name.replaceAll('_', '').toLowerCase();
}

const TYPES = new Map([
  ...Object.values(families)
    .flatMap(Object.keys)
    .map((type) => [gistOf(type), type] as const),
  ['conv', 'Convolution'],
  ['pool', 'Pooling'],
  ['images', 'ImageData'],
  ['softmaxloss', 'SoftmaxWithLoss'],
]);

/** The types whose settings are not named after them. */
const BORROWED_SETTINGS = byOperator({
  'Deconvolution DepthwiseConvolution ConvolutionDepthwise Im2col': 'Convolution',
  'LSTM RNN': 'Recurrent',
  SoftmaxWithLoss: 'Softmax',
});

/** Defaults that another field overrules, or that only choose among kernels. */
const UNTELLING = /^(engine|pad_[hw]|concat_dim|slice_dim|force_nd_im2col|stable_prod_grad)$/;

export const PHASE_OPERATOR = TABLE.get('Phase');

/** The type as today's Caffe spells it. */
export function typeOf(spelling: string): string {
  return TYPES.get(gistOf(spelling)) ?? spelling;
}

export function isKnownType(spelling: string): boolean {
  return TYPES.has(gistOf(spelling));
}

/** `Convolution` for a type that is set by a `convolution_param`. */
export function settingsNameOf(spelling: string): string {
  const type = typeOf(spelling);
  return BORROWED_SETTINGS.get(type) ?? type;
}

/** An operator keeps the file's spelling. */
export const operatorOf = cached((spelling: string): Operator => {
  const described = TABLE.get(typeOf(spelling));
  // A fork's layer of this name is not the one that the reader implies.
  const trait = described === PHASE_OPERATOR ? undefined : described.trait;
  return { ...described, name: spelling, trait, defaults: defaultsOf(spelling) };
});

/** The oldest layers have other names for their settings, to which no defaults are shown. */
export const oldestOperatorOf = cached((spelling: string): Operator => {
  const { caption, ...operator } = operatorOf(spelling);
  return { ...operator, defaults: [], caption: caption === 'kernel_size' ? 'kernelsize' : caption };
});

/** The operator of a layer that a fork has altered, so that its results' shapes are unknown. */
export const withoutShapeRule = memoized((operator: Operator): MappedOperator => ({
  ...operator,
  mapping: { ...mappingOf(typeOf(operator.name)), rule: () => [] },
}));

function defaultsOf(spelling: string): Attribute[] {
  const message = `${settingsNameOf(spelling)}Parameter`;
  if (!SETTINGS_MESSAGES.includes(message)) return [];
  return SCHEMA.type(`caffe.${message}`)
    .fieldsArray.filter((field) => field.options?.default !== undefined)
    .map((field) => attributeOf(field, [field.typeDefault]))
    .filter(({ name }) => !UNTELLING.test(name));
}
