// The header of a .npy file: a Python dictionary as text, which is matched and never evaluated.
import type { ByteSource } from '../../io/byte-source';
import { InputError, endsEarly } from '../../io/input-error';
import { checkLimit } from '../../io/limits';
import { MAGIC, isNpy } from './format';

export interface Header {
  /** The type's code, such as `<f4`, or the list of a structured type's fields as Python writes it. */
  readonly descr: string;
  readonly isFortranOrder: boolean;
  readonly shape: readonly number[];
  readonly dataStart: number;
}

const LENGTH_AT = MAGIC.length + 2;
const LATEST_VERSION = 3;

export function readHeader(file: ByteSource): Header {
  if (!isNpy(file)) throw new InputError('it does not start as a .npy file does');
  if (file.size < LENGTH_AT + 4) throw endsEarly(file.size);
  const start = file.read(0, LENGTH_AT + 4);
  const version = start[MAGIC.length];
  if (version < 1 || version > LATEST_VERSION) {
    throw new InputError(
      `it is in version ${version} of the .npy format, and Netloupe reads 1 to ${LATEST_VERSION}`,
    );
  }
  const lengthBytes = version === 1 ? 2 : 4;
  const length = start.readUIntLE(LENGTH_AT, lengthBytes);
  const dataStart = LENGTH_AT + lengthBytes + length;
  if (dataStart > file.size) throw endsEarly(file.size, dataStart);
  checkLimit('fieldBytes', length);
  const text = file.read(dataStart - length, length).toString(version < 3 ? 'latin1' : 'utf8');
  return { ...entriesOf(text), dataStart };
}

function entriesOf(text: string): Omit<Header, 'dataStart'> {
  const valueOf = (key: string, pattern: RegExp): string => {
    const value = new RegExp(`['"]${key}['"]\\s*:\\s*(${pattern.source})`, 's').exec(text)?.[1];
    if (value === undefined) throw new InputError(`its header has no valid “${key}”`);
    return value;
  };
  // Python 2 wrote an L after a long integer.
  const sizes = valueOf('shape', /\([\d\s,L]*\)/).match(/\d+/g) ?? [];
  return {
    descr: valueOf('descr', /'[^']*'|"[^"]*"|\[.*\]/).replace(/^['"]|['"]$/g, ''),
    isFortranOrder: valueOf('fortran_order', /True|False/) === 'True',
    shape: sizes.map(Number),
  };
}
