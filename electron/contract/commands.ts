export interface Command {
  readonly label: string;
  /** In Electron's spelling. Menus show the first. */
  readonly keys?: readonly string[];
  /** It is on or off, and menus tick it. */
  readonly isSwitch?: boolean;
}

/** Commands that the main process carries out. */
export const SHELL_COMMANDS = {
  open: { label: 'Open…', keys: ['CmdOrCtrl+O'] },
  'open-folder': { label: 'Open Folder…', keys: ['CmdOrCtrl+Shift+O'] },
  'clear-recent': { label: 'Clear Recent Files' },
  reload: { label: 'Reload', keys: ['F5', 'CmdOrCtrl+R'] },
  'theme-system': { label: 'System Theme', isSwitch: true },
  'theme-light': { label: 'Light Theme', isSwitch: true },
  'theme-dark': { label: 'Dark Theme', isSwitch: true },
} as const satisfies Record<string, Command>;

/** Commands that a window carries out. */
export const WINDOW_COMMANDS = {
  'command-palette': { label: 'All Commands…', keys: ['CmdOrCtrl+Shift+P', 'F1'] },
  find: { label: 'Find…', keys: ['CmdOrCtrl+F'] },
  'go-to-path': { label: 'Go to Structure Path…', keys: ['CmdOrCtrl+G'] },
  'copy-path': { label: 'Copy Structure Path', keys: ['CmdOrCtrl+Shift+C'] },
  back: { label: 'Back', keys: ['Alt+Left', 'Backspace'] },
  forward: { label: 'Forward', keys: ['Alt+Right', 'Shift+Backspace'] },
  'go-to-start': { label: 'Go to the Input', keys: ['CmdOrCtrl+Home'] },
  'select-model': { label: 'Model Properties', keys: ['CmdOrCtrl+Enter'] },
  'zoom-in': { label: 'Zoom In', keys: ['CmdOrCtrl+=', '=', 'Plus'] },
  'zoom-out': { label: 'Zoom Out', keys: ['CmdOrCtrl+-', '-'] },
  'actual-size': { label: 'Actual Size', keys: ['CmdOrCtrl+0'] },
  fit: { label: 'Fit to Window', keys: ['CmdOrCtrl+9'] },
  'show-sidebar': { label: 'Show Sidebar', keys: ['CmdOrCtrl+B'], isSwitch: true },
  'show-inspector': { label: 'Show Inspector', keys: ['CmdOrCtrl+Shift+B'], isSwitch: true },
  'show-minimap': { label: 'Show Minimap', isSwitch: true },
  'expand-all': { label: 'Expand All', keys: ['CmdOrCtrl+Alt+]'] },
  'collapse-all': { label: 'Collapse All', keys: ['CmdOrCtrl+Alt+['] },
  'first-picture': { label: 'Back to the First Picture' },
  'show-constants': { label: 'Show Constants', keys: ['CmdOrCtrl+I'], isSwitch: true },
  'show-shape-arithmetic': { label: 'Show Shape Arithmetic', isSwitch: true },
} as const satisfies Record<string, Command>;

export type ShellCommandId = keyof typeof SHELL_COMMANDS;
export type WindowCommandId = keyof typeof WINDOW_COMMANDS;
export type CommandId = ShellCommandId | WindowCommandId;

/** The menus, the keys and the command palette all derive from this table. */
export const COMMANDS: Readonly<Record<CommandId, Command>> = {
  ...SHELL_COMMANDS,
  ...WINDOW_COMMANDS,
};

export const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];

export function isShellCommand(id: CommandId): id is ShellCommandId {
  return id in SHELL_COMMANDS;
}

export interface CommandState {
  readonly isEnabled: boolean;
  readonly isOn: boolean;
}

export type CommandStates = Readonly<Partial<Record<CommandId, CommandState>>>;

/** Commands in sections, between which a menu draws a line. */
export type CommandSections = readonly (readonly CommandId[])[];

/** The Graph menu, which the window also offers on its toolbar. */
export const GRAPH_MENU: CommandSections = [
  ['expand-all', 'collapse-all', 'first-picture'],
  ['show-constants', 'show-shape-arithmetic'],
];
