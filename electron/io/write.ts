// The output of a writer. Only export/files puts it on disk.
import type { Job } from '../contract/job';
import type { ByteSource } from './byte-source';

/** Appends to a file. */
export type Write = (content: string | Uint8Array) => void;

export type Fill = (write: Write) => Job<void>;

/** The writers of a model's file and, if it has one, of the data file beside it. */
export interface ModelFiles {
  readonly model: Fill;
  readonly data?: { readonly name: string; readonly fill: Fill };
  /** The writer of a .npz file of inputs to run it on. */
  readonly inputs?: Fill;
  /** The files that it shares with the model that it was made from, and needs beside it. */
  readonly sideFiles?: readonly CopiedFile[];
}

export interface CopiedFile {
  /** A relative path, with forward slashes. */
  readonly name: string;
  readonly source: ByteSource;
}

/** A model that is a folder. */
export interface Package {
  readonly files: readonly CopiedFile[];
  /** Its inner folders, of which some may be empty. */
  readonly folders: readonly string[];
}

export function textWriter(text: string): Fill {
  return function* (write) {
    write(text);
    yield 1;
  };
}
