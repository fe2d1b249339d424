// The window's end of the contract with the main process.
import type { DocumentApi } from '$contract/document-api';
import type { Job } from '$contract/job';
import type { Saving } from '$contract/saving';
import { BRIDGE_NAME } from '$contract/shell-api';
import type { Answer, Bridge, DocumentId, ShellApi, Ticket } from '$contract/shell-api';

/** An answer on its way. Only a job reports progress, and stops when it is called off. */
export interface Pending<Result> extends Promise<Result> {
  onProgress?: (fraction: number) => void;
  cancel(): void;
}

type Outcome<Result> = Result extends Job<infer Final> ? Final : Result;

export type RemoteDocument = {
  [Method in keyof DocumentApi]: (
    ...args: Parameters<DocumentApi[Method]>
  ) => Pending<Outcome<ReturnType<DocumentApi[Method]>>>;
} & {
  /** Gives the name of the file that the user chose. */
  save(saving: Saving, suggestedName: string): Pending<string>;
};

/** The document is gone, or the question was called off. That is nothing to report. */
export class StaleError extends Error {}

const bridge = Reflect.get(window, BRIDGE_NAME) as Bridge;

export const { listen, pathOf } = bridge;

export const shell = forwarding<ShellApi>((method, args) => bridge.tell(method, args));

const unanswered = new Map<Ticket, Pending<unknown>>();
let latestTicket: Ticket = 0;

listen('progress', ({ ticket, fraction }) => unanswered.get(ticket)?.onProgress?.(fraction));

export function remoteDocument(document: DocumentId): RemoteDocument {
  return forwarding<RemoteDocument>((method, args) => {
    const ticket = ++latestTicket;
    if (method !== 'save') return pending(ticket, bridge.ask({ document, ticket, method, args }));
    const [saving, name] = args as Parameters<RemoteDocument['save']>;
    return pending(ticket, bridge.save({ document, ticket, saving, name }));
  });
}

function pending(ticket: Ticket, answer: Promise<Answer>): Pending<unknown> {
  const result = answer.finally(() => unanswered.delete(ticket)).then(valueOf);
  const cancel = (): void => void (unanswered.has(ticket) && shell.cancel(ticket));
  const asked = Object.assign(result, { cancel });
  unanswered.set(ticket, asked);
  return asked;
}

function valueOf(answer: Answer): unknown {
  if (answer.kind === 'fault') throw new Error(answer.message);
  if (answer.kind === 'stale') throw new StaleError('The model has been closed or reloaded.');
  return answer.value;
}

function forwarding<Api extends object>(
  send: (method: keyof Api, args: unknown[]) => unknown,
): Api {
  return new Proxy({} as Api, {
    get(_target, method) {
      return (...args: unknown[]) => send(method as keyof Api, args);
    },
  });
}
