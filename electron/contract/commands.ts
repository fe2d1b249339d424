export interface Command {
  readonly label: string;
  /** The shortcuts, in Electron's spelling. Menus show the first. */
  readonly keys?: readonly string[];
  /** The command is on or off, and menus tick it. */
  readonly isSwitch?: boolean;
  /** Other words that people use for it, by which the palette finds it too. */
  readonly keywords?: string;
}

/** Commands that the main process carries out. */
const SHELL_COMMANDS = {
  open: { label: 'Open…', keys: ['CmdOrCtrl+O'] },
  'open-folder': { label: 'Open Folder…', keys: ['CmdOrCtrl+Shift+O'] },
  compare: {
    label: 'Compare With…',
    keys: ['CmdOrCtrl+D'],
    keywords: 'diff changes versions difference',
  },
  'swap-compared': { label: 'Swap the Compared Models' },
  'preview-edits': { label: 'Preview the Edits' },
  'load-overlay': {
    label: 'Load Profile or Overlay…',
    keywords: 'latency timing trace csv compute plan',
  },
  'load-supported': { label: 'Load Supported Operators…', keywords: 'runtime backend coverage' },
  'load-inputs': { label: 'Load Inputs for a Run…', keywords: 'npz npy numpy feed' },
  'load-dump': { label: 'Load Dumped Values…', keywords: 'npz activations device tensors nan' },
  'clear-recent': { label: 'Clear Recent Files' },
  reload: { label: 'Reload', keys: ['CmdOrCtrl+R', 'F5'], keywords: 'refresh' },
  'previous-dump': { label: 'Previous Dump', keys: ['CmdOrCtrl+PageUp'] },
  'next-dump': { label: 'Next Dump', keys: ['CmdOrCtrl+PageDown'] },
  'theme-system': { label: 'System Theme', isSwitch: true, keywords: 'appearance' },
  'theme-light': { label: 'Light Theme', isSwitch: true, keywords: 'appearance' },
  'theme-dark': { label: 'Dark Theme', isSwitch: true, keywords: 'night appearance' },
} as const satisfies Record<string, Command>;

const GRAPH_COMMANDS = {
  'expand-all': { label: 'Expand All', keys: ['CmdOrCtrl+Alt+]'], keywords: 'unfold open' },
  'collapse-all': { label: 'Collapse All', keys: ['CmdOrCtrl+Alt+['], keywords: 'fold close' },
  'expand-level': { label: 'Expand One Level', keys: ['CmdOrCtrl+]'] },
  'collapse-level': { label: 'Collapse One Level', keys: ['CmdOrCtrl+['] },
  'first-picture': { label: 'Back to the First Picture', keywords: 'reset view' },
  'show-groups': {
    label: 'Show Groups',
    keys: ['CmdOrCtrl+Shift+G'],
    isSwitch: true,
    keywords: 'flat blocks modules',
  },
  'left-to-right': {
    label: 'Left to Right',
    keys: ['CmdOrCtrl+K'],
    isSwitch: true,
    keywords: 'horizontal vertical direction rotate',
  },
  'show-constants': {
    label: 'Show Constants',
    keys: ['CmdOrCtrl+I'],
    isSwitch: true,
    keywords: 'initializers',
  },
  'show-shape-arithmetic': { label: 'Show Shape Arithmetic', isSwitch: true },
  'show-quantization': {
    label: 'Show Quantize and Dequantize',
    isSwitch: true,
    keywords: 'qdq int8',
  },
} as const satisfies Record<string, Command>;

const SELECTION_COMMANDS = {
  'trace-upstream': {
    label: 'Trace Upstream',
    keys: ['Alt+Up'],
    keywords: 'producers ancestors dependencies',
  },
  'trace-downstream': {
    label: 'Trace Downstream',
    keys: ['Alt+Down'],
    keywords: 'consumers descendants users',
  },
  'trace-between': { label: 'Trace Between the Two Selected', keywords: 'path' },
  'find-like': { label: 'Find All Like This', keys: ['CmdOrCtrl+L'], keywords: 'similar pattern' },
  'clear-marks': { label: 'Clear Marks', keywords: 'highlights' },
  'focus-group': {
    label: 'Show This Group Alone',
    keys: ['CmdOrCtrl+.'],
    keywords: 'focus isolate',
  },
  'leave-focus': { label: 'Show the Whole Graph' },
  'previous-member': { label: 'Previous Member of the Stack', keys: ['['] },
  'next-member': { label: 'Next Member of the Stack', keys: [']'] },
  unroll: { label: 'Unroll the Stack', keys: ['CmdOrCtrl+Shift+U'], isSwitch: true },
  'copy-name': { label: 'Copy Name', keys: ['CmdOrCtrl+Shift+N'] },
  'copy-path': { label: 'Copy Structure Path', keys: ['CmdOrCtrl+Shift+C'] },
} as const satisfies Record<string, Command>;

