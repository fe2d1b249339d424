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
  /** The only element of a computed tensor, where that is known beforehand. */
  numberOf?(value: ValueId): number | undefined;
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

/** What an operation asks of the sizes that the inputs leave open. */
export interface Constraint {
  readonly operation: OperationId;
  /** Of two sizes that are broadcast, either may also be 1. */
  readonly kind: 'equal' | 'at-least' | 'broadcast';
  /** The symbols that it is about, and `input[axis]` for the sizes that have none. */
  readonly variables: readonly string[];
  /** The one value that its only variable must have for any run to get past the operation. */
  readonly onlySolution?: number;
  /** The two sizes that it relates, at these values of its variables. */
  sides(sizes: ReadonlyMap<string, number>): readonly [number, number];
}

export interface Inference extends Typing {
  /** Each once, in running order. */
  readonly constraints?: readonly Constraint[];
  /** The conflicts in running order, without those that only follow from an earlier one. */
  readonly conflicts: readonly Conflict[];
  /** Apart from those, the conflicts that stop only the runs that take their branch. */
  readonly conditionalConflicts?: readonly Conflict[];
}
