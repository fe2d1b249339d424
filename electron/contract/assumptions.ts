/** The sizes that the user gives for what a model leaves open. */
export interface Assumptions {
  /** The entry point whose inputs these are. Without it, they are the main graph's. */
  readonly function?: string;
  /** Whole shapes, by the name of the input. They replace the declared ones. */
  readonly inputs: Readonly<Record<string, readonly number[]>>;
  /** Sizes, by symbol. */
  readonly symbols: Readonly<Record<string, number>>;
  /** An input that is not given keeps its open sizes, even if it has a default shape. */
  readonly ignoresDefaults?: boolean;
}

export const NO_ASSUMPTIONS: Assumptions = { inputs: {}, symbols: {} };
