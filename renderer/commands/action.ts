/** A command as things stand. Without `run`, the main process or a component carries it out. */
export interface Action {
  /** The app reports a promise that is rejected. */
  run?(): unknown;
  /** An action is enabled by default. */
  readonly isEnabled?: boolean;
  readonly isOn?: boolean;
}
