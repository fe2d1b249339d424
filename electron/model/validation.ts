import type { GraphId } from './ids';
import type { Operation, Value } from './rows';

/** A place where a model breaks the rules of its format. */
export interface Violation {
  readonly kind:
    | 'attribute'
    | 'missing-parameter'
    | 'omitted-default'
    | 'argument-count'
    | 'element-type'
    | 'type-conflict'
    | 'unknown-operator'
    | 'newer-operator'
    | 'interface'
    | 'description'
    | 'placeholder-file'
    | 'redefined-value'
    | 'duplicate-name'
    | 'shadowed-name'
    | 'order'
    | 'not-imported'
    | 'code'
    | 'custom-object'
    | 'version';
  /** Undefined for the model as a whole. */
  readonly place?: Operation | Value;
  /** A sentence without its full stop. Violations with the same one have the same cause. */
  readonly message: string;
  /** The format's own runtime loads the model all the same, or a later version of it may. */
  readonly isTolerated?: boolean;
}

export interface Validation {
  readonly violations: readonly Violation[];
  /** Functions that nothing calls, with their subgraphs. Runtimes do not look into them. */
  readonly uncalledGraphs: ReadonlySet<GraphId>;
}
