import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { bufferSource } from '../../electron/io/byte-source';
import { openZip } from '../../electron/io/zip';

/** By way of the root, since the fuzzer's bundle lies elsewhere. */
export const fixture = (name: string, folder = 'formats/keras') =>
  fileURLToPath(new URL(`../../tests/${folder}/fixtures/${name}`, import.meta.url));

export const fixtureBytes = (name: string, folder?: string) =>
  fs.readFileSync(fixture(name, folder));

export function membersOf(zip: Buffer): Record<string, Buffer> {
  const archive = openZip(bufferSource(zip));
  const read = (member) => member.read(0, member.size);
  return Object.fromEntries(archive.paths.map((path) => [path, read(archive.open(path))]));
}
