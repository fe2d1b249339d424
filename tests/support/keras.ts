import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Document } from '../../electron/document/document';
import { bufferSource } from '../../electron/io/byte-source';
import { openZip } from '../../electron/io/zip';
import { scratchFile } from './scratch';

export const fixture = (name: string) =>
  fileURLToPath(new URL(`../formats/keras/fixtures/${name}`, import.meta.url));

export const fixtureBytes = (name: string) => fs.readFileSync(fixture(name));

/** The files in one of the archives. */
export function membersOf(name: string): Record<string, Buffer> {
  const archive = openZip(bufferSource(fixtureBytes(name)));
  const read = (member) => member.read(0, member.size);
  return Object.fromEntries(archive.paths.map((path) => [path, read(archive.open(path))]));
}

/** A layer as Keras 2 writes it. Each of `calls` lists the call's tensors. */
export const layer = (className: string, name: string, config = {}, ...calls: unknown[]) => ({
  class_name: className,
  name,
  config: { name, ...config },
  inbound_nodes: calls,
});

export const input = (name: string, ...shape: (number | null)[]) =>
  layer('InputLayer', name, { batch_input_shape: shape, dtype: 'float32' });

/** A model from its first layer to its last. */
export const functional = (...layers) => ({
  class_name: 'Model',
  config: {
    layers,
    input_layers: [[layers[0].name, 0, 0]],
    output_layers: [[layers.at(-1).name, 0, 0]],
  },
});

export const sequential = (...layers) => ({ class_name: 'Sequential', config: { layers } });

export const openConfig = (config: object | string) =>
  Document.open(scratchFile('m.json', typeof config === 'string' ? config : JSON.stringify(config)));
