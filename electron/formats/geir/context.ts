import type { ModelBuilder } from '../../model/builder';
import type { Value } from '../../model/model';
import type { AttributeReader } from './attributes';
import type { Facts } from './facts';
import type { Operators } from './operators';
import type { TensorReader } from './tensors';

/** What reading a graph needs of the model around it. */
export interface GraphContext {
  readonly builder: ModelBuilder;
  readonly operators: Operators;
  readonly tensors: TensorReader;
  readonly attributes: AttributeReader;
  readonly facts: Facts;
  /** The constants whose data the file leaves out. */
  readonly absentWeights: Value[];
}
