// The window's end of the contract with the main process.
import type { DocumentApi, Remote } from '$contract/document-api';
import { BRIDGE_NAME, type Bridge, type DocumentId, type ShellApi } from '$contract/shell-api';

export type RemoteDocument = Remote<DocumentApi>;

/** The document that was asked is gone. That ends the asker's work, and is nothing to report. */
export class StaleError extends Error {}

const bridge = Reflect.get(window, BRIDGE_NAME) as Bridge;

export const { listen, pathOf } = bridge;

export const shell = forwarding<ShellApi>((method, args) => bridge.tell(method, args));

export function remoteDocument(id: DocumentId): RemoteDocument {
  return forwarding<RemoteDocument>(async (method, args) => {
    const answer = await bridge.ask(id, method, args);
    if (answer.kind === 'fault') throw new Error(answer.message);
    if (answer.kind === 'stale') throw new StaleError('The model has been closed or reloaded.');
    return answer.value;
  });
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
