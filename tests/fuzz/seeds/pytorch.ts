import fs from 'node:fs';
import { entriesOf, fixture, stored } from '../../support/pytorch';
import type { Seed } from './seed';

const STRUCTURE = /\.(pkl|py|json)$/;

/** The damage is done to the pickles, the code and the JSON, which are then packed with the rest. */
function archiveSeed(name: string): Seed {
  const entries = entriesOf(name);
  const paths = Object.keys(entries).filter((path) => STRUCTURE.test(path));
  const variants = paths.map((path) => ({ [path]: entries[path] }));
  return {
    name: `PyTorch ${name}`,
    files: variants[0],
    variants,
    pack: (files) => ({ model: stored({ ...entries, ...files }) }),
    isDamagedInside: true,
  };
}

const SHARD = 'pytorch_model-00001-of-00001.bin';

export const PYTORCH_SEEDS: Seed[] = [
  ...['training.ckpt', 'module.pth', 'views.pt'].map(archiveSeed),
  ...['traced.pt', 'quantized.pt', 'scripted.pt', 'exported.pt2', 'control.pt2'].map(archiveSeed),
  { name: 'PyTorch legacy', files: { model: fs.readFileSync(fixture('legacy.pt')) } },
  {
    name: 'PyTorch shards',
    files: {
      'pytorch_model.bin.index.json': JSON.stringify({ weight_map: { base: SHARD } }),
      [SHARD]: fs.readFileSync(fixture('views.pt')),
    },
  },
];
