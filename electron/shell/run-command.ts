import path from 'node:path';
import { app, dialog, type OpenDialogOptions } from 'electron';
import { isShellCommand, type CommandId, type ShellCommandId } from '../contract/commands';
import type { ArraysRole } from '../contract/run-api';
import type { AppWindow } from './app-window';
import type { Windows } from './windows';

type Action = (windows: Windows, window: AppWindow | undefined) => void;

/** The formats are loaded only now, since they would delay the first window. */
async function fileDialog(): Promise<OpenDialogOptions> {
  const { OPENABLE_EXTENSIONS, PACKAGE_MARKERS } = await import('../document/open/openable');
  return {
    title: 'Open a Model',
    properties: ['openFile', 'multiSelections'],
    filters: [
      { name: 'Models', extensions: [...OPENABLE_EXTENSIONS] },
      // Where a package is a folder, which this dialog cannot pick, a file in it stands for it.
      {
        name: `Packages (${PACKAGE_MARKERS.join(', ')})`,
        extensions: PACKAGE_MARKERS.map((marker) => path.extname(marker).slice(1)),
      },
      { name: 'All Files', extensions: ['*'] },
    ],
  };
}

/** On Windows and Linux, one dialog cannot pick both files and folders. */
const FOLDER_DIALOG: OpenDialogOptions = {
  title: 'Open a Model’s Folder',
  properties: ['openDirectory'],
};

const ATTACHMENT_DIALOGS = {
  overlay: { title: 'Load a Profile, a Compute Plan or a Table', properties: ['openFile'] },
  supported: { title: 'Load a List of Supported Operators', properties: ['openFile'] },
} satisfies Record<string, OpenDialogOptions>;

const NUMPY_FILTERS = [{ name: 'NumPy arrays', extensions: ['npz', 'npy'] }];

const ARRAYS_DIALOGS: Record<ArraysRole, OpenDialogOptions> = {
  inputs: {
    title: 'Load Inputs for a Run',
    properties: ['openFile', 'multiSelections'],
    filters: NUMPY_FILTERS,
  },
  dump: { title: 'Load Dumped Values', properties: ['openFile'], filters: NUMPY_FILTERS },
};

const ACTIONS: Record<ShellCommandId, Action> = {
  open: (windows, window) => void fileDialog().then((kind) => openByDialog(kind, windows, window)),
  'open-folder': (windows, window) => void openByDialog(FOLDER_DIALOG, windows, window),
  compare: (windows, window) => void compareByDialog(windows, window),
  'swap-compared': (_windows, window) => {
    const { path: earlier, earlier: target } = window?.slot ?? {};
    if (target !== undefined) void window?.slot.load({ target, earlier });
  },
  'preview-edits': (windows, window) => window && windows.preview(window),
  'load-overlay': (_windows, window) => void attachByDialog('overlay', window),
  'load-supported': (_windows, window) => void attachByDialog('supported', window),
  'load-inputs': (_windows, window) => void loadArraysByDialog('inputs', window),
  'load-dump': (_windows, window) => void loadArraysByDialog('dump', window),
  'clear-recent': ({ settings }) => {
    settings.change({ recentFiles: [] });
    app.clearRecentDocuments();
  },
  reload: (windows, window) => {
    const status = window?.slot.status;
    if (status?.phase !== 'failed') void window?.reloadAfterAsking();
    else if (window?.slot.previewed) void window.slot.preview(window.slot.previewed);
    else if (status.earlier) windows.compare(status.earlier.path, status.file.path, window);
    else windows.open({ targets: [status.file.path] }, window);
  },
  'previous-dump': (_windows, window) => void window?.slot.stepInSeries(-1),
  'next-dump': (_windows, window) => void window?.slot.stepInSeries(1),
  'theme-system': ({ settings }) => settings.change({ theme: 'system' }),
  'theme-light': ({ settings }) => settings.change({ theme: 'light' }),
  'theme-dark': ({ settings }) => settings.change({ theme: 'dark' }),
};

/** Carries a command out, or passes it to the window whose job it is. */
export function runCommand(id: CommandId, windows: Windows, window: AppWindow | undefined): void {
  if (isShellCommand(id)) ACTIONS[id](windows, window);
  else window?.send('command', id);
}

async function attachByDialog(
  kind: keyof typeof ATTACHMENT_DIALOGS,
  window: AppWindow | undefined,
): Promise<void> {
  for (const file of await chooseBeside(window, ATTACHMENT_DIALOGS[kind]))
    window?.send('attach', { file, kind });
}

async function loadArraysByDialog(role: ArraysRole, window: AppWindow | undefined): Promise<void> {
  for (const file of await chooseBeside(window, ARRAYS_DIALOGS[role]))
    window?.send('arrays', { file, role });
}

/** The files that the user picks, starting in the folder of the window's model. */
async function chooseBeside(
  window: AppWindow | undefined,
  kind: OpenDialogOptions,
): Promise<string[]> {
  if (!window?.slot.path) return [];
  const options = { ...kind, defaultPath: path.dirname(window.slot.path) };
  return (await dialog.showOpenDialog(window.frame, options)).filePaths;
}

async function compareByDialog(windows: Windows, window: AppWindow | undefined): Promise<void> {
  const earlier = window?.slot.earlier ?? window?.slot.path;
  if (!window || earlier === undefined) return;
  const { filePaths } = await dialog.showOpenDialog(window.frame, {
    ...(await fileDialog()),
    title: `Compare ${path.basename(earlier)} With`,
    properties: ['openFile'],
    defaultPath: path.dirname(earlier),
  });
  for (const target of filePaths) windows.compare(earlier, target);
}

async function openByDialog(
  kind: OpenDialogOptions,
  windows: Windows,
  window: AppWindow | undefined,
): Promise<void> {
  const latest = windows.settings.current.recentFiles.at(0);
  const options = { ...kind, defaultPath: latest ? path.dirname(latest) : app.getPath('home') };
  const { canceled, filePaths } = await (window
    ? dialog.showOpenDialog(window.frame, options)
    : dialog.showOpenDialog(options));
  if (!canceled) windows.open({ targets: filePaths }, window);
}
