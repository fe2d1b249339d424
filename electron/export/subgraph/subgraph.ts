import type { Kept } from '../../contract/outputs-api';
import type { ModelFiles } from '../../io/write';
import type { Graph, Operation, Value } from '../../model/model';
import type { Typing } from '../../model/typing';
import type { ValueType } from '../../model/value-type';

/** An input or an output of a part. */
export interface BoundaryValue {
  readonly value: Value;
  readonly type: ValueType | undefined;
}

/** Some of a model's operations, with all that they need to run on their own. */
export interface Subgraph {
  /** Where it is cut from. The constants that it captures come along from the graphs around that. */
  readonly graph: Graph;
  /** The operations in topological order. */
  readonly operations: readonly Operation[];
  readonly inputs: readonly BoundaryValue[];
  readonly outputs: readonly BoundaryValue[];
  readonly weights: readonly Value[];
  /** The functions that it calls, at any depth. */
  readonly functions: readonly Graph[];
  readonly typing: Typing;
  /** The types are those at the user's sizes, so the shapes that the file stores may be stale. */
  readonly hasSetSizes?: boolean;
}

export interface SubgraphFiles extends ModelFiles {
  /** Every value of the model that an anonymous subgraph still holds. */
  readonly kept?: readonly Kept[];
}

/**
 * Makes a part a model of its own, whose weights are read only while its files are written. An
 * anonymous one has other weights and names. Throws an `InputError` that says what stands in the way.
 */
export type CutOut = (part: Subgraph, isAnonymous: boolean, dataName: string) => SubgraphFiles;
