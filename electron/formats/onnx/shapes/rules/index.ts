import { byOperator } from '../../../operator-table';
import { STANDARD_DOMAIN, type OnnxOperator } from '../../operators';
import type { Rule, Rules } from '../node';
import * as attention from './attention';
import * as convolution from './convolution';
import * as elementwise from './elementwise';
import * as generators from './generators';
import * as images from './images';
import * as indexing from './indexing';
import * as joining from './joining';
import * as layout from './layout';
import { MACHINE_LEARNING } from './machine-learning';
import * as matrices from './matrices';
import * as normalization from './normalization';
import * as pooling from './pooling';
import * as quantization from './quantization';
import * as recurrent from './recurrent';
import * as reduction from './reduction';
import * as sequences from './sequences';
import * as signals from './signals';
import * as slicing from './slicing';
import * as text from './text';
import { TRAINING } from './training';

/** Each has rules for operators of the standard, and most for ONNX Runtime's own as well. */
const FAMILIES: { STANDARD: Rules; RUNTIME?: Rules }[] = [
  attention,
  convolution,
  elementwise,
  generators,
  images,
  indexing,
  joining,
  layout,
  matrices,
  normalization,
  pooling,
  quantization,
  recurrent,
  reduction,
  sequences,
  signals,
  slicing,
  text,
];

const RULES = new Map([
  [STANDARD_DOMAIN, tableOf(...FAMILIES.map(({ STANDARD }) => STANDARD))],
  ['com.microsoft', tableOf(...FAMILIES.map(({ RUNTIME = {} }) => RUNTIME))],
  ['com.microsoft.nchwc', tableOf(pooling.BLOCKED)],
  ['ai.onnx.ml', tableOf(MACHINE_LEARNING)],
  ['ai.onnx.preview', tableOf({ FlexAttention: attention.STANDARD.Attention })],
  ['ai.onnx.preview.training', tableOf(TRAINING)],
]);

function tableOf(...families: Rules[]): Map<string, Rule> {
  return new Map(families.flatMap((rules) => [...byOperator(rules)]));
}

export function ruleFor({ domain, name }: Pick<OnnxOperator, 'domain' | 'name'>): Rule | undefined {
  return RULES.get(domain)?.get(name);
}
