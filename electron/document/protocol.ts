// The messages between the main process and a document's worker thread.
import type { DocumentApi } from '../contract/document-api';

export interface OpenFailure {
  /** The cause, as a clause that can follow the file's name. */
  readonly cause: string;
  /** The models that a folder holds, if there were several. */
  readonly choices?: readonly string[];
}

export type WorkerRequest =
  | { readonly type: 'open'; readonly target: string }
  | {
      readonly type: 'call';
      readonly id: number;
      readonly method: keyof DocumentApi;
      readonly args: readonly unknown[];
    };

export type WorkerReply =
  | { readonly type: 'progress'; readonly fraction: number }
  | { readonly type: 'opened'; readonly path: string }
  | { readonly type: 'refused'; readonly failure: OpenFailure }
  | { readonly type: 'result'; readonly id: number; readonly value: unknown }
  | { readonly type: 'fault'; readonly id: number; readonly message: string };
