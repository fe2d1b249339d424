import type { Rule } from '../../node';
import type { CONTROL, SharedOperator } from '../../operators';
import { CONVOLUTION } from './convolution';
import { ELEMENTWISE } from './elementwise';
import { GENERATORS } from './generators';
import { IMAGES } from './images';
import { INDEXING } from './indexing';
import { JOINING } from './joining';
import { LAYOUT } from './layout';
import { MATRICES } from './matrices';
import { NORMALIZATION } from './normalization';
import { POOLING } from './pooling';
import { RECURRENT } from './recurrent';
import { REDUCTION } from './reduction';
import { ROUTING } from './routing';
import { SEQUENCES } from './sequences';
import { SLICING } from './slicing';

/** The shape rule of every shared operator that runs no graph. */
export const RULES: Partial<Record<SharedOperator, Rule>> = {
  ...CONVOLUTION,
  ...ELEMENTWISE,
  ...GENERATORS,
  ...IMAGES,
  ...INDEXING,
  ...JOINING,
  ...LAYOUT,
  ...MATRICES,
  ...NORMALIZATION,
  ...POOLING,
  ...RECURRENT,
  ...REDUCTION,
  ...ROUTING,
  ...SEQUENCES,
  ...SLICING,
} satisfies Record<Exclude<SharedOperator, keyof typeof CONTROL>, Rule>;