const EXPORT_COMMANDS = {
  'export-picture': {
    label: 'Export the Picture…',
    keys: ['CmdOrCtrl+Shift+E'],
    keywords: 'png svg image screenshot slide save',
  },
  'copy-picture': {
    label: 'Copy the Picture',
    keys: ['CmdOrCtrl+Alt+C'],
    keywords: 'png image screenshot clipboard',
  },
  'copy-marked': { label: 'Copy the Marked Names' },
  'save-marked': { label: 'Save the Marked as CSV…' },
  'cut-out': {
    label: 'Cut Out a Part…',
    keys: ['CmdOrCtrl+Shift+X'],
    keywords: 'extract subgraph slice split repro anonymize',
  },
  convert: { label: 'Convert to ONNX…', keywords: 'paddle2onnx export' },
  'copy-diff-command': {
    label: 'Copy the Comparison as a Command',
    keywords: 'ci cli script shell',
  },
  'save-header': { label: 'Save a C++ Header of Names…' },
  'copy-rust': { label: 'Copy as Rust (Burn)' },
  'copy-current-rust': { label: 'Copy as Rust (Current Burn)' },
} as const satisfies Record<string, Command>;

const VIEW_COMMANDS = {
  'command-palette': { label: 'All Commands…', keys: ['CmdOrCtrl+Shift+P', 'F1'] },
  'show-keys': {
    label: 'Keyboard Shortcuts',
    keys: ['CmdOrCtrl+/'],
    keywords: 'help keys hotkeys',
  },
  find: { label: 'Find…', keys: ['CmdOrCtrl+F'], keywords: 'search node operator tensor' },
  'go-to-path': {
    label: 'Go to Structure Path…',
    keys: ['CmdOrCtrl+G'],
    keywords: 'error message log paste',
  },
  back: { label: 'Back', keys: ['Alt+Left', 'Backspace'] },
  forward: { label: 'Forward', keys: ['Alt+Right', 'Shift+Backspace'] },
  'next-change': { label: 'Next Change', keys: ['F7'] },
  'previous-change': { label: 'Previous Change', keys: ['Shift+F7'] },
  'next-function': { label: 'Next Function', keys: ['CmdOrCtrl+Shift+PageDown'] },
  'previous-function': { label: 'Previous Function', keys: ['CmdOrCtrl+Shift+PageUp'] },
  'next-panel': { label: 'Next Panel', keys: ['F6'], keywords: 'focus pane keyboard' },
  'previous-panel': {
    label: 'Previous Panel',
    keys: ['Shift+F6'],
    keywords: 'focus pane keyboard',
  },
  'go-to-start': { label: 'Go to the Input', keys: ['CmdOrCtrl+Home'] },
  'select-model': {
    label: 'Model Properties',
    keys: ['CmdOrCtrl+Enter'],
    keywords: 'metadata inputs outputs opset info',
  },
  'zoom-in': { label: 'Zoom In', keys: ['CmdOrCtrl+=', '=', 'Plus'] },
  'zoom-out': { label: 'Zoom Out', keys: ['CmdOrCtrl+-', '-'] },
  'actual-size': { label: 'Actual Size', keys: ['CmdOrCtrl+0'] },
  fit: { label: 'Fit to Window', keys: ['CmdOrCtrl+9'], keywords: 'zoom whole' },
  'show-sidebar': {
    label: 'Show Sidebar',
    keys: ['CmdOrCtrl+B'],
    isSwitch: true,
    keywords: 'tree structure operators patterns',
  },
  'show-inspector': {
    label: 'Show Inspector',
    keys: ['CmdOrCtrl+Shift+B'],
    isSwitch: true,
    keywords: 'properties attributes',
  },
  'show-minimap': { label: 'Show Minimap', isSwitch: true },
  'file-order': { label: 'List in File Order', keys: ['CmdOrCtrl+Shift+L'], isSwitch: true },
  'expand-rows': { label: 'Expand All Rows Below' },
  'collapse-rows': { label: 'Collapse All Rows Below' },
  'show-weights': {
    label: 'Show Weights',
    keys: ['CmdOrCtrl+1'],
    isSwitch: true,
    keywords: 'tensors parameters initializers size quantization ranges',
  },
  'show-shapes': {
    label: 'Show Shapes',
    keys: ['CmdOrCtrl+2'],
    isSwitch: true,
    keywords: 'inference dimensions dynamic batch',
  },
  'show-cost': {
    label: 'Show Cost',
    keys: ['CmdOrCtrl+3'],
    isSwitch: true,
    keywords: 'flops macs parameters size compute',
  },
  'show-memory': { label: 'Show Memory Along the Run', keywords: 'peak activations ram kv cache' },
  'check-neural-engine': {
    label: 'Check for the Neural Engine',
    keywords: 'ane npu cpu fallback coreml',
  },
  'show-checks': {
    label: 'Show Checks',
    keys: ['CmdOrCtrl+4'],
    isSwitch: true,
    keywords: 'validate lint errors problems nan',
  },
  'show-run': {
    label: 'Show Run',
    keys: ['CmdOrCtrl+5'],
    isSwitch: true,
    keywords: 'activations values ranges snr',
  },
  'show-edits': {
    label: 'Show Edits',
    keys: ['CmdOrCtrl+6'],
    isSwitch: true,
    keywords: 'interface modify change',
  },
  'maximize-tab': {
    label: 'Maximize the Tab',
    keys: ['CmdOrCtrl+J'],
    isSwitch: true,
    keywords: 'enlarge table panel',
  },
  'run-model': {
    label: 'Run the Model',
    keys: ['CmdOrCtrl+Shift+R'],
    keywords: 'inference execute activations nan overflow accuracy onnxruntime',
  },
  'go-to-non-finite': { label: 'Go to the First NaN or Inf', keywords: 'overflow fp16 float16' },
  'go-to-divergence': { label: 'Go to Where They Part', keywords: 'divergence snr accuracy' },
} as const satisfies Record<string, Command>;

