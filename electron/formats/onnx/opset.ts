import type { Operator } from '../../model/operator';
import type { MappedOperator, Node } from '../../semantics/node';

export const STANDARD_DOMAIN = 'ai.onnx';

/** An operator that is not one of the model's own functions. */
export interface OnnxOperator extends MappedOperator {
  readonly domain: string;
  /** The imported version of its domain; infinite where the import is missing. */
  readonly opset: number;
  /** ONNX Runtime adds attributes, inputs and types to its own operators without a new version. */
  readonly isUnversioned: boolean;
}

export function isOnnxOperator(operator: Operator): operator is OnnxOperator {
  return 'opset' in operator;
}

export function opsetOf({ operation: { operator } }: Node): number {
  return isOnnxOperator(operator) ? operator.opset : Infinity;
}
