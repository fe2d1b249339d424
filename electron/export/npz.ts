// NumPy's .npz file: a zip archive of .npy files, which are stored as they are.
import zlib from 'node:zlib';
import type { Job } from '../contract/job';
import { InputError } from '../io/input-error';
import type { Write } from '../io/write';
import { subJob } from '../model/job';
import type { Tensor } from '../model/tensor/tensor';
import { writeNpy } from './npy';

const SIGNATURES = { file: 0x04034b50, entry: 0x02014b50, end: 0x06054b50 };
const VERSION = 20;
const UTF8_NAMES = 1 << 11;
/** The first day that the format has, so that equal arrays give equal files. */
const DATE = (1 << 5) | 1;
/** Beyond these, readers need the Zip64 extension. */
const [MAX_BYTES, MAX_ENTRIES] = [2 ** 31 - 1, 2 ** 16 - 2];

export function* writeNpz(arrays: ReadonlyMap<string, Tensor>, write: Write): Job<void> {
  const directory: Buffer[] = [];
  let offset = 0;
  for (const [key, tensor] of arrays) {
    const parts: Uint8Array[] = [];
    const done = directory.length / arrays.size;
    const encoding = writeNpy(tensor, (bytes) => parts.push(Buffer.from(bytes)));
    yield* subJob(encoding, done, done + 1 / arrays.size);
    const size = parts.reduce((sum, { length }) => sum + length, 0);
    const name = Buffer.from(`${key}.npy`);
    if (offset + size + name.length > MAX_BYTES || arrays.size > MAX_ENTRIES) {
      throw new InputError('the arrays are more than the 2 GB that one .npz file is written with');
    }

    const checksum = parts.reduce((sum, part) => zlib.crc32(part, sum), 0);
    const facts = Buffer.concat([
      words(VERSION, UTF8_NAMES, 0, 0, DATE),
      longs(checksum, size, size),
      words(name.length, 0),
    ]);
    const header = Buffer.concat([longs(SIGNATURES.file), facts, name]);
    const place = [words(0, 0, 0), longs(0, offset)];
    directory.push(Buffer.concat([longs(SIGNATURES.entry), words(VERSION), facts, ...place, name]));
    for (const bytes of [header, ...parts]) write(bytes);
    offset += header.length + size;
  }
  const entries = Buffer.concat(directory);
  const counts = words(0, 0, arrays.size, arrays.size);
  write(
    Buffer.concat([
      entries,
      longs(SIGNATURES.end),
      counts,
      longs(entries.length, offset),
      words(0),
    ]),
  );
}

function words(...numbers: number[]): Buffer {
  return Buffer.from(Uint16Array.from(numbers).buffer);
}

function longs(...numbers: number[]): Buffer {
  return Buffer.from(Uint32Array.from(numbers).buffer);
}
