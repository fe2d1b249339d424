// The operations of a quantized model that only turn real numbers into codes, and back.
import { NONE, type Model, type Operation, type OperationId } from '../../model/model';
import type { Value, ValueId } from '../../model/model';
import type { SharedOperator } from '../../semantics/operators';
import { isConstant } from '../operator-counts';
import type { Meanings } from './families';

/** Each with the input that it passes on. One that only supplies a scale or a constant has none. */
export type Conversions = ReadonlyMap<OperationId, ValueId>;

const CONVERTERS: readonly (SharedOperator | undefined)[] = [
  'quantize',
  'dequantize',
  'fakeQuantize',
];

export function findConversions(model: Model, meanings: Meanings): Conversions {
  const { operations, values } = model;
  const converts = ({ id, operator, inputs, outputs }: Operation): boolean => {
    if (values[outputs[0]]?.tensor?.compression) return true;
    const isConverter = CONVERTERS.includes(meanings[id]) || operator.kind === 'quantization';
    return isConverter && inputs[0] >= 0 && outputs[0] >= 0;
  };

  const converters = operations.filter(converts);
  const found = new Map(converters.map(({ id, inputs }) => [id, inputs[0] ?? NONE]));
  for (const { outputs } of converters) {
    for (const scale of outputs.slice(1)) addRescaling(model, meanings, values[scale], found);
  }
  for (const { id, outputs } of found.size > 0 ? operations.filter(isConstant) : []) {
    const users = values[outputs[0]]?.users ?? [];
    if (users.length > 0 && users.every((user) => found.has(user))) found.set(id, NONE);
  }
  return found;
}

/**
 * Dynamic quantization computes a scale, and multiplies it by the weight's. The layer's integer
 * result is then cast, and multiplied by that product.
 */
function addRescaling(
  { operations, values }: Model,
  meanings: Meanings,
  scale: Value | undefined,
  found: Map<OperationId, ValueId>,
): void {
  const productsOf = (factor: Value | undefined): Operation[] =>
    (factor?.users ?? []).filter((id) => meanings[id] === 'mul').map((id) => operations[id]);
  for (const scales of productsOf(scale)) {
    for (const rescaling of productsOf(values[scales.outputs[0]])) {
      const real = rescaling.inputs.find((id) => meanings[values[id]?.producer] === 'cast');
      if (real === undefined) continue;
      const cast = operations[values[real].producer];
      found.set(scales.id, NONE).set(rescaling.id, real).set(cast.id, cast.inputs[0]);
    }
  }
}
