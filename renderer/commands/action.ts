/** A command as things stand. Without `run`, the main process or a component carries it out. */
export interface Action {
  /** The app reports a promise that is rejected. */
  run?(): unknown;
  /** True unless it says otherwise. */
  readonly isEnabled?: boolean;
  readonly isOn?: boolean;
}
