import type { TypedName } from '../../contract/outputs-api';
import { formatType, type ValueType } from '../../model/value-type';

export function typedName(name: string, type: ValueType | undefined): TypedName {
  const tensor = type?.kind === 'tensor' ? type : undefined;
  return {
    name,
    dtype: tensor?.elementType ?? null,
    shape: tensor?.shape ?? null,
    type: formatType(type),
  };
}
