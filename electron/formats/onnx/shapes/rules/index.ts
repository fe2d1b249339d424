import { STANDARD_DOMAIN, type OnnxOperator } from '../../operators';
import type { Rule, Rules } from '../node';
import { ATTENTION, RUNTIME_ATTENTION } from './attention';
import { CONVOLUTION, RUNTIME_CONVOLUTION } from './convolution';
import { ELEMENTWISE, RUNTIME_ELEMENTWISE } from './elementwise';
import { GENERATORS, RUNTIME_GENERATORS } from './generators';
import { IMAGES, RUNTIME_IMAGES } from './images';
import { INDEXING, RUNTIME_INDEXING } from './indexing';
import { JOINING, RUNTIME_JOINING } from './joining';
import { LAYOUT, RUNTIME_LAYOUT } from './layout';
import { MACHINE_LEARNING } from './machine-learning';
import { MATRICES, RUNTIME_MATRICES } from './matrices';
import { NORMALIZATION, RUNTIME_NORMALIZATION } from './normalization';
import { BLOCKED, POOLING, RUNTIME_POOLING } from './pooling';
import { QUANTIZATION, RUNTIME_QUANTIZATION } from './quantization';
import { RECURRENT, RUNTIME_RECURRENT } from './recurrent';
import { REDUCTION, RUNTIME_REDUCTION } from './reduction';
import { SEQUENCES } from './sequences';
import { SIGNALS } from './signals';
import { RUNTIME_SLICING, SLICING } from './slicing';
import { RUNTIME_TEXT, TEXT } from './text';
import { TRAINING } from './training';

const FAMILIES: Record<string, Rules[]> = {
  [STANDARD_DOMAIN]: [
    ATTENTION,
    CONVOLUTION,
    ELEMENTWISE,
    GENERATORS,
    IMAGES,
    INDEXING,
    JOINING,
    LAYOUT,
    MATRICES,
    NORMALIZATION,
    POOLING,
    QUANTIZATION,
    RECURRENT,
    REDUCTION,
    SEQUENCES,
    SIGNALS,
    SLICING,
    TEXT,
  ],
  'ai.onnx.ml': [MACHINE_LEARNING],
  'ai.onnx.preview': [{ FlexAttention: ATTENTION.Attention }],
  'ai.onnx.preview.training': [TRAINING],
  'com.microsoft.nchwc': [BLOCKED],
  'com.microsoft': [
    RUNTIME_ATTENTION,
    RUNTIME_CONVOLUTION,
    RUNTIME_ELEMENTWISE,
    RUNTIME_GENERATORS,
    RUNTIME_IMAGES,
    RUNTIME_INDEXING,
    RUNTIME_JOINING,
    RUNTIME_LAYOUT,
    RUNTIME_MATRICES,
    RUNTIME_NORMALIZATION,
    RUNTIME_POOLING,
    RUNTIME_QUANTIZATION,
    RUNTIME_RECURRENT,
    RUNTIME_REDUCTION,
    RUNTIME_SLICING,
    RUNTIME_TEXT,
  ],
};

const RULES = new Map(
  Object.entries(FAMILIES).map(([domain, families]) => [
    domain,
    new Map(families.flatMap((rules) => Object.entries(rules))),
  ]),
);

export function ruleFor({ domain, name }: Pick<OnnxOperator, 'domain' | 'name'>): Rule | undefined {
  return RULES.get(domain)?.get(name);
}
