import type { Assumptions } from '../contract/assumptions';
import type { ForeignPaths } from './foreign-paths';
import type { Job } from './job';
import type { Model, Value } from './model';
import type { Tensor } from './tensor/tensor';
import type { Inference } from './typing';

/** What only a format can know about its models. Each format offers those that it has. */
export interface Capabilities {
  readonly foreignPaths?: ForeignPaths;
  /** Works out the types that the file does not store. */
  readonly inferTypes?: (model: Model, assumptions: Assumptions) => Job<Inference>;
  /** The real numbers that a weight stands for, where it is the operations that say so. */
  readonly dequantize?: (model: Model, value: Value) => Tensor | undefined;
}
