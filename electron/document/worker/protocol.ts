// The messages between the main process and a document's worker thread.
import type { Edit } from '../../contract/edits-api';
import type { Saving } from '../../contract/saving';
import type { ApiResponse, ApiRequest, RequestId } from '../../contract/shell-api';

/** The model that a worker is to open. */
export interface OpenRequest {
  readonly target: string;
  /** The model to compare it with. */
  readonly earlier?: string;
  /** With these, it is compared with what they make of it. */
  readonly edits?: readonly Edit[];
}

export interface Opened {
  readonly type: 'opened';
  /** The model's path is the same however it was reached: by its folder, or by any of its files. */
  readonly path: string;
  /** Every file that was read or missed for it, and when that began. */
  readonly files: readonly string[];
  readonly readSince: number;
  /** The dumps that it is one of, in order. */
  readonly series: readonly string[];
}

interface OpenFailure {
  readonly type: 'failed';
  /** A clause that can follow the file's name. */
  readonly reason: string;
  /** The models that a folder holds, if there were several. */
  readonly choices: readonly string[];
}

export type OpenResult = Opened | OpenFailure;

/** A request that gets a response. */
export type Task = Pick<ApiRequest, 'requestId' | 'context'> &
  (
    | ({ readonly type: 'call' } & Pick<ApiRequest, 'namespace' | 'method' | 'args'>)
    | {
        readonly type: 'save';
        readonly saving: Saving;
        readonly target: string;
        /** The id by which the main thread finds the drafts of a worker that has ended. */
        readonly draftId: string;
      }
  );

export type WorkerRequest =
  | Task
  | ({ readonly type: 'open' } & OpenRequest)
  | { readonly type: 'warm-up'; readonly targets: readonly string[]; readonly passes: number }
  | { readonly type: 'cancel'; readonly requestId: RequestId };

export type WorkerReply =
  | OpenResult
  /** The progress of a request, or without an id that of opening. */
  | { readonly type: 'progress'; readonly requestId?: RequestId; readonly fraction: number }
  | { readonly type: 'response'; readonly requestId: RequestId; readonly response: ApiResponse };