const EDIT_COMMANDS = {
  'undo-edit': { label: 'Undo Edit', keys: ['CmdOrCtrl+Z'] },
  'redo-edit': { label: 'Redo Edit', keys: ['CmdOrCtrl+Shift+Z', 'CmdOrCtrl+Y'] },
  rename: { label: 'Rename Input or Output…', keys: ['F2'] },
  'set-sizes': {
    label: 'Set the Inputs’ Sizes…',
    keywords: 'dynamic batch shape fixed symbolic resize',
  },
  'add-output': { label: 'Add as Output', keywords: 'expose intermediate tap' },
  'remove-output': { label: 'Remove Output', keywords: 'delete prune' },
  'set-metadata': { label: 'Set Metadata…', keywords: 'author license version' },
  'discard-edits': { label: 'Discard All Edits' },
  'save-as': { label: 'Save As…', keys: ['CmdOrCtrl+Shift+S', 'CmdOrCtrl+S'] },
} as const satisfies Record<string, Command>;

/** Commands that a window carries out. */
const WINDOW_COMMANDS = {
  ...GRAPH_COMMANDS,
  ...SELECTION_COMMANDS,
  ...EXPORT_COMMANDS,
  ...EDIT_COMMANDS,
  ...VIEW_COMMANDS,
} as const satisfies Record<string, Command>;

export type ShellCommandId = keyof typeof SHELL_COMMANDS;
export type GraphCommandId = keyof typeof GRAPH_COMMANDS;
export type SelectionCommandId = keyof typeof SELECTION_COMMANDS;
export type ExportCommandId = keyof typeof EXPORT_COMMANDS;
export type EditCommandId = keyof typeof EDIT_COMMANDS;
export type WindowCommandId = keyof typeof WINDOW_COMMANDS;
export type CommandId = ShellCommandId | WindowCommandId;

/** The menus, the keys and the command palette all derive from this table. */
export const COMMANDS: Readonly<Record<CommandId, Command>> = {
  ...WINDOW_COMMANDS,
  ...SHELL_COMMANDS,
};

/** The commands by what they are about, as the sheet of keys lists them. */
export const COMMAND_GROUPS = {
  Files: SHELL_COMMANDS,
  Graph: GRAPH_COMMANDS,
  Selection: SELECTION_COMMANDS,
  Edits: EDIT_COMMANDS,
  Export: EXPORT_COMMANDS,
  Window: VIEW_COMMANDS,
} as const;

export const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];

export function isShellCommand(id: CommandId): id is ShellCommandId {
  return id in SHELL_COMMANDS;
}

/** Whether a text box has its own use for these keys. */
export function isForText(keys: string): boolean {
  return !/CmdOrCtrl|\bF\d+$/.test(keys) || /(Home|End|Left|Right|Backspace|\+[YZ])$/.test(keys);
}

export interface CommandState {
  readonly isEnabled: boolean;
  readonly isOn: boolean;
}

export type CommandStates = Readonly<Partial<Record<CommandId, CommandState>>>;

/** A menu item that copies a text. */
export interface CopyItem {
  readonly label: string;
  readonly text: string;
}

export interface Submenu {
  readonly label: string;
  readonly sections: CommandSections;
}

/** A menu's items in sections, between which it draws a line. */
export type CommandSections = readonly (readonly (CommandId | CopyItem | Submenu)[])[];

export const NOISE_SWITCHES: readonly CommandId[] = [
  'show-constants',
  'show-shape-arithmetic',
  'show-quantization',
];

export const COPY_AS_CODE: readonly CommandId[] = ['copy-rust', 'copy-current-rust'];

/** The commands that start from the selection. A right click offers them too. */
export const SELECTION_MENU: CommandSections = [
  ['trace-upstream', 'trace-downstream', 'trace-between', 'find-like'],
  ['copy-marked', 'save-marked', 'clear-marks'],
  ['focus-group', 'leave-focus'],
  ['previous-member', 'next-member', 'unroll'],
  ['cut-out'],
];

/** The Graph menu, which the window also offers on its toolbar. */
export const GRAPH_MENU: CommandSections = [
  ['expand-all', 'collapse-all', 'expand-level', 'collapse-level', 'first-picture'],
  ['show-groups', 'left-to-right'],
  NOISE_SWITCHES,
];
