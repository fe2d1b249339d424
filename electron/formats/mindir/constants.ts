import type { Attribute, AttributeValue } from '../../model/attribute';
import type { ModelBuilder } from '../../model/builder';
import type { ElementType } from '../../model/element-type';
import type { MutableValue } from '../../model/rows';
import { listedTensor } from '../../model/tensor/listed';
import type { Tensor } from '../../model/tensor/tensor';
import { AttributeType, type AttributeProto } from './messages';
import { MONAD, NOTHING, elementTypeOf, readType } from './types';

type Scalar = number | bigint | boolean | string;

/** Gives the result of a `Constant` its data: a tensor, or a number, a text or a list of them. */
export function setConstant(
  builder: ModelBuilder,
  result: MutableValue,
  proto: AttributeProto,
  { value }: Attribute,
): void {
  const type = proto.refAttrName === 'none' ? NOTHING : readType(proto);
  const tensor = type === MONAD || type === NOTHING ? undefined : tensorOf(result, proto, value);
  if (tensor) builder.setTensor(result, tensor);
  else result.type = type;
}

function tensorOf(
  { name }: MutableValue,
  proto: AttributeProto,
  value: AttributeValue,
): Tensor | undefined {
  if (!isScalar(value) && !Array.isArray(value)) {
    return value.kind === 'tensor' ? value.tensor : undefined;
  }
  const rows = Array.isArray(value) ? value : [value];
  const width = Array.isArray(rows[0]) ? rows[0].length : undefined;
  const isEven = rows.every((row) => (Array.isArray(row) ? row.length : undefined) === width);
  const items = rows.flat();
  if (!isEven || !items.every(isScalar)) return undefined;

  const elementType = elementTypeFor(proto, items);
  const axes = width === undefined ? [rows.length] : [rows.length, width];
  const shape = Array.isArray(value) ? axes : [];
  return (
    elementType && listedTensor({ name, elementType, shape, storage: 'in the model file' }, items)
  );
}

function isScalar(value: AttributeValue): value is Scalar {
  return typeof value !== 'object';
}

/** Undefined for a list of mixed types. An empty one is taken as a list of axes or sizes. */
function elementTypeFor(proto: AttributeProto, items: readonly Scalar[]): ElementType | undefined {
  if (items.length === 0) return 'int64';
  const codes = new Set(leafTypes(proto));
  if (codes.size > 1) return undefined;
  const texts = items.filter((item) => typeof item === 'string');
  if (texts.length > 0) return texts.length === items.length ? 'string' : undefined;
  const [code] = codes;
  return code <= AttributeType.BFLOAT16 ? elementTypeOf(code) : undefined;
}

function leafTypes({ type, values }: AttributeProto): number[] {
  return values?.length ? values.flatMap(leafTypes) : [type ?? AttributeType.UNDEFINED];
}
