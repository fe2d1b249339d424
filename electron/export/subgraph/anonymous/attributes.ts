// Which attributes give an operation its structure, and what stands in for all others.
import Long from 'long';
import { AttributeType, type AttributeProto } from '../../../formats/onnx/messages';
import type { Attribute, AttributeValue } from '../../../model/attribute';
import type { Operator } from '../../../model/operator';
import type { Draft } from '../../onnx/write';
import { wordsOf } from './operands';

/** The attributes that describe structure and are kept, by their type in the schema. */
const STRUCTURAL: Partial<Record<string, ReadonlySet<string>>> = {
  ints: wordsOf(`
    axes border dilations directions ends extra_shape image_size inputdimensions kernel_shape
    ngram_counts output_padding output_shape paddings pads perm pooled_shape qkv_hidden_sizes scale
    scales scan_input_axes scan_input_directions scan_output_axes scan_output_directions shape split
    starts strides vectors_per_class`),
  float: wordsOf('height_scale width_scale'),
  floats: wordsOf('scales'),
  string: wordsOf(`
    activation activation_type aggregate_function approximate auto_pad case_change_action cast_to
    coordinate_transformation_mode direction equation k_quant_type keep_aspect_ratio_policy
    kernel_type map_form metric mode nearest_mode norm padding_mode pixel_format post_transform
    reduction round_mode to update_rule v_quant_type`),
  strings: wordsOf('activations'),
};

/** In the schemas, all other single integers are sizes, axes, flags or codes. */
const INTEGER_DATA = /_int64$|^(seed|value_int|background_class)$/;

/** Lists whose items must all differ. */
const KEYS = /^(keys|cats|classlabels|pool)_|_vocabulary$/;

export function isStructural(name: string, type: string): boolean {
  return type === 'int' ? !INTEGER_DATA.test(name) : (STRUCTURAL[type]?.has(name) ?? false);
}

export function areKeys(name: string): boolean {
  return KEYS.test(name);
}

/** A made-up value for an attribute of numbers or text. Only the length of a list remains. */
export function madeUpValue(
  operator: Operator,
  { name, value }: Attribute,
  type: string,
): AttributeValue {
  if (!Array.isArray(value)) {
    const usual = operator.defaults.find((each) => each.name === name)?.value;
    return usual ?? (type === 'string' ? '0' : type === 'float' ? 0.5 : 0);
  }
  if (type === 'strings') return value.map((_, position) => String(position));
  if (areKeys(name)) return [...value.keys()];
  // The highest of these is the size of the result.
  const number =
    name === 'ngram_indexes' ? value.reduce<number>((a, b) => Math.max(a, Number(b)), 0) : 0;
  return value.map(() => (type === 'floats' ? 1 : number));
}

/** `type` is as schemas spell it. */
export function attributeTypeCode(type: string): AttributeProto['type'] {
  return AttributeType[type.toUpperCase() as keyof typeof AttributeType];
}

/** The field that holds an attribute of numbers or text. */
export function valueField(value: AttributeValue, type: string): Draft<AttributeProto> {
  const items = Array.isArray(value) ? value : [value];
  if (type.startsWith('string')) {
    const strings = items.map((item) => Buffer.from(typeof item === 'string' ? item : ''));
    return type === 'string' ? { s: strings[0] } : { strings };
  }
  if (type.startsWith('float')) {
    return type === 'float' ? { f: Number(value) } : { floats: items.map(Number) };
  }
  const ints = items.map((item) =>
    typeof item === 'bigint' ? Long.fromBigInt(item) : Number(item),
  );
  return type === 'int' ? { i: ints[0] } : { ints };
}
