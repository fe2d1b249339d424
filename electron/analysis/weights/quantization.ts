// How a value is quantized, where a Dequantize operation next to it has fixed scales.
import { extent } from 'd3';
import { unlessRefused } from '../../io/input-error';
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import { NONE, type Model, type Operation, type Value } from '../../model/model';
import { realsOf } from '../../model/tensor/chunks';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { tensorIn } from '../../model/value-type';
import { unlessUnknown } from '../../semantics/errors';
import type { Node } from '../../semantics/node';
import { sharedNodeOf, sharedOperatorOf } from '../../semantics/roles';

export type Interval = readonly [min: number, max: number];

export interface QuantizationParameters {
  readonly codeType: ElementType | undefined;
  readonly scaleCount: number;
  /** Undefined where the numbers are computed in the run, or too many to read. */
  readonly scale?: Interval;
  readonly zeroPoint?: Interval;
  /** The real numbers that the codes can stand for. */
  readonly range?: Interval;
}

const MAX_SCALES = 1 << 20;

const LARGEST_FLOATS: Partial<Record<ElementType, number>> = {
  float8_e4m3fn: 448,
  float8_e4m3fnuz: 240,
  float8_e5m2: 57344,
  float8_e5m2fnuz: 57344,
  float4_e2m1fn: 6,
};

/** One for each Dequantize that gives the value, reads it, or reads a Quantize of it. */
export function quantizationsOf(model: Model, value: Value): QuantizationParameters[] {
  const readersOf = ({ id, users }: Value, operator: string): Operation[] =>
    users
      .map((user) => model.operations[user])
      .filter((user) => user.inputs[0] === id && sharedOperatorOf(model, user) === operator);
  const codes = readersOf(value, 'quantize').flatMap(
    ({ outputs }) => model.values[outputs[0]] ?? [],
  );
  const readers = [value, ...codes].flatMap((each) => readersOf(each, 'dequantize'));
  const producer = value.producer === NONE ? [] : [model.operations[value.producer]];
  return (readers.length > 0 ? readers : producer).flatMap((operation) => {
    const node = sharedNodeOf(model, operation);
    const isDequantize = node?.meaning?.operator === 'dequantize';
    return (isDequantize && unlessUnknown(() => unlessRefused(() => parametersOf(node)))) || [];
  });
}

function parametersOf(node: Node): QuantizationParameters | undefined {
  const codes = node.value('x');
  const [scale, zeroPoint] = [node.stored('xScale'), node.stored('xZeroPoint')];
  const codeType = tensorIn(codes?.type)?.elementType ?? zeroPoint?.elementType;
  // TFLite's operator has no scales: they are properties of its operand.
  const scales = scale ? numbersOf(scale) : propertyOf(codes, 'Scale');
  const zeros = node.has('xZeroPoint')
    ? zeroPoint && numbersOf(zeroPoint)
    : scale
      ? [0]
      : propertyOf(codes, 'Zero point');
  const scaleCount = scale ? elementCount(scale.shape) : (scales?.length ?? 0);
  if (scaleCount === 0) return undefined;

  const limits = limitsOf(node, codeType);
  const ends =
    limits &&
    scales &&
    zeros &&
    limits.flatMap((code) =>
      intervalOf(scales.map((step, i) => (code - zeros[i % zeros.length]) * step)),
    );
  return {
    codeType,
    scaleCount,
    scale: scales && intervalOf(scales),
    zeroPoint: zeros && intervalOf(zeros),
    range: ends && intervalOf(ends),
  };
}

function numbersOf(tensor: Tensor): number[] | undefined {
  const count = elementCount(tensor.shape);
  return count > MAX_SCALES ? undefined : [...realsOf(tensor, tensor.read(0, count))];
}

function propertyOf(value: Value | undefined, wanted: string): number[] | undefined {
  const group = value?.properties.find(({ title }) => title === 'Quantization');
  const number = Number(group?.properties.find(({ name }) => name === wanted)?.value);
  return Number.isNaN(number) ? undefined : [number];
}

/** The least and the greatest code. PyTorch's operators may use less than the type has. */
function limitsOf({ native }: Node, type: ElementType | undefined): Interval | undefined {
  if (native.has('quant_min')) return [native.number('quant_min'), native.number('quant_max')];
  if (!type) return undefined;
  const { family, bits } = ELEMENT_TYPES[type];
  if (family === 'uint') return [0, 2 ** bits - 1];
  if (family === 'int') return [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1];
  const largest = LARGEST_FLOATS[type];
  return largest === undefined ? undefined : [-largest, largest];
}

function intervalOf(numbers: readonly number[]): Interval {
  const [min = NaN, max = NaN] = extent(numbers);
  return [min, max];
}
