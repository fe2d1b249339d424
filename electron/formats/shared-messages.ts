import type { Reader } from 'protobufjs/light.js';

interface Decoder<T> {
  decode(reader: Reader, length: number): T;
}

/** Longer messages are seldom repeated. */
const LONGEST_SHARED = 128;

/**
 * Decodes a message only the first time that its bytes occur. Most of the cost of decoding is
 * memory, and a model repeats a few types and attributes throughout.
 */
export class SharedMessages<T> {
  private readonly byBytes = new Map<string, T>();

  constructor(private readonly decoder: Decoder<T>) {}

  /** The message whose length the reader stands at. It must not be changed. */
  next(reader: Reader, length = reader.size()): T {
    if (length > LONGEST_SHARED) return this.decoder.decode(reader, length);
    const bytes = (reader.buf as Buffer).toString('latin1', reader.pos, reader.pos + length);
    let message = this.byBytes.get(bytes);
    if (message) reader.skip(length);
    else this.byBytes.set(bytes, (message = this.decoder.decode(reader, length)));
    return message;
  }
}

/** Adds to a list that is usually of one item. Unlike a push, a literal leaves no spare room. */
export function appended<T>(list: T[] | null | undefined, item: T): T[] {
  if (!list) return [item];
  list.push(item);
  return list;
}

/** Throws as the generated decoders do, so that the damage is then looked for field by field. */
export function expectEnd(reader: Reader, end: number): void {
  if (reader.pos !== end) throw new RangeError('A field runs past the end of its message');
}

/** Remembers what a function gives for each message, so that shared messages are read once. */
export function memoized<Key extends object, Result>(
  compute: (key: Key) => Result,
): (key: Key) => Result {
  const known = new WeakMap<Key, Result>();
  return (key) => {
    let result = known.get(key);
    if (result === undefined) known.set(key, (result = compute(key)));
    return result;
  };
}
