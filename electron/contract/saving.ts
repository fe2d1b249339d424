import type { Slice, TensorRef } from './weights-api';

/** The kinds of file that the app writes, by extension. */
export const FILE_KINDS = { npy: 'NumPy array', csv: 'CSV table' } as const;

export type FileKind = keyof typeof FILE_KINDS;

/** Something of a model that can be written to a file. */
export type Saving =
  | { readonly kind: 'npy'; readonly tensor: TensorRef }
  | { readonly kind: 'csv'; readonly tensor: TensorRef; readonly slice: Slice };
