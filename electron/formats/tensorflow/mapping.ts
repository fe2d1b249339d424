import rows from '#generated/mappings/tensorflow.json';
import { mappingsOf, type Dialect } from '../../semantics/mapping';
import { ADAPTERS } from './adapters';
import { QUANTIZATION } from './quantization';
import { FORMULAS, LAYERS } from './rules/layers';
import { LISTS } from './rules/lists';
import { MEDIA } from './rules/media';
import { TENSORS } from './rules/tensors';

export const DIALECT: Dialect = {
  rows,
  adapters: { ...ADAPTERS, ...QUANTIZATION },
  rules: { ...LAYERS, ...LISTS, ...MEDIA, ...TENSORS },
  formulas: FORMULAS,
  statesElementTypes: true,
};

export const mappingOf = mappingsOf(DIALECT);
