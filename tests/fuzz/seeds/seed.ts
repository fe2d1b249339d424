import { PRINTERS } from '../../support/text-encodings';

export type Files = Record<string, Buffer | string>;

/** Sound files, from which inputs are made by damaging one. */
export interface Seed {
  readonly name: string;
  /** The first is the one to open. */
  readonly files: Files;
  /** Sets of files that take turns in place of `files`. */
  readonly variants?: readonly Files[];
  /** Puts them into a container. The damage is then done either before or after that. */
  readonly pack?: (files: Files) => Files;
  /** The damage is always done before packing, since the container's checksums would catch any other. */
  readonly isDamagedInside?: boolean;
  /** The first file is no model, but something to ask of the model that is the second. */
  readonly asks?: 'path' | 'overlay';
}

/** A protobuf message in binary, as text and as JSON. */
export function inEachEncoding(name: string, type, bytes: Buffer): Seed[] {
  const printed = Object.entries(PRINTERS).map(([encoding, print]) => ({
    name: `${name} ${encoding}`,
    files: { model: print(type, bytes) },
  }));
  return [{ name, files: { model: bytes } }, ...printed];
}
