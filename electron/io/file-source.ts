import fs from 'node:fs';
import { messageOf } from '../contract/wording';
import { checkRange, type ByteSource } from './byte-source';
import { FileError, InputError } from './input-error';
import { recordInput } from './inputs';

const FILE_SYSTEM_CAUSES: Partial<Record<string, string>> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EACCES: 'may not be read (permission denied)',
  EPERM: 'may not be read (permission denied)',
  ELOOP: 'is a link that leads back to itself',
};

/** Runs a file-system call, and words its failure as an error about `subject`. */
export function accessing<T>(subject: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const reason = FILE_SYSTEM_CAUSES[(error as NodeJS.ErrnoException).code ?? ''];
    throw new FileError(`${subject} ${reason ?? `cannot be read (${messageOf(error)})`}`);
  }
}

/** All of an input that may also be a pipe, such as /dev/stdin. */
export function readWhole(file: string): Buffer {
  recordInput(file);
  return accessing('it', () => fs.readFileSync(file));
}

/**
 * A file on disk. It is opened for each read and holds no handle in between: a model may have
 * thousands of side files, and an exporter must stay free to replace any of them.
 */
export class FileSource implements ByteSource {
  readonly size: number;
  private readonly modified: number;

  /** `subject` is how messages refer to the file. */
  constructor(
    readonly path: string,
    private readonly subject = 'the file',
  ) {
    const stats = accessing(subject, () => fs.statSync(path));
    if (!stats.isFile()) throw new FileError(`${subject} is not a regular file`);
    this.size = stats.size;
    this.modified = stats.mtimeMs;
    recordInput(path);
  }

  read(offset: number, length: number): Buffer {
    checkRange(this.size, offset, length);
    return accessing(this.subject, () => {
      const handle = fs.openSync(this.path, 'r');
      try {
        return this.readFrom(handle, offset, length);
      } finally {
        fs.closeSync(handle);
      }
    });
  }

  private readFrom(handle: number, offset: number, length: number): Buffer {
    const { size, mtimeMs } = fs.fstatSync(handle);
    if (size !== this.size || mtimeMs !== this.modified) throw this.changed();
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let filled = 0; filled < length;) {
      const count = fs.readSync(handle, bytes, filled, length - filled, offset + filled);
      if (count === 0) throw this.changed();
      filled += count;
    }
    return bytes;
  }

  private changed(): InputError {
    return new InputError(`${this.subject} has changed since it was opened; reload it`);
  }
}
