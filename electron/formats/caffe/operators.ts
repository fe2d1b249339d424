import families from '#resources/operators/caffe.json';
import type { Attribute } from '../../model/attribute';
import type { Operator } from '../../model/operator';
import { OperatorTable } from '../operator-table';
import { attributeOf } from './fields';
import { SCHEMA, SETTINGS_MESSAGES } from './messages';

const TABLE = new OperatorTable(families);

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
const BORROWED_SETTINGS = new Map([
  ...['Deconvolution', 'DepthwiseConvolution', 'ConvolutionDepthwise', 'Im2col'].map(
    (type) => [type, 'Convolution'] as const,
  ),
  ['LSTM', 'Recurrent'],
  ['RNN', 'Recurrent'],
  ['SoftmaxWithLoss', 'Softmax'],
]);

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

/** The operators of one net, which keep the file's spelling. */
export class Operators {
  private readonly known = new Map<string, Operator>();

  /** The oldest layers have other names for their settings, to which no defaults are shown. */
  get(spelling: string, isOldest: boolean): Operator {
    let operator = this.known.get(spelling);
    if (!operator) {
      const described = TABLE.get(typeOf(spelling));
      operator = {
        ...described,
        name: spelling,
        // A fork's layer of this name is not the one that the reader implies.
        trait: described === PHASE_OPERATOR ? undefined : described.trait,
        defaults: isOldest ? [] : defaultsOf(spelling),
        caption: isOldest && described.caption === 'kernel_size' ? 'kernelsize' : described.caption,
      };
      this.known.set(spelling, operator);
    }
    return operator;
  }
}

function defaultsOf(spelling: string): Attribute[] {
  const message = `${settingsNameOf(spelling)}Parameter`;
  if (!SETTINGS_MESSAGES.includes(message)) return [];
  return SCHEMA.type(`caffe.${message}`)
    .fieldsArray.filter((field) => field.options?.default !== undefined)
    .map((field) => attributeOf(field, [field.typeDefault]))
    .filter(({ name }) => !UNTELLING.test(name));
}
