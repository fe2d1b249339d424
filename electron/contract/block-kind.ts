import type { OperatorKind } from './operator-kind';

/** The kinds of standard block, each with the family of operators whose colour it takes. */
export const BLOCK_KINDS = {
  attention: 'attention',
  rotary: 'indexing',
  mlp: 'layer',
  'gated-mlp': 'layer',
  moe: 'control',
  'layer-norm': 'normalization',
  'rms-norm': 'normalization',
  'group-norm': 'normalization',
  'squeeze-excite': 'pooling',
  'inverted-residual': 'indexing',
  bottleneck: 'indexing',
  residual: 'indexing',
  inception: 'indexing',
  'cross-stage-partial': 'indexing',
  'pyramid-pooling': 'pooling',
  embedding: 'reshaping',
  convolution: 'layer',
  linear: 'layer',
  activation: 'activation',
  mask: 'constant',
  'rotary-angles': 'constant',
} as const satisfies Record<string, OperatorKind>;

export type BlockKind = keyof typeof BLOCK_KINDS;

export const BLOCK_KIND_NAMES = Object.keys(BLOCK_KINDS) as readonly BlockKind[];
