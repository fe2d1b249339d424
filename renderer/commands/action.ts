/** A command as things stand. Without `run`, the main process or a component carries it out. */
export interface Action {
  run?(): void;
  /** True unless it says otherwise. */
  readonly isEnabled?: boolean;
  readonly isOn?: boolean;
}
