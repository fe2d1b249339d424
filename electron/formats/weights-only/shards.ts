import type { ByteSource } from '../../io/byte-source';
import { explainImpostor } from '../../io/impostors';
import { FileError, InputError } from '../../io/input-error';
import type { ModelInput } from '../format';
import { explainUnread } from '../unread';

/** The shards of a model that could be read. */
export interface Shards<Content> {
  readonly contents: readonly Content[];
  /** For each other shard, a clause that names it and says why it could not be read. */
  readonly errors: readonly string[];
}

/** A shard that is missing or damaged costs only its own tensors. Throws if none can be read. */
export function readShards<Content>(
  input: ModelInput,
  names: readonly string[],
  read: (file: ByteSource, name: string) => Content,
): Shards<Content> {
  if (names.length === 1 && names[0] === input.name) {
    return { contents: [read(input.file, input.name)], errors: [] };
  }
  const contents: Content[] = [];
  const errors: string[] = [];
  names.forEach((name, index) => {
    input.onProgress?.(index / names.length);
    let file: ByteSource | undefined;
    try {
      file = name === input.name ? input.file : input.folder.open(name);
      contents.push(read(file, name));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const reason = (file && (explainImpostor(file) ?? explainUnread(file))) ?? error.message;
      const isNamed = error instanceof FileError;
      errors.push(isNamed ? reason : `the file “${name}” cannot be read: ${reason}`);
    }
  });
  if (contents.length === 0) throw new InputError(`none of its shards opens; ${errors[0]}`);
  return { contents, errors };
}
