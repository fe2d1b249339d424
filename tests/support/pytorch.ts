// PyTorch's files for tests: those that it wrote itself, and pickles that it would not write.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { bufferSource } from '../../electron/io/byte-source';
import { openZip } from '../../electron/io/zip';
import { finish } from '../../electron/model/job';
import { zipOf } from './zip';

/** The path is from the root, since the fuzzer runs this from a bundle. */
export const fixture = (name: string) =>
  fileURLToPath(new URL(`../../tests/formats/pytorch/fixtures/${name}`, import.meta.url));

/** The entries of one of the archives. */
export function entriesOf(name: string) {
  const archive = openZip(bufferSource(fs.readFileSync(fixture(name))));
  const contentOf = (file) => file.read(0, file.size);
  return Object.fromEntries(archive.paths.map((path) => [path, contentOf(archive.open(path))]));
}

export const stored = (files) => zipOf(files, { method: 0 });

// Opcodes, one character a byte.

export const pickle = (opcodes: string) => Buffer.from(`\x80\x02${opcodes}.`, 'latin1');
export const text = (value: string) => `V${value}\n`;
export const int = (value: number) => `I${value}\n`;
export const tuple = (...items: string[]) => `(${items.join('')}t`;
export const global = (module: string, name: string) => `c${module}\n${name}\n`;
export const call = (module: string, name: string, ...args: string[]) =>
  `${global(module, name)}${tuple(...args)}R`;
export const dictionary = (entries: Record<string, string>) =>
  `(${Object.entries(entries)
    .map(([key, value]) => text(key) + value)
    .join('')}d`;

/** A float32 view of the storage with this key. */
export function tensor(key: string, shape: number[], strides: number[], offset = 0) {
  const storage = `${tuple(text('storage'), global('torch', 'FloatStorage'), text(key), text('cpu'), int(0))}Q`;
  const sizes = [shape, strides].map((numbers) => tuple(...numbers.map(int)));
  return call('torch._utils', '_rebuild_tensor_v2', storage, int(offset), ...sizes);
}

export const checkpoint = (opcodes: string, more = {}) =>
  stored({ 'm/data.pkl': pickle(opcodes), 'm/version': '3', ...more });

/** What `cost --json` prints. */
export const costOf = ({ api }, inputs = {}) =>
  JSON.parse(finish(api.reports.cost('json', { ...NO_ASSUMPTIONS, inputs }, 0)).text);
