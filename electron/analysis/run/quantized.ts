// Sees a quantized model's values as the real numbers that its float twin has.
import { NONE, type Model, type Value } from '../../model/model';
import { realsOf } from '../../model/tensor/chunks';
import { elementCount } from '../../model/tensor/tensor';
import type { Tensor } from '../../model/tensor/tensor';
import { unlessUnknown } from '../../semantics/errors';
import { RESHAPES, type SharedOperator } from '../../semantics/operators';
import { sharedOperatorOf, usesOf } from '../../semantics/roles';

/** A code stands for (code − zeroPoint) × scale. */
export interface Scaling {
  readonly scale: number;
  readonly zeroPoint: number;
}

const KEEP_CODES = new Set<SharedOperator>([...RESHAPES, 'transpose', 'maxPool', 'identity']);

export function producerOperator(model: Model, { producer }: Value): SharedOperator | undefined {
  return producer === NONE ? undefined : sharedOperatorOf(model, model.operations[producer]);
}

/** The value that went into the Quantize and Dequantize that gave this one. */
export function beforeQuantization(model: Model, value: Value): Value | undefined {
  const sourceOf = (result: Value | undefined, operator: SharedOperator): Value | undefined =>
    result && producerOperator(model, result) === operator
      ? model.values[model.operations[result.producer].inputs[0]]
      : undefined;
  return sourceOf(sourceOf(value, 'dequantize'), 'quantize');
}

/** The scale and zero point that a value's users read its codes with, if it has one of each. */
export function scalingOf(model: Model, { id }: Value): Scaling | undefined {
  const reached = new Set([id]);
  for (const codes of reached) {
    for (const { node, operator, role, index } of usesOf(model, codes)) {
      const [scale, zeroPoint = 0] = ['Scale', 'ZeroPoint'].map((suffix) =>
        unlessUnknown(() => onlyNumberIn(node.stored(role + suffix, index))),
      );
      if (scale !== undefined) return { scale, zeroPoint };
      if (KEEP_CODES.has(operator)) reached.add(node.operation.outputs[0]);
    }
  }
  return undefined;
}

export function scaled(numbers: Float64Array, scaling: Scaling | undefined): Float64Array {
  return scaling ? numbers.map((code) => (code - scaling.zeroPoint) * scaling.scale) : numbers;
}

export function scaledTensor(codes: Tensor, scaling: Scaling | undefined): Tensor {
  if (!scaling) return codes;
  const read: Tensor['read'] = (start, count) =>
    scaled(realsOf(codes, codes.read(start, count)), scaling);
  return { ...codes, elementType: 'float64', read };
}

function onlyNumberIn(tensor: Tensor | undefined): number | undefined {
  return tensor && elementCount(tensor.shape) === 1 ? Number(tensor.read(0, 1)[0]) : undefined;
}
