import { zipOf } from '../../support/zip';
import { PACKAGE } from './coreml';
import { WITH_SIDE_FILE } from './onnx';
import type { Seed } from './seed';

const archive = (name: string, files, write): Seed => ({
  name,
  files,
  pack: (members) => ({ archive: write(members) }),
});

export const ARCHIVE_SEEDS: Seed[] = [
  archive('zip', PACKAGE, zipOf),
  archive('zip64', WITH_SIDE_FILE, (files) => zipOf(files, { method: 0, zip64: true })),
];
