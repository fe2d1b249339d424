import { BrowserWindow, clipboard, ipcMain } from 'electron';
import type { IpcMainEvent, IpcMainInvokeEvent } from 'electron';
import type { DocumentApi } from '../contract/document-api';
import { CHANNELS, type DocumentId, type ShellApi } from '../contract/shell-api';
import type { AppWindow } from './app-window';
import { isOurPage, openKnownLink } from './lockdown';
import type { Menus } from './menus';
import { runCommand } from './run-command';
import type { Windows } from './windows';

/** Answers what the pages send. */
export function serveWindows(windows: Windows, menus: Menus): void {
  const senderOf = (event: IpcMainEvent | IpcMainInvokeEvent): AppWindow | undefined => {
    const frame = BrowserWindow.fromWebContents(event.sender);
    return frame && isOurPage(event.senderFrame) ? windows.of(frame) : undefined;
  };

  ipcMain.on(CHANNELS.shell, (event, method: keyof ShellApi, args: unknown[]) => {
    const window = senderOf(event);
    if (window) Reflect.apply(shellApi(window, windows, menus)[method], undefined, args);
  });

  ipcMain.handle(
    CHANNELS.document,
    (event, id: DocumentId, method: keyof DocumentApi, args: unknown[]) =>
      senderOf(event)?.slot.ask(id, method, args) ?? { kind: 'stale' },
  );
}

function shellApi(window: AppWindow, windows: Windows, menus: Menus): ShellApi {
  return {
    connect() {
      window.send('surroundings', windows.surroundings);
      window.connect();
    },
    open: (targets) => windows.open({ targets }, window),
    cancelLoad: () => window.slot.empty(),
    adopt(document) {
      window.slot.releaseBefore(document);
      if (window.slot.path) windows.remember(window.slot.path);
    },
    run: (command) => runCommand(command, windows, window),
    reportCommands(states) {
      window.commandStates = states;
      menus.update();
    },
    showMenu: (sections, position) => menus.popUp(sections, window, position),
    changeSettings: (change) => windows.settings.change(change),
    copy: (text) => void clipboard.writeText(text),
    openLink: openKnownLink,
  };
}
