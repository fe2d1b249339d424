import { gguf, named, safetensors } from '../../support/weight-files';
import type { Seed } from './seed';

const SHARDS = ['m-00001-of-00002.safetensors', 'm-00002-of-00002.safetensors'];
const index = { metadata: { total_size: 16 }, weight_map: { a: SHARDS[0], b: SHARDS[1] } };

export const SHARDED = {
  'm.safetensors.index.json': JSON.stringify(index),
  [SHARDS[0]]: safetensors(named(['a'])),
  [SHARDS[1]]: safetensors(named(['b'])),
};

const TENSORS = {
  ...named(['layers.0.weight', 'layers.1.weight']),
  half: { dtype: 'BF16', shape: [2, 1], data: Buffer.of(0x80, 0x3f, 0x20, 0xc0) },
};

const metadata = { 'general.architecture': 'a', 'general.alignment': 8, tokens: ['x'], n: [[1]] };
const tensors = {
  'blk.0.norm': {},
  'blk.0.q': { type: 8, shape: [1, 32], data: Buffer.alloc(34, 1) },
  'blk.1.q': { type: 2, shape: [32], data: Buffer.alloc(18, 1) },
};

export const WEIGHT_FILE_SEEDS: Seed[] = [
  { name: 'safetensors', files: { model: safetensors(TENSORS, { format: 'pt' }) } },
  { name: 'safetensors shards', files: SHARDED },
  { name: 'GGUF', files: { model: gguf({ metadata, tensors }) } },
  { name: 'GGUF big-endian', files: { model: gguf({ metadata, tensors, isBigEndian: true }) } },
];
