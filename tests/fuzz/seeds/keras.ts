import { fixtureBytes, membersOf } from '../../support/keras';
import { zipOf } from '../../support/zip';
import type { Seed } from './seed';

const numpy = (name: string) => fixtureBytes(name, 'formats/numpy');

const zipped = (name: string, bytes: Buffer, method = 0): Seed => ({
  name,
  files: membersOf(bytes),
  pack: (members) => ({ model: zipOf(members, { method }) }),
});

const single = (name: string, model: Buffer | string): Seed => ({ name, files: { model } });

const SHARDS = ['sharded.weights.json', 'sharded_00000.weights.h5', 'sharded_00001.weights.h5'];

export const KERAS_SEEDS: Seed[] = [
  zipped('Keras 3 archive', fixtureBytes('nested.keras')),
  zipped('Keras 2 archive', fixtureBytes('attention_keras2.keras')),
  single('Keras legacy model', fixtureBytes('siamese_keras2.h5')),
  single('Keras 2.0 model', fixtureBytes('sequential_keras2_0.h5')),
  single('Keras architecture', membersOf(fixtureBytes('layers.keras'))['config.json']),
  {
    name: 'Keras shards',
    files: Object.fromEntries(SHARDS.map((name) => [name, fixtureBytes(name)])),
  },
  single('HDF5 earliest', fixtureBytes('earliest.h5', 'io/hdf5')),
  single('HDF5 latest', fixtureBytes('latest.h5', 'io/hdf5')),
  single('NumPy array', numpy('version3.npy')),
  zipped('NumPy archive', numpy('others.npz'), 8),
];
