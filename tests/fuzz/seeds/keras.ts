import fs from 'node:fs';
import { bufferSource } from '../../../electron/io/byte-source';
import { openZip } from '../../../electron/io/zip';
import { zipOf } from '../../support/zip';
import type { Files, Seed } from './seed';

/** From the repository's root, since the fuzzer runs as a bundle that lies elsewhere. */
const fixture = (folder: string, name: string) => fs.readFileSync(`tests/${folder}/fixtures/${name}`);
const keras = (name: string) => fixture('formats/keras', name);
const numpy = (name: string) => fixture('formats/numpy', name);

function membersOf(bytes: Buffer): Files {
  const archive = openZip(bufferSource(bytes));
  const read = (member) => member.read(0, member.size);
  return Object.fromEntries(archive.paths.map((path) => [path, read(archive.open(path))]));
}

const zipped = (name: string, bytes: Buffer, method = 0): Seed => ({
  name,
  files: membersOf(bytes),
  pack: (members) => ({ model: zipOf(members, { method }) }),
});

const single = (name: string, model: Buffer | string): Seed => ({ name, files: { model } });

const SHARDS = ['sharded.weights.json', 'sharded_00000.weights.h5', 'sharded_00001.weights.h5'];

export const KERAS_SEEDS: Seed[] = [
  zipped('Keras 3 archive', keras('nested.keras')),
  zipped('Keras 2 archive', keras('attention_keras2.keras')),
  single('Keras legacy model', keras('siamese_keras2.h5')),
  single('Keras 2.0 model', keras('sequential_keras2_0.h5')),
  single('Keras architecture', membersOf(keras('layers.keras'))['config.json']),
  { name: 'Keras shards', files: Object.fromEntries(SHARDS.map((name) => [name, keras(name)])) },
  single('HDF5 earliest', fixture('io/hdf5', 'earliest.h5')),
  single('HDF5 latest', fixture('io/hdf5', 'latest.h5')),
  single('NumPy array', numpy('version3.npy')),
  zipped('NumPy archive', numpy('others.npz'), 8),
];
