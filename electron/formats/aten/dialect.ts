// PyTorch's operators, for any format whose reader names their arguments as the schemas do.
import rows from '#generated/mappings/aten.json';
import type { Dialect } from '../../semantics/mapping';
import { ADAPTERS } from './adapters';
import { RULES } from './rules';

export const ATEN = {
  rows: { ...rows.core, ...rows.quantized },
  adapters: ADAPTERS,
  rules: RULES,
} satisfies Dialect;
