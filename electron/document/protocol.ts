// The messages between the main process and a document's worker thread.
import type { DocumentApi } from '../contract/document-api';
import type { Answer } from '../contract/shell-api';

export interface Opened {
  readonly type: 'opened';
  /** The same however the model was reached: by its folder, or by any of its files. */
  readonly path: string;
  /** Every file that was read or missed for it, and when that began. */
  readonly files: readonly string[];
  readonly readSince: number;
}

interface Refused {
  readonly type: 'refused';
  /** A clause that can follow the file's name. */
  readonly cause: string;
  /** The models that a folder holds, if there were several. */
  readonly choices: readonly string[];
}

export type Opening = Opened | Refused;

export type WorkerRequest =
  | { readonly type: 'rehearse' | 'open'; readonly target: string }
  | {
      readonly type: 'call';
      readonly id: number;
      readonly method: keyof DocumentApi;
      readonly args: readonly unknown[];
    };

export type WorkerReply =
  | Opening
  | { readonly type: 'progress'; readonly fraction: number }
  | { readonly type: 'answer'; readonly id: number; readonly answer: Answer };
