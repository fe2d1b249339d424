// The element types of results, for a file that does not state them. PyTorch promotes operands.
import { greatest } from 'd3';
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import { unlessUnknown } from '../../semantics/errors';
import { byOperator } from '../../semantics/mapping';
import type { Node } from '../../semantics/node';

type Type = ElementType | undefined;
type TypeRule = (native: Node, usual: Type) => Type;

const CATEGORIES = { bool: 0, uint: 1, int: 1, float: 2, complex: 3, string: 4 };
const categoryOf = (type: ElementType): number => CATEGORIES[ELEMENT_TYPES[type].family];

export const isWhole = (type: Type): boolean => !!type && categoryOf(type) < CATEGORIES.float;
const asFloat = (type: Type): Type => (isWhole(type) ? 'float32' : type);

/** Among operands of one category, a tensor with axes decides before one without, and that before a number. */
interface Operand {
  readonly type: Type;
  readonly priority: number;
}

function operandsOf(node: Node, names: readonly string[]): Operand[] {
  return names
    .flatMap((name) => node.find(name))
    .map((argument) => {
      if (typeof argument !== 'number') {
        const { value } = argument;
        const isInteger = typeof value === 'bigint' || Number.isInteger(value);
        return {
          type: typeof value === 'boolean' ? 'bool' : isInteger ? 'int64' : 'float32',
          priority: 0,
        };
      }
      const { elementType, shape } = node.tensor(argument);
      if (shape?.length !== 0) return { type: elementType, priority: 2 };
      // Tracing stores a number as a float64 tensor without axes.
      const isNumber = elementType === 'float64' && node.stored(argument) !== undefined;
      return isNumber ? { type: 'float32', priority: 0 } : { type: elementType, priority: 1 };
    });
}

function promoted(node: Node, ...names: string[]): Type {
  const operands = operandsOf(node, names);
  const rankOf = ({ type, priority }: Operand): number =>
    type ? 4 * categoryOf(type) + priority : Infinity;
  const highest = Math.max(...new Set(operands.map(rankOf)));
  const types = new Set(
    operands.filter((each) => rankOf(each) === highest).map(({ type }) => type),
  );
  const widest = greatest(types, (type) => (type ? ELEMENT_TYPES[type].bits : 0));
  if (widest && types.has('float16') && types.has('bfloat16') && ELEMENT_TYPES[widest].bits === 16)
    return 'float32';
  return widest && types.has('int8') && types.has('uint8') && ELEMENT_TYPES[widest].bits === 8
    ? 'int16'
    : widest;
}

const ofPair: TypeRule = (node) => promoted(node, 'self', 'other', 'exponent');
const ofSelf: TypeRule = (node) => node.type(0);

const RULES = byOperator<TypeRule>({
  'add sub rsub mul pow where maximum minimum remainder fmod floor_divide': ofPair,
  'bitwise_and bitwise_or bitwise_xor __and__ __or__ __xor__': ofPair,
  'div true_divide': (node) =>
    node.has('rounding_mode') ? ofPair(node, undefined) : asFloat(ofPair(node, undefined)),
  'cat concat concatenate stack': (node) => promoted(node, 'tensors'),
  'sqrt rsqrt reciprocal exp expm1 log log2 log10 log1p sin cos tan tanh sigmoid erf': (_, usual) =>
    asFloat(usual),
  'sum prod cumsum cumprod': (_, usual) => (isWhole(usual) ? 'int64' : usual),
  'size sym_size argsort bucketize one_hot': () => 'int64',
  'isnan isinf isfinite any all logical_not': () => 'bool',
  'zeros ones empty rand randn eye linspace scalar_tensor dequantize': () => 'float32',
  'zeros_like ones_like full_like empty_like rand_like randn_like fill zero': ofSelf,
  'new_zeros new_ones new_full new_empty masked_fill masked_select': (node) => node.type('self'),
  'to _to_copy type_as': (node) => node.type(node.has('other') ? 'other' : 'self'),
  full: (node) => promoted(node, 'fill_value'),
  arange: (node) => promoted(node, 'start', 'end', 'step'),
  'polar view_as_complex': (node) => (node.type(0) === 'float32' ? 'complex64' : undefined),
  view_as_real: (node) => (node.type(0) === 'complex64' ? 'float32' : undefined),
});

/** `name` is that of the operator's row. `usual` is the type that its shared operator gives. */
export function resultTypeOf(name: string, native: Node, usual: Type, position: number): Type {
  if (position > 0) return name === 'max' || name === 'min' ? 'int64' : usual;
  return unlessUnknown(() => {
    // A quantized LSTM's `dtype` is that of its weights.
    if (native.has('dtype') && name !== 'quantized_lstm') return native.elementType('dtype');
    const isInPlace = /[^_]_$/.test(native.operation.operator.name);
    const rule = isInPlace ? ofSelf : RULES.get(name);
    return rule ? rule(native, usual) : usual;
  });
}
