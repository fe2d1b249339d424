// PyTorch's operators, for any format whose reader names their arguments as the schemas do.
import rows from '#generated/mappings/aten.json';
import type { Dialect } from '../../semantics/mapping';
import { ADAPTERS } from './adapters';
import { FORMULAS, RULES } from './rules';

export const ATEN = {
  rows: { ...rows.core, ...rows.quantized },
  adapters: ADAPTERS,
  rules: RULES,
  formulas: FORMULAS,
} satisfies Dialect;

/** For graphs that have not been decomposed. */
export const COMPOSITE_ROWS = rows.composite;
export const PACKED_ROWS = rows.packed;
