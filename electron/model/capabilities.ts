import type { Assumptions } from '../contract/assumptions';
import type { ParameterRules, RunRules } from './cost-rules';
import type { ForeignPaths } from './foreign-paths';
import type { Job } from './job';
import type { Model, Operation, Value, ValueId } from './model';
import type { Tensor } from './tensor/tensor';
import type { Inference, Typing } from './typing';
import type { Validation } from './validation';

/** All of a tensor's sizes, if they are all known. */
export type SizesOf = (value: ValueId) => readonly number[] | undefined;

/** An operation's multiply-accumulates, apart from the graphs that it runs; undefined if unknown. */
export type CountMacs = (
  model: Model,
  operation: Operation,
  sizesOf: SizesOf,
) => number | undefined;

/** What only a format can know about its models. Each format offers those that it has. */
export interface Capabilities {
  readonly foreignPaths?: ForeignPaths;
  /** Works out the types that the file does not store. */
  readonly inferTypes?: (model: Model, assumptions: Assumptions) => Job<Inference>;
  /** Holds the model to its format's rules, such as the schemas of its operators. */
  readonly validate?: (model: Model, typing: Typing) => Job<Validation>;
  /** The real numbers that a weight stands for, where it takes the graph to work them out. */
  readonly dequantize?: (model: Model, value: Value) => Tensor | undefined;
  readonly countMacs?: CountMacs;
  readonly parameterRules?: ParameterRules;
  readonly runRules?: RunRules;
  /** Some of its tensors are not even listed, as those of a missing shard. */
  readonly lacksTensors?: boolean;
  /** Callers pass inputs and take outputs only by name, so their order means nothing. */
  readonly isCalledByName?: boolean;
  /** A name may be defined only once in a graph. Other formats write to their variables again. */
  readonly definesNamesOnce?: boolean;
  /** Whether an operation matters although nothing reads its results, as one that writes state. */
  readonly hasEffect?: (operation: Operation) => boolean;
}
