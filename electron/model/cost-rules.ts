// What a format knows about which of its numbers are parameters, and about what a run of it does.
import type { SizesOf } from './capabilities';
import type { Graph, Model, Operation, OperationId, Value } from './model';

export interface ParameterRules {
  /** Whether an input only configures its operation, as a shape, a scale or a zero point does. */
  readonly isSetting?: (model: Model, operation: Operation, position: number) => boolean;
  /**
   * The parameters in a stored value, where they are not its elements: more if it is packed, fewer
   * if it is padded, 0 if it is no parameter. NaN if it is packed in a way that cannot be told.
   */
  readonly countIn?: (model: Model, value: Value) => number | undefined;
  /** The parameters of layers that the file describes but holds no weights for; NaN if unknown. */
  readonly countUnstored?: (model: Model) => ReadonlyMap<OperationId, number>;
  /** Its weights are variables and not just any constant, so that even a single number is one. */
  readonly hasVariables?: boolean;
}

/** Operations of one graph that run together. */
export type Region = readonly OperationId[];

/** Control flow that is written among a graph's operations, and not as their subgraphs. */
export interface Regions {
  /** Of each, one alternative runs. */
  readonly choices: readonly (readonly Region[])[];
  /** `rounds` is undefined where it cannot be told. */
  readonly loops: readonly { readonly body: Region; readonly rounds: number | undefined }[];
}

export const NO_REGIONS: Regions = { choices: [], loops: [] };

export interface RunRules {
  /** The operations that a run of a graph asks for, if not those that give outputs or have effects. */
  readonly rootsOf?: (model: Model, graph: Graph) => readonly OperationId[] | undefined;
  /** The operations that only initialize, train or save the model. */
  readonly findTraining?: (model: Model) => readonly OperationId[];
  /** How often an operation runs its inner graphs: 1 unless it is a loop, undefined if unknown. */
  readonly countRounds?: (
    model: Model,
    operation: Operation,
    sizesOf: SizesOf,
  ) => number | undefined;
  readonly findRegions?: (model: Model, graph: Graph, sizesOf: SizesOf) => Regions;
}
