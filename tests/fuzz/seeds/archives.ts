import { gzipSync } from 'node:zlib';
import { tarEntry, tarGzOf, tarOf } from '../../support/tar';
import { zipOf } from '../../support/zip';
import { PACKAGE } from './coreml';
import { WITH_SIDE_FILE } from './onnx';
import type { Seed } from './seed';
import { SAVED_MODEL } from './tensorflow';
import { SHARDED } from './weight-files';

const FURTHER_ENTRIES = [
  tarEntry({ path: '模型/link', type: 'SymbolicLink', linkpath: '../w.bin' }),
  tarEntry({ path: '././@LongLink', type: 'NextFileHasLongPath' }, 'long\0'),
  tarEntry({ path: 'hard', type: 'Link', linkpath: 'w.bin' }),
];

const archive = (name: string, files, write): Seed => ({
  name,
  files,
  pack: (members) => ({ archive: write(members) }),
});

export const ARCHIVE_SEEDS: Seed[] = [
  archive('zip', PACKAGE, zipOf),
  archive('zip64', WITH_SIDE_FILE, (files) => zipOf(files, { method: 0, zip64: true })),
  archive('tar', WITH_SIDE_FILE, (files) => tarOf(files, ...FURTHER_ENTRIES)),
  archive('tar.gz', SAVED_MODEL, tarGzOf),
  archive('tar in a zip', SHARDED, (files) => zipOf({ inner: tarOf(files) }, { method: 0 })),
  archive('gzip', { model: WITH_SIDE_FILE['model.onnx'] }, ({ model }) => gzipSync(model)),
];
