import type { ModelFiles } from '../io/write';
import type { Graph, Operation, Value } from './model';
import type { ValueType } from './value-type';

/** An input or an output of a part. */
export interface End {
  readonly value: Value;
  readonly type: ValueType | undefined;
}

/** Some of a model's operations, with all that they need to run on their own. */
export interface Part {
  /** Where it is cut from. The constants that it captures come along from the graphs around that. */
  readonly graph: Graph;
  /** In an order in which they can run. */
  readonly operations: readonly Operation[];
  readonly inputs: readonly End[];
  readonly outputs: readonly End[];
  readonly weights: readonly Value[];
  /** Those that it calls, at any depth. */
  readonly functions: readonly Graph[];
}

/**
 * Makes a part a model of its own, whose weights are read only while its files are written. An
 * anonymous one has other weights and names. Throws an `InputError` that says what stands in the way.
 */
export type CutOut = (part: Part, isAnonymous: boolean, dataName: string) => ModelFiles;
