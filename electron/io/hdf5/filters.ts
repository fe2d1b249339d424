// The filters that a chunk passes through on its way into the file, and how to undo each.
import { inflateSync } from 'node:zlib';
import { damaged, paddedTo8, unsupported } from './cursor';
import { MESSAGE, type Messages } from './messages';

export interface Filter {
  readonly name: string;
  /** `size` is that of a whole chunk, and `width` that of an element. */
  undo(bytes: Buffer, size: number, width: number): Buffer;
}

const CHECKSUM_BYTES = 4;
/** Filters from this id on are registered by others, and state their names. */
const FIRST_FOREIGN = 256;

const FILTERS: Partial<Record<number, Filter>> = {
  1: { name: 'gzip', undo: inflate },
  2: { name: 'shuffle', undo: unshuffle },
  3: { name: 'Fletcher-32', undo: withoutChecksum },
};
const UNREAD: Partial<Record<number, string>> = { 4: 'SZIP', 5: 'N-bit', 6: 'scale-offset' };

/** In the order in which they were applied. */
export function filtersOf(messages: Messages): Filter[] {
  return messages(MESSAGE.filters).flatMap((body) => {
    const [isOld, count] = [body.uint(1) === 1, body.uint(1)];
    if (isOld) body.skip(6);
    return Array.from({ length: count }, () => {
      const id = body.uint(2);
      const nameSize = isOld || id >= FIRST_FOREIGN ? body.uint(2) : 0;
      const settingsSize = 4 * body.skip(2).uint(2);
      const stated = /^[\w -]+/.exec(body.bytes(nameSize).toString('latin1'))?.[0];
      body.skip(isOld ? paddedTo8(settingsSize) : settingsSize);
      const filter = FILTERS[id];
      if (!filter) throw unsupported(`the filter “${UNREAD[id] ?? stated ?? id}”`);
      return filter;
    });
  });
}

function inflate(bytes: Buffer, size: number): Buffer {
  try {
    return inflateSync(bytes, { maxOutputLength: size + CHECKSUM_BYTES });
  } catch {
    throw damaged('a compressed chunk cannot be unpacked');
  }
}

/** The first bytes of all elements come first, then all second ones. */
function unshuffle(bytes: Buffer, _size: number, width: number): Buffer {
  const result = Buffer.from(bytes);
  const count = Math.floor(bytes.length / width);
  for (let byte = 0; byte < width; byte++) {
    for (let i = 0; i < count; i++) result[i * width + byte] = bytes[byte * count + i];
  }
  return result;
}

/** Two sums of big-endian 16-bit words, in which 0 and 65,535 are the same. */
function withoutChecksum(bytes: Buffer): Buffer {
  const data = bytes.subarray(0, -CHECKSUM_BYTES);
  const sums = [0, 0];
  for (let at = 0; at < data.length; at += 2) {
    sums[0] = (sums[0] + (data[at] << 8) + (data[at + 1] ?? 0)) % 0xffff;
    sums[1] = (sums[1] + sums[0]) % 0xffff;
  }
  const isStated = (sum: number, i: number): boolean =>
    sum === bytes.readUInt16LE(data.length + 2 * i) % 0xffff;
  if (data.length > 0 && sums.every(isStated)) return data;
  throw damaged('a chunk does not match its checksum');
}
