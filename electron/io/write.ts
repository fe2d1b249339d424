// The output of a writer. Only export/files puts it on disk.
import type { Job } from '../contract/job';

/** Appends to a file. */
export type Write = (content: string | Uint8Array) => void;

export type Fill = (write: Write) => Job<void>;

/** The writers of a model's file and, if it has one, of the data file beside it. */
export interface ModelFiles {
  readonly model: Fill;
  readonly data?: { readonly name: string; readonly fill: Fill };
}

export function textWriter(text: string): Fill {
  return function* (write) {
    write(text);
    yield 1;
  };
}
