import rows from '#generated/mappings/paddle.json';
import { mappingsOf, type Dialect } from '../../semantics/mapping';
import { ADAPTERS } from './adapters';
import { loopByName, loopByPosition } from './loops';
import { CHOICES, conditionalBlock, whileLoop } from './rules/control';
import { DETECTION } from './rules/detection';
import { FORMULAS, SEQUENCES } from './rules/sequences';
import { SIDE_RESULTS } from './rules/side-results';
import * as tensors from './rules/tensors';
import { SCALES } from './scales';

const COMMON = {
  adapters: { ...ADAPTERS, ...SCALES },
  formulas: FORMULAS,
  statesElementTypes: true,
};
const RULES = { ...SIDE_RESULTS, ...DETECTION, ...CHOICES, ...tensors.COMMON };

export const PROGRAM: Dialect = {
  ...COMMON,
  rows: { ...rows.common, ...rows.program },
  rules: { ...RULES, ...SEQUENCES, ...tensors.PROGRAM },
  controlRules: {
    while: whileLoop(loopByName),
    'conditional_block conditional_block_infer': conditionalBlock,
  },
};

export const PIR: Dialect = {
  ...COMMON,
  rows: { ...rows.common, ...rows.pir },
  rules: { ...RULES, ...tensors.PIR },
  controlRules: { while: whileLoop(loopByPosition) },
};

export const programMappingOf = mappingsOf(PROGRAM);
export const pirMappingOf = mappingsOf(PIR);
