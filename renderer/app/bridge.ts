// The window's end of the contract with the main process.
import type { DocumentApi } from '$contract/document-api';
import type { Job } from '$contract/job';
import type { Saving } from '$contract/saving';
import { BRIDGE_NAME } from '$contract/shell-api';
import type { Answer, Bridge, DocumentId, ShellApi, Ticket } from '$contract/shell-api';
import { TOPICS, type Topic, type Topics } from '$contract/topics';

/** An answer on its way. Only a job reports progress, and stops when it is called off. */
export interface Pending<Result> extends Promise<Result> {
  onProgress?: (fraction: number) => void;
  cancel(): void;
}

type Outcome<Result> = Result extends Job<infer Final> ? Final : Result;

/** An interface as seen from the window. */
type Remote<Api> = {
  [Method in keyof Api]: Api[Method] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Pending<Outcome<Awaited<Result>>>
    : never;
};

export type RemoteDocument = Remote<DocumentApi> & {
  [Name in Topic]: Remote<Required<Topics>[Name]>;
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
  const asking = (topic?: Topic) => (method: string, args: unknown[]) =>
    pending((ticket) => bridge.ask({ document, ticket, topic, method, args }));
  const save: RemoteDocument['save'] = (saving, name) =>
    pending((ticket) => bridge.save({ document, ticket, saving, name })) as Pending<string>;
  const topics = TOPICS.map((topic) => [topic, forwarding(asking(topic))]);
  return forwarding<RemoteDocument>(asking(), { ...Object.fromEntries(topics), save });
}

function pending(ask: (ticket: Ticket) => Promise<Answer>): Pending<unknown> {
  const ticket = ++latestTicket;
  const result = ask(ticket)
    .finally(() => unanswered.delete(ticket))
    .then(valueOf);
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

/** An object that has the `members`, and sends every other call on. */
function forwarding<Api extends object>(
  send: (method: keyof Api & string, args: unknown[]) => unknown,
  members: Partial<Api> = {},
): Api {
  return new Proxy(members as Api, {
    get(target, name: keyof Api & string) {
      return Object.hasOwn(target, name) ? target[name] : (...args: unknown[]) => send(name, args);
    },
  });
}
