// The window's end of the contract with the main process.
import type { Context, DocumentApi } from '$contract/api';
import type { Job } from '$contract/job';
import type { Saving } from '$contract/saving';
import { BRIDGE_NAME } from '$contract/shell-api';
import type { ApiResponse, Bridge, DocumentId, ShellApi, RequestId } from '$contract/shell-api';

/** A response on its way. Only a job reports progress, and stops when it is cancelled. */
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
  /** The context of every request. An analysis joins it when it is done, so that none waits for it. */
  context: Context;
  /** Gives the name of the file that the user chose. */
  save(saving: Saving, suggestedName: string): Pending<string>;
};

/** The document is gone, or the request was cancelled. That is nothing to report. */
export class StaleError extends Error {}

const bridge = Reflect.get(window, BRIDGE_NAME) as Bridge;

export const { listen, pathOf } = bridge;

export const shell = forwarding<ShellApi>(
  (method) =>
    (...args: unknown[]) =>
      bridge.tell(method, args),
);

const pendingRequests = new Map<RequestId, Pending<unknown>>();
let latestRequestId: RequestId = 0;

listen('progress', ({ requestId, fraction }) =>
  pendingRequests.get(requestId)?.onProgress?.(fraction),
);

export function remoteDocument(document: DocumentId): RemoteDocument {
  const save: RemoteDocument['save'] = (saving, name) =>
    pending((requestId) =>
      bridge.save({ document, requestId, context: remote.context, saving, name }),
    );
  const remote = forwarding<RemoteDocument>(
    (name) =>
      forwarding((method) => (...args: unknown[]) => {
        const apiRequest = {
          document,
          context: remote.context,
          namespace: name as keyof DocumentApi,
          method,
          args,
        };
        return pending((requestId) => bridge.ask({ ...apiRequest, requestId }));
      }),
    { context: {}, save },
  );
  return remote;
}

function pending<Result>(ask: (requestId: RequestId) => Promise<ApiResponse>): Pending<Result> {
  const requestId = ++latestRequestId;
  const result = ask(requestId)
    .finally(() => pendingRequests.delete(requestId))
    .then(valueOf) as Promise<Result>;
  const cancel = (): void => void (pendingRequests.has(requestId) && shell.cancel(requestId));
  const asked = Object.assign(result, { cancel });
  pendingRequests.set(requestId, asked);
  return asked;
}

function valueOf(response: ApiResponse): unknown {
  if (response.kind === 'error') throw new Error(response.message);
  if (response.kind === 'stale') throw new StaleError('The model has been closed or reloaded.');
  return response.value;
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
