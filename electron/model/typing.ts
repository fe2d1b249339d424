import type { GraphId, OperationId, ValueId } from './ids';
import type { ValueType } from './value-type';

/** Each value's type where it says more than the file does. Empty if nothing was inferred. */
export type InferredTypes = readonly (ValueType | undefined)[];

/** The best that is known of the type of each value. */
export interface Typing {
  /** A value's type; in a function's body, the one that holds for all its calls. */
  typeOf(value: ValueId): ValueType | undefined;
  /** The types in the body of the function that this operation calls, for this call alone. */
  inside(call: OperationId): Typing;
  /** The one subgraph that an operation runs, where its condition is known beforehand. */
  takenBranch?(operation: OperationId): GraphId | undefined;
  /** How often a loop runs its body, where that is known beforehand. */
  tripCountOf?(operation: OperationId): number | undefined;
}

/** An operation whose inputs, attributes or stored result types cannot all be right. */
export interface Conflict {
  readonly operation: OperationId;
  readonly kind: 'shape' | 'type';
  /** A clause that gives the sizes or types that disagree. */
  readonly message: string;
  /** Only the type that the file stores for a result conflicts, so the model may well run. */
  readonly isWithStoredType?: boolean;
  /** The conflict is with a stored type that runtimes enforce, and so refuse the model for. */
  readonly isEnforced?: boolean;
  /** The operation lies in a branch or a loop's body that need not run. */
  readonly isConditional?: boolean;
}

export interface Inference extends Typing {
  /** The conflicts in running order, without those that only follow from an earlier one. */
  readonly conflicts: readonly Conflict[];
  /** Apart from those, the conflicts that stop only the runs that take their branch. */
  readonly conditionalConflicts?: readonly Conflict[];
}
