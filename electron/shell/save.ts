import path from 'node:path';
import { dialog } from 'electron';
import { FILE_KINDS } from '../contract/saving';
import type { ApiResponse, SaveRequest } from '../contract/shell-api';
import type { AppWindow } from './app-window';

const MAX_NAME_LENGTH = 120;

/** Where the latest file was saved, which is where the next one is offered. */
let latestFolder: string | undefined;

/** Asks where to save, and has the window's document write there. */
export async function saveByDialog(request: SaveRequest, window: AppWindow): Promise<ApiResponse> {
  const { document, requestId, context, saving, name } = request;
  const folder = latestFolder ?? path.dirname(window.slot.path ?? '');
  const { canceled, filePath: target } = await dialog.showSaveDialog(window.frame, {
    defaultPath: path.join(folder, `${asFileName(name)}.${saving.kind}`),
    filters: [{ name: FILE_KINDS[saving.kind], extensions: [saving.kind] }],
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  if (canceled) return { kind: 'stale' };

  latestFolder = path.dirname(target);
  const task = {
    type: 'save',
    requestId,
    context,
    saving,
    target,
    draftId: crypto.randomUUID(),
  } as const;
  const response = await window.slot.ask(document, task);
  // A window that waits to close must know this before the page can say so.
  if (response.kind === 'value' && saving.what === 'edited') window.markSaved(saving.edits);
  return response.kind === 'value' ? { kind: 'value', value: path.basename(target) } : response;
}

/** Names in models hold slashes, colons and anything else. */
function asFileName(name: string): string {
  const plain = name.slice(-MAX_NAME_LENGTH).replace(/[^\p{L}\p{N}._-]+/gu, '_');
  return plain.replace(/^[._]+/, '') || 'untitled';
}
