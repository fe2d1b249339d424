import { COMMANDS, COMMAND_IDS, isForText, isShellCommand } from '$contract/commands';
import type { CommandId, CommandState, CommandStates } from '$contract/commands';
import type { AppState } from '../app/app-state.svelte';
import { shell } from '../app/bridge';
import { isModalOpen } from '../controls/modals.svelte';
import type { Action } from './action';
import { actionsOf } from './actions';
import { isPressed } from './keys';

/** Runs commands, whether they come from a menu, a key, a button or the palette. */
export class Commands {
  private readonly provided: Partial<Record<CommandId, () => void>> = {};

  private readonly actions = $derived.by((): Partial<Record<CommandId, Action>> => {
    const app = this.app();
    const { theme, recentFiles } = app.settings;
    const { index = 0, count = 0 } = app.placeInSeries ?? {};
    return {
      open: {},
      'open-folder': {},
      compare: { isEnabled: app.session !== undefined },
      'swap-compared': { isEnabled: app.session?.isComparison === true && !app.isPreview },
      'preview-edits': { isEnabled: (app.session?.edits.list.length ?? 0) > 0 },
      'load-overlay': { isEnabled: app.session !== undefined },
      'load-supported': { isEnabled: app.session !== undefined },
      'load-inputs': { isEnabled: app.session?.overview.canBeRun === true },
      'load-dump': { isEnabled: app.session?.hasGraph === true },
      'clear-recent': { isEnabled: recentFiles.length > 0 },
      reload: { isEnabled: app.status.phase === 'open' || app.status.phase === 'failed' },
      'previous-dump': { isEnabled: index > 0 },
      'next-dump': { isEnabled: index < count - 1 },
      'theme-system': { isOn: theme === 'system' },
      'theme-light': { isOn: theme === 'light' },
      'theme-dark': { isOn: theme === 'dark' },
      'command-palette': {},
      'show-keys': {},
      ...(app.session && actionsOf(app, app.session)),
    };
  });

  constructor(private readonly app: () => AppState) {}

  /** The menus' states. Under a dialog all are disabled, or on macOS their keys would fire. */
  get states(): CommandStates {
    const override = isModalOpen() ? { isEnabled: false } : {};
    return Object.fromEntries(COMMAND_IDS.map((id) => [id, { ...this.stateOf(id), ...override }]));
  }

  stateOf(id: CommandId): CommandState {
    const action = this.actions[id];
    return { isEnabled: action?.isEnabled ?? action !== undefined, isOn: action?.isOn ?? false };
  }

  /** Lets a component do its part of a command, such as taking the focus. Gives the undoing. */
  provide(id: CommandId, run: () => unknown): () => void {
    this.provided[id] = run;
    return () => (this.provided[id] = undefined);
  }

  run(id: CommandId): void {
    if (!this.stateOf(id).isEnabled) return;
    if (isShellCommand(id)) shell.run(id);
    this.actions[id]?.run?.();
    this.provided[id]?.();
  }

  runByKey(event: KeyboardEvent): void {
    const isInDialog = event.target instanceof Element && event.target.closest('dialog');
    if (event.defaultPrevented || isInDialog) return;
    const isTyping = event.target instanceof HTMLInputElement;
    const applies = (keys: string): boolean =>
      isPressed(keys, event) && !(isTyping && isForText(keys));
    const id = COMMAND_IDS.find((each) => COMMANDS[each].keys?.some(applies));
    if (id === undefined) return;
    event.preventDefault();
    this.run(id);
  }
}
