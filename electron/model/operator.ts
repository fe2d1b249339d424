import type { OperatorKind } from '../contract/operator-kind';
import type { Attribute } from './attribute';

/**
 * The traits of an operator that format-neutral code needs to know:
 * - `constant`: it only holds a value.
 * - `reads-shape`: its result depends on the shape of its input, not on the data.
 * - `random`: it gives new data although its inputs are constant.
 * - `converts`: its result is its first input, at most in another element type.
 * - `implied`: the file implies it rather than lists it, so it is not counted.
 * - `terminal`: it only marks its inputs as inputs or outputs of its graph, and has no results.
 * - `closing`: it only ends its graph, and all that it waits for would run anyway.
 * - `leads-back`: its result is for the next iteration of a loop that is written as a cycle.
 * - `delegate`: its subgraphs are a model of their own, whose operations are counted apart.
 */
export type OperatorTrait =
  | 'constant'
  | 'reads-shape'
  | 'random'
  | 'converts'
  | 'implied'
  | 'terminal'
  | 'closing'
  | 'leads-back'
  | 'delegate';

export interface Parameter {
  readonly name: string;
  /** The parameter is last, and takes all remaining arguments. */
  readonly isVariadic?: boolean;
}

export interface OperatorError {
  readonly kind: 'unknown' | 'too-new' | 'deprecated' | 'not-imported';
  /** A clause that names the operator and the versions. */
  readonly message: string;
  /** The format's own runtime loads the model all the same. */
  readonly isTolerated?: boolean;
}

/** A type of operation. Operations of one type share one of these. */
export interface Operator {
  readonly name: string;
  readonly kind: OperatorKind;
  readonly trait?: OperatorTrait;
  /** The operator's parameters; empty where it is unknown. */
  readonly inputs: readonly Parameter[];
  readonly outputs: readonly Parameter[];
  /** The attributes that apply where an operation does not set them. */
  readonly defaults: readonly Attribute[];
  /** The attribute that is worth showing in the operation's box. */
  readonly caption?: string;
  /** A sentence on what the operator computes. */
  readonly summary?: string;
  /** Where it is defined, such as "ai.onnx v13". */
  readonly origin?: string;
  readonly documentationUrl?: string;
  /** Why the model may not use the operator, going by the operator sets that it declares. */
  readonly error?: OperatorError;
  /** Its shared operator's settings say all that it computes, so another such may be its equal. */
  readonly isFullyMapped?: boolean;
  /** The format's `validate` knows which arguments and attributes the operator takes. */
  readonly hasSchema?: boolean;
}

/** The name of the argument at `position`, or the position itself if it has none. */
export function parameterName(parameters: readonly Parameter[], position: number): string {
  const last = parameters.length - 1;
  if (position >= last && parameters[last]?.isVariadic) {
    return `${parameters[last].name}[${position - last}]`;
  }
  return parameters[position]?.name ?? String(position);
}
