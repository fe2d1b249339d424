import type { ByteSource } from '../io/byte-source';
import type { Folder } from '../io/folder';
import type { Model } from '../model/model';

/** A file that may be a model, and its surroundings. */
export interface ModelInput {
  /** The file's name, without its folder. */
  readonly name: string;
  readonly file: ByteSource;
  /** Where its side files are. */
  readonly folder: Folder;
  readonly onProgress?: (fraction: number) => void;
}

export interface Format {
  /** The name that people know it by. */
  readonly label: string;
  /** Without the dot. Content decides the format; these only order the guesses. */
  readonly extensions: readonly string[];
  /** Cheap: it looks at little of the file, and loads no decoder. */
  matches(input: ModelInput): boolean;
  /** Throws an `InputError` that names the cause. */
  read(input: ModelInput): Promise<Model>;
}
