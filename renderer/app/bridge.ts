// The window's end of the contract with the main process.
import type { Context, DocumentApi } from '$contract/api';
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

/** An interface as seen from the window. */
type Remote<Api> = {
  [Method in keyof Api]: Api[Method] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Pending<Outcome<Result>>
    : never;
};

export type RemoteDocument = {
  readonly [Name in keyof DocumentApi]-?: Remote<NonNullable<DocumentApi[Name]>>;
} & {
  /** It goes with every question. An analysis joins it when it is done, so that no answer waits for one. */
  context: Context;
  /** Gives the name of the file that the user chose. */
  save(saving: Saving, suggestedName: string): Pending<string>;
};

/** The document is gone, or the question was called off. That is nothing to report. */
export class StaleError extends Error {}

const bridge = Reflect.get(window, BRIDGE_NAME) as Bridge;

export const { listen, pathOf } = bridge;

export const shell = forwarding<ShellApi>(
  (method) =>
    (...args: unknown[]) =>
      bridge.tell(method, args),
);

const unanswered = new Map<Ticket, Pending<unknown>>();
let latestTicket: Ticket = 0;

listen('progress', ({ ticket, fraction }) => unanswered.get(ticket)?.onProgress?.(fraction));

export function remoteDocument(document: DocumentId): RemoteDocument {
  const save: RemoteDocument['save'] = (saving, name) =>
    pending((ticket) => bridge.save({ document, ticket, context: remote.context, saving, name }));
  const remote = forwarding<RemoteDocument>(
    (name) =>
      forwarding((method) => (...args: unknown[]) => {
        const question = {
          document,
          context: remote.context,
          namespace: name as keyof DocumentApi,
          method,
          args,
        };
        return pending((ticket) => bridge.ask({ ...question, ticket }));
      }),
    { context: {}, save },
  );
  return remote;
}

function pending<Result>(ask: (ticket: Ticket) => Promise<Answer>): Pending<Result> {
  const ticket = ++latestTicket;
  const result = ask(ticket)
    .finally(() => unanswered.delete(ticket))
    .then(valueOf) as Promise<Result>;
  const cancel = (): void => void (unanswered.has(ticket) && shell.cancel(ticket));
  const asked = Object.assign(result, { cancel });
  unanswered.set(ticket, asked);
  return asked;
}

function valueOf(answer: Answer): unknown {
  if (answer.kind === 'error') throw new Error(answer.message);
  if (answer.kind === 'stale') throw new StaleError('The model has been closed or reloaded.');
  return answer.value;
}

/** An object that has the `members`, and makes up any other when it is asked for. */
function forwarding<Api extends object>(
  memberOf: (name: keyof Api & string) => unknown,
  members: Partial<Api> = {},
): Api {
  return new Proxy(members as Api, {
    get(target, name: keyof Api & string) {
      return Object.hasOwn(target, name) ? target[name] : memberOf(name);
    },
  });
}
