// The files of an edited model: its own, and copies of all that came with the original.
import type { ByteSource } from '../../io/byte-source';
import { entriesBelow, normalised, type Folder } from '../../io/folder';
import { FileError, unlessRefused } from '../../io/input-error';
import { LIMITS, checkLimit } from '../../io/limits';
import type { CopiedFile } from '../../io/write';
import type { Content } from '../files/write-output';
import { streamChunks } from '../protobuf/chunks';
import type { SourcedModel } from './editor';

type Source = SourcedModel['source'];

/** A side file that the original lacks, or may not read, the copy lacks too. */
export function fileWithSideFiles({ bytes, folder }: Source, names: readonly string[]): Content {
  const sideFiles = names.flatMap((name) => {
    const source = unlessRefused(() => folder.open(name));
    return source ? { name: normalised(name), source } : [];
  });
  const unique = [...new Map(sideFiles.map((file) => [file.name, file])).values()];
  return {
    modelFiles: () => ({ model: (write) => streamChunks([bytes], write), sideFiles: unique }),
  };
}

/** All of a package, with the edited model in the place of the original. */
export function wholePackage({ bytes, folder, pathInPackage }: Source): Content {
  const entries = entriesBelow(folder, LIMITS.archiveEntries.max + 1);
  checkLimit('archiveEntries', entries.length);
  const files = entries.flatMap((name): CopiedFile[] => {
    const source = name === pathInPackage ? bytes : fileAt(folder, name);
    return source ? [{ name, source }] : [];
  });
  const folders = entries.filter((name) => !files.some((file) => file.name === name));
  return { package: { files, folders } };
}

/** Undefined for a folder. Throws for what is neither that nor a file that can be read. */
function fileAt(folder: Folder, name: string): ByteSource | undefined {
  try {
    return folder.open(name);
  } catch (error) {
    const isFolder = error instanceof FileError && error.kind !== 'escaping-file';
    if (isFolder && unlessRefused(() => folder.names(name))) return undefined;
    throw error;
  }
}
