import { Menu, clipboard, type MenuItemConstructorOptions } from 'electron';
import {
  COMMANDS,
  COMMAND_IDS,
  COPY_AS_CODE,
  GRAPH_MENU,
  SELECTION_MENU,
  isForText,
  isShellCommand,
  type CommandId,
  type CommandSections,
  type CopyItem,
  type Submenu,
} from '../contract/commands';
import type { FileEntry } from '../contract/shell-api';
import type { AppWindow } from './app-window';
import { runCommand } from './run-command';
import type { Windows } from './windows';

type Item = MenuItemConstructorOptions;

const IS_MAC = process.platform === 'darwin';

/** The menu bar and the pop-up menus. Both show the commands' states in the window at hand. */
export class Menus {
  private listedFiles: string | undefined;

  constructor(private readonly windows: Windows) {}

  /** Building the bar is slow and closes an open menu, so it is rebuilt for new files only. */
  update(window = this.windows.of(undefined)): void {
    const files = JSON.stringify(this.windows.settings.current.recentFiles);
    if (files !== this.listedFiles) Menu.setApplicationMenu(Menu.buildFromTemplate(this.bar()));
    this.listedFiles = files;
    showStates(Menu.getApplicationMenu(), window);
  }

  popUp(sections: CommandSections, window: AppWindow, position?: { x: number; y: number }): void {
    const menu = Menu.buildFromTemplate(this.sections(...sections));
    showStates(menu, window);
    menu.popup({ window: window.frame, ...position });
  }

  private bar(): Item[] {
    const { recentFiles, samples } = this.windows.sharedState;
    const recent = this.sections(
      recentFiles.map((file) => this.fileItem(file, `${file.name}  –  ${file.note}`)),
      ['clear-recent'],
    );
    const themes = this.sections(['theme-system', 'theme-light', 'theme-dark']);
    const file = this.sections(
      [
        'open',
        'open-folder',
        { id: 'open-recent', label: 'Open Recent', submenu: recent },
        { label: 'Open Sample', submenu: samples.map((each) => this.fileItem(each, each.name)) },
      ],
      ['save-as'],
      ['compare', 'swap-compared', 'copy-diff-command'],
      ['load-overlay', 'load-supported'],
      ['run-model', 'load-inputs', 'load-dump'],
      ['export-picture', 'convert', 'save-header'],
      ['reload', 'previous-dump', 'next-dump'],
      IS_MAC ? [{ role: 'close' }] : [{ role: 'close' }, { role: 'quit' }],
    );
    const edit = this.sections(
      // On macOS a text box has no undo without these roles.
      IS_MAC ? [{ role: 'undo' }, { role: 'redo' }] : [],
      ['undo-edit', 'redo-edit'],
      [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }],
      ['copy-name', 'copy-path', { label: 'Copy As', sections: [COPY_AS_CODE] }, 'copy-picture'],
      ['find'],
      ['rename', 'set-sizes', 'add-output', 'remove-output', 'set-metadata'],
      ['preview-edits', 'discard-edits'],
    );
    const view = this.sections(
      ['zoom-in', 'zoom-out', 'actual-size', 'fit'],
      ['show-sidebar', 'show-inspector', 'show-minimap', 'maximize-tab'],
      ['file-order', 'expand-rows', 'collapse-rows'],
      ['show-weights', 'show-shapes', 'show-cost', 'show-memory', 'show-run', 'show-edits'],
      ['show-checks', 'check-neural-engine'],
      [{ label: 'Theme', submenu: themes }, { role: 'togglefullscreen' }],
    );
    const go = this.sections(
      ['back', 'forward'],
      ['next-change', 'previous-change'],
      ['go-to-non-finite', 'go-to-divergence'],
      ['next-function', 'previous-function'],
      ['go-to-path', 'go-to-start', 'select-model'],
      ['next-panel', 'previous-panel'],
    );
    const help = this.sections(['command-palette', 'show-keys'], IS_MAC ? [] : [{ role: 'about' }]);
    return [
      ...(IS_MAC ? [{ role: 'appMenu' } as const] : []),
      { label: '&File', submenu: file },
      { label: '&Edit', submenu: edit },
      { label: '&Selection', submenu: this.sections(...SELECTION_MENU) },
      { label: '&View', submenu: view },
      { label: 'G&raph', submenu: this.sections(...GRAPH_MENU) },
      { label: '&Go', submenu: go },
      ...(IS_MAC ? [{ role: 'windowMenu' } as const] : []),
      { label: '&Help', role: 'help', submenu: help },
    ];
  }

  private sections(...sections: (readonly (CommandId | CopyItem | Submenu | Item)[])[]): Item[] {
    return sections
      .filter((section) => section.length > 0)
      .flatMap((section) => [{ type: 'separator' } as const, ...section])
      .slice(1)
      .map((item) => {
        if (typeof item === 'string') return this.commandItem(item);
        if ('sections' in item)
          return { label: item.label, submenu: this.sections(...item.sections) };
        return 'text' in item ? copyItem(item) : item;
      });
  }

  private commandItem(id: CommandId): Item {
    const { label, keys, isSwitch } = COMMANDS[id];
    return {
      id,
      label,
      type: isSwitch ? 'checkbox' : 'normal',
      // The page handles the keys, since it knows when they are meant for a text box. On macOS a
      // menu's keys cannot be for show only.
      accelerator: keys?.find((each) => !(IS_MAC && isForText(each))),
      registerAccelerator: false,
      click: (_item, frame) => runCommand(id, this.windows, this.windows.of(frame)),
    };
  }

  private fileItem({ path }: FileEntry, label: string): Item {
    return {
      // A single & would mark the next letter as a key.
      label: label.replaceAll('&', '&&'),
      click: (_item, frame) => this.windows.open({ targets: [path] }, this.windows.of(frame)),
    };
  }
}

function copyItem({ label, text }: CopyItem): Item {
  return { label, click: () => void clipboard.writeText(text) };
}

function showStates(menu: Menu | null, window: AppWindow | undefined): void {
  for (const id of COMMAND_IDS) {
    const item = menu?.getMenuItemById(id);
    if (!item) continue;
    const state = window?.commandStates[id];
    item.enabled = state?.isEnabled ?? isShellCommand(id);
    item.checked = state?.isOn ?? false;
  }
}
