import { mappingsOf, type Dialect } from '../../semantics/mapping';
import type { Mapping } from '../../semantics/node';
import { ATEN, COMPOSITE_ROWS, PACKED_ROWS } from '../aten/dialect';
import { resultTypeOf } from '../aten/result-types';
import { elementTypeOf } from './element-types';

/** The value of an argument that is `None`. */
export const NONE_LITERAL = 'None';

const CONVENTIONS = {
  statesElementTypes: true,
  none: NONE_LITERAL,
  elementTypeOf: (coded) => (typeof coded === 'string' ? elementTypeOf(coded) : undefined),
} satisfies Partial<Dialect>;

export const OPERATORS: Dialect = {
  ...ATEN,
  ...CONVENTIONS,
  rows: { ...ATEN.rows, ...COMPOSITE_ROWS },
};
export const PACKED: Dialect = { ...CONVENTIONS, rows: PACKED_ROWS, adapters: ATEN.adapters };

const ofOperator = mappingsOf(OPERATORS);
export const packedMappingOf = mappingsOf(PACKED);

export function mappingOf(name: string): Mapping {
  const mapping = ofOperator(name);
  return {
    ...mapping,
    inferResultType: (native, usual, position) => resultTypeOf(name, native, usual, position),
  };
}
