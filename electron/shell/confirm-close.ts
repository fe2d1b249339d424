import { dialog, type BrowserWindow } from 'electron';
import type { Saves } from './saves';

const [WAIT, STOP, CANCEL] = [0, 1, 2];

/**
 * Asks what to do about a save that is under way, and tells whether the window may close. It stays
 * for a save that was waited for and failed, to show the error.
 */
export async function confirmClose(
  frame: BrowserWindow,
  saves: Saves,
  verb: 'Close' | 'Quit',
): Promise<boolean> {
  const settled = saves.settled();
  const { response } = await dialog.showMessageBox(frame, {
    type: 'warning',
    title: 'Netloupe',
    message: 'A file is still being saved.',
    detail: 'If you stop now, nothing is written, and a file that it would replace stays as it is.',
    buttons: [`${verb} When Saved`, `Stop and ${verb}`, 'Cancel'],
    defaultId: WAIT,
    cancelId: CANCEL,
    noLink: true,
  });
  return response === STOP || (response === WAIT && (await settled) === undefined);
}
