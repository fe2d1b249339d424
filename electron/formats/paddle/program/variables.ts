import { exactInteger } from '../../../io/protobuf/numbers';
import { memoized } from '../../../model/memoize';
import { binding, propertyGroup } from '../../../model/properties';
import type { MutableValue } from '../../../model/rows';
import type { TensorType, ValueType } from '../../../model/value-type';
import { elementTypeOf } from '../element-types';
import { VariableKind, type TensorDesc, type VarDesc, type VarType } from './messages';

export function isWeight({ persistable, type }: VarDesc): boolean {
  return Boolean(persistable) && type?.type === VariableKind.DENSE_TENSOR;
}

export function isArray(variable: VarDesc | undefined): boolean {
  return variable?.type?.type === VariableKind.DENSE_TENSOR_ARRAY;
}

/** Gives a value what the declaration of its variable says. */
export function describe(value: MutableValue, variable: VarDesc | undefined): MutableValue {
  if (!variable?.type) return value;
  value.type = typeOf(variable.type);
  const dense = variable.type.denseTensor ?? variable.type.lodTensor;
  const levels = dense?.legacyLodLevel ?? dense?.lodLevel;
  if (levels)
    value.properties = binding(propertyGroup('Variable', [['Sequence (LoD) levels', levels]]));
  return value;
}

const typeOf = memoized(readType);

function readType(type: VarType): ValueType | undefined {
  if (type.type == null) return undefined;
  switch (type.type) {
    case VariableKind.DENSE_TENSOR:
      return tensorType((type.denseTensor ?? type.lodTensor)?.tensor);
    case VariableKind.DENSE_TENSOR_ARRAY:
      return { kind: 'sequence', element: tensorType(type.tensorArray?.tensor) };
    case VariableKind.SELECTED_ROWS:
    case VariableKind.SPARSE_COO:
    case VariableKind.SPARSE_CSR: {
      const dense = tensorType(type.selectedRows ?? type.sparseCoo ?? type.sparseCsr);
      return dense && { ...dense, isSparse: true };
    }
    default: {
      const name: string | undefined = VariableKind[type.type];
      if (name === undefined) return undefined;
      return { kind: 'other', description: name.toLowerCase().replaceAll('_', ' ') };
    }
  }
}

function tensorType(tensor: TensorDesc | null | undefined): TensorType | undefined {
  if (!tensor) return undefined;
  const shape = (tensor.dims ?? []).map((size) => (size.isNegative() ? null : exactInteger(size)));
  return { kind: 'tensor', elementType: elementTypeOf(tensor.dataType), shape };
}
