import { BrowserWindow, clipboard, ipcMain } from 'electron';
import type { IpcMainEvent, IpcMainInvokeEvent } from 'electron';
import { CHANNELS, type ApiRequest, type SaveRequest, type ShellApi } from '../contract/shell-api';
import { messageOf } from '../contract/wording';
import type { AppWindow } from './app-window';
import { copyImage } from './copy-image';
import { isOurPage, openKnownLink } from './lockdown';
import type { Menus } from './menus';
import { runCommand } from './run-command';
import { saveByDialog } from './save';
import type { Windows } from './windows';

/** Listing a recent file rebuilds the menus, which would compete with the first frames. */
const REMEMBER_DELAY_MS = 150;

/** Answers what the pages send. */
export function serveWindows(windows: Windows, menus: Menus): void {
  const senderOf = (event: IpcMainEvent | IpcMainInvokeEvent): AppWindow | undefined => {
    const window = windows.of(BrowserWindow.fromWebContents(event.sender));
    const isOurs = window?.frame.webContents === event.sender && isOurPage(event.senderFrame);
    return isOurs ? window : undefined;
  };

  ipcMain.on(CHANNELS.shell, (event, method: keyof ShellApi, args: unknown[]) => {
    const window = senderOf(event);
    const api = window && shellApi(window, windows, menus);
    try {
      if (api && Object.hasOwn(api, method))
        Reflect.apply(Reflect.get(api, method), undefined, args);
    } catch (error) {
      window?.send('notice', { text: messageOf(error), tone: 'warning' });
    }
  });

  ipcMain.handle(
    CHANNELS.document,
    (event, { document, ...apiRequest }: ApiRequest) =>
      senderOf(event)?.slot.ask(document, { ...apiRequest, type: 'call' }) ?? {
        kind: 'stale',
      },
  );

  ipcMain.handle(CHANNELS.save, (event, request: SaveRequest) => {
    const window = senderOf(event);
    return window ? window.slot.saves.track(saveByDialog(request, window)) : { kind: 'stale' };
  });
}

function shellApi(window: AppWindow, windows: Windows, menus: Menus): ShellApi {
  return {
    connect: () => window.connect(windows.sharedState),
    open: (targets) => windows.open({ targets }, window),
    openTogether: (targets) => void windows.openTogether(targets, window),
    cancelLoad: () => window.slot.empty(),
    cancel: (requestId) => window.slot.cancel(requestId),
    reportShown(document) {
      void window.slot.confirmShown(document);
      if (window.edits.isUnsaved) window.send('edits', window.edits.list);
      const { path } = window.slot;
      if (path) setTimeout(() => windows.remember(path), REMEMBER_DELAY_MS);
    },
    reportFailure: (reason) => window.slot.fail(reason),
    run: (command) => runCommand(command, windows, window),
    reportEdits: (edits, isUnsaved) => window.setEdits(edits, isUnsaved),
    reportCommands(states) {
      window.commandStates = states;
      menus.update();
    },
    showMenu: (sections, position) => menus.popUp(sections, window, position),
    changeSettings: (change) => windows.settings.change(change),
    copy: (text) => void clipboard.writeText(text),
    copyImage: (png) => void copyImage(png),
    openLink: openKnownLink,
  };
}
