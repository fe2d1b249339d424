import { asArray, asObject, asString } from '../../../io/json';
import type { ElementType } from '../../../model/element-type';
import type { Dimension, TensorType, ValueType } from '../../../model/value-type';
import { exactInteger, withoutDialect } from './parse';

const ELEMENT_TYPES = new Map<string, ElementType>([
  ['t_bool', 'bool'],
  ['t_i8', 'int8'],
  ['t_ui8', 'uint8'],
  ['t_i16', 'int16'],
  ['t_i32', 'int32'],
  ['t_i64', 'int64'],
  ['t_index', 'int64'],
  ['t_f16', 'float16'],
  ['t_bf16', 'bfloat16'],
  ['t_f32', 'float32'],
  ['t_f64', 'float64'],
  ['t_c64', 'complex64'],
  ['t_c128', 'complex128'],
  ['t_f8e4m3fn', 'float8_e4m3fn'],
  ['t_f8e5m2', 'float8_e5m2'],
]);

/** Reads the `TT` of a result or of a block's argument. */
export function readType(json: unknown): ValueType | undefined {
  const kind = kindOf(json);
  const parts = asArray(asObject(json).D);
  switch (kind) {
    case '':
    case 'NULL':
      return undefined;
    case 't_dtensor':
      return tensorType(parts);
    case 't_selected_rows':
    case 't_sparse_coo_tensor':
    case 't_sparse_csr_tensor':
      return { ...tensorType(parts), isSparse: true };
    case 't_dtensor_array':
      return { kind: 'sequence', element: { ...tensorType(parts), shape: undefined } };
    case 't_vec':
      return { kind: 'sequence', element: commonType(parts) };
    default:
      return { kind: 'other', description: kind.replace(/^t_/, '') };
  }
}

function kindOf(json: unknown): string {
  return withoutDialect(asString(asObject(json)['#']));
}

function tensorType([element, dims]: unknown[]): TensorType {
  const shape = Array.isArray(dims) ? dims.map(dimension) : undefined;
  return { kind: 'tensor', elementType: ELEMENT_TYPES.get(kindOf(element)), shape };
}

function dimension(json: unknown): Dimension {
  const size = exactInteger(json);
  return size === undefined || size < 0 ? null : size;
}

/** The type that all the members of a list have in common. */
function commonType(members: unknown[]): ValueType | undefined {
  if (members.length === 0 || members.some((each) => kindOf(each) !== 't_dtensor'))
    return undefined;
  const [first, ...others] = members.map((each) => tensorType(asArray(asObject(each).D)));
  if (others.some(({ elementType }) => elementType !== first.elementType)) return undefined;
  if (others.some(({ shape }) => shape?.length !== first.shape?.length)) {
    return { ...first, shape: undefined };
  }
  const isShared = (size: Dimension, axis: number): boolean =>
    others.every(({ shape }) => shape?.[axis] === size);
  return {
    ...first,
    shape: first.shape?.map((size, axis) => (isShared(size, axis) ? size : null)),
  };
}
