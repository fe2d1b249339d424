// The messages between the main process and a document's worker thread.
import type { Saving } from '../../contract/saving';
import type { Answer, Question, Ticket } from '../../contract/shell-api';

/** What a worker is to open. */
export interface Wanted {
  readonly target: string;
  /** The model to compare it with. */
  readonly earlier?: string;
}

export interface Opened {
  readonly type: 'opened';
  /** The same however the model was reached: by its folder, or by any of its files. */
  readonly path: string;
  /** Every file that was read or missed for it, and when that began. */
  readonly files: readonly string[];
  readonly readSince: number;
  /** The dumps that it is one of, in order. */
  readonly series: readonly string[];
}

interface Refused {
  readonly type: 'refused';
  /** A clause that can follow the file's name. */
  readonly reason: string;
  /** The models that a folder holds, if there were several. */
  readonly choices: readonly string[];
}

export type Opening = Opened | Refused;

/** What gets an answer. */
export type Task = Pick<Question, 'ticket' | 'context'> &
  (
    | ({ readonly type: 'call' } & Pick<Question, 'namespace' | 'method' | 'args'>)
    | {
        readonly type: 'save';
        readonly saving: Saving;
        readonly target: string;
        /** By which the main thread finds the drafts of a worker that has ended. */
        readonly draftId: string;
      }
  );

export type WorkerRequest =
  | Task
  | ({ readonly type: 'open' } & Wanted)
  | { readonly type: 'rehearse'; readonly target: string }
  | { readonly type: 'cancel'; readonly ticket: Ticket };

export type WorkerReply =
  | Opening
  /** Without a ticket, of the opening. */
  | { readonly type: 'progress'; readonly ticket?: Ticket; readonly fraction: number }
  | { readonly type: 'answer'; readonly ticket: Ticket; readonly answer: Answer };
