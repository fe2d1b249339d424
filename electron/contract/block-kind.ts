import type { OperatorKind } from './operator-kind';
import { capitalised } from './wording';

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
  separable: 'layer',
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

const TITLES: Partial<Record<BlockKind, string>> = {
  rotary: 'Rotary embedding',
  mask: 'Attention mask',
  mlp: 'MLP',
  'gated-mlp': 'Gated MLP',
  moe: 'Mixture of experts',
  'layer-norm': 'LayerNorm',
  'rms-norm': 'RMSNorm',
  'group-norm': 'GroupNorm',
  'squeeze-excite': 'Squeeze-excite',
  residual: 'Residual block',
  separable: 'Depthwise separable conv',
  inception: 'Inception module',
  'cross-stage-partial': 'CSP block',
  'pyramid-pooling': 'Spatial pyramid pooling',
};

/** What all blocks of a kind are called. */
export function titleOfKind(kind: BlockKind): string {
  return TITLES[kind] ?? capitalised(kind.replaceAll('-', ' '));
}

/** What a count of blocks is called, for the kinds that come in runs. */
export const NOUNS: Partial<Record<BlockKind, string>> = {
  bottleneck: 'bottleneck',
  'inverted-residual': 'inverted residual',
  residual: 'residual block',
  separable: 'separable convolution',
  inception: 'Inception module',
  'cross-stage-partial': 'CSP block',
  convolution: 'convolution',
  linear: 'linear layer',
};
