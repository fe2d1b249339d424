// The real numbers that a weight stands for, where its scale is with the operation that reads it.
import { ELEMENT_TYPES, type ElementType } from '../model/element-type';
import type { Model, Value } from '../model/model';
import { unpackedRows } from '../model/tensor/padded-rows';
import { dequantizedTensor, scalarTensor } from '../model/tensor/quantized';
import { elementCount, type Tensor } from '../model/tensor/tensor';
import { known, unlessUnknown } from './errors';
import { RESHAPES, type SharedOperator } from './operators';
import { codesPerElement } from './packing';
import { usesOf, type Operand } from './roles';
import { outputAxisOf } from './shapes/rules/convolution';

/** These operators pass on the elements of `x` as they are. */
const MOVERS: readonly SharedOperator[] = [...RESHAPES, 'gather', 'identity', 'slice', 'transpose'];

const MAX_MOVES = 3;

/** Undefined unless an operation says how to get them, from scales that the file holds. */
export function dequantize(model: Model, { id, tensor: codes }: Value): Tensor | undefined {
  if (!codes) return undefined;
  for (const use of usesOf(model, id)) {
    const tensor = unlessUnknown(
      () => scaled(codes, use) ?? bias(codes, use) ?? moved(model, codes, use),
    );
    if (tensor) return tensor;
  }
  return undefined;
}

function scaled(stored: Tensor, use: Operand): Tensor | undefined {
  const { node, operator, role, index } = use;
  if (!node.has(`${role}Scale`)) return undefined;
  const scale = known(node.stored(`${role}Scale`, index));
  const hasZeroPoint = node.has(`${role}ZeroPoint`);
  const zeroPoint = hasZeroPoint ? known(node.stored(`${role}ZeroPoint`, index)) : undefined;
  const blockSize = node.int('blockSize', 0) || undefined;
  if (node.has(`${role}Bits`) && isBytes(stored)) return inBytes(stored, use, scale, zeroPoint);

  const axis = node.int(`${role}Axis`, usualAxis(use));
  // Stacked matrices may have a scale for each column of each.
  if (!blockSize && scale.shape.length === 2 && stored.shape.length === 3) {
    const quantization = { scale, zeroPoint, axis: 1, blockSize: stored.shape[1] };
    return { ...dequantizedTensor(stored, quantization), channelAxis: 2 };
  }
  const elementType = operator === 'dequantize' ? node.resultType() : undefined;
  return dequantizedTensor(stored, { scale, zeroPoint, axis, blockSize, elementType });
}

const isBytes = ({ elementType }: Tensor): boolean => elementType === 'uint8';

/** The axis of a weight that gives its layer's output channels; undefined if no layer reads it. */
export function outputChannelAxis(model: Model, { id, layout }: Value): number | undefined {
  const rank = layout?.shape.length ?? 0;
  const uses = [...usesOf(model, id)].flatMap((use) =>
    use.operator === 'dequantize' && use.role === 'x'
      ? [...usesOf(model, use.node.operation.outputs[0])]
      : use,
  );
  const use = uses.find(({ role, operator }) => role === 'weight' || operator === 'matmul');
  const axis = use && rank > 1 ? unlessUnknown(() => usualAxis(use)) : undefined;
  return axis !== undefined && axis >= -rank && axis < rank ? (axis + rank) % rank : undefined;
}

/** Scales run along the channels that an operation gives. */
function usualAxis({ node, operator, role }: Operand): number {
  if (role === 'weight' && operator === 'linear') {
    return node.text('weightLayout', 'OI') === 'IO' ? -1 : 0;
  }
  if (role === 'weight') return outputAxisOf(node);
  if (operator !== 'matmul') return 0;
  if (role === 'a') return node.flag('transposeA') ? -1 : -2;
  return node.flag('transposeB') ? -2 : -1;
}

/** A bias is added to the integer products, so its scale is the product of their scales. */
function bias(codes: Tensor, { node, operator, role }: Operand): Tensor | undefined {
  if (role !== 'bias' || !codes.elementType) return undefined;
  if (ELEMENT_TYPES[codes.elementType].family !== 'int') return undefined;
  const roles = operator === 'matmul' ? ['aScale', 'bScale'] : ['xScale', 'weightScale'];
  const [ofInput, scale] = roles.map((each) => node.stored(each));
  if (!scale || !ofInput || elementCount(ofInput.shape) !== 1) return undefined;
  const factors = [ofInput, scalarTensor(node.number('alpha', 1))];
  return dequantizedTensor(codes, { scale, factors, axis: -1 });
}

/** Codes that are moved first, as an embedding's rows are, must all have one scale. */
function moved(model: Model, codes: Tensor, use: Operand, moves = MAX_MOVES): Tensor | undefined {
  if (use.role !== 'x' || !MOVERS.includes(use.operator) || moves === 0) return undefined;
  for (const next of usesOf(model, use.node.operation.outputs[0])) {
    const scale = next.node.stored(`${next.role}Scale`, next.index);
    if (scale) return elementCount(scale.shape) === 1 ? scaled(codes, next) : undefined;
    const further = moved(model, codes, next, moves - 1);
    if (further) return further;
  }
  return undefined;
}

const PACKED_TYPES: Partial<Record<number, ElementType>> = { 2: 'uint2', 4: 'uint4', 8: 'uint8' };

/**
 * Codes that are packed into bytes along the last axis, whose rows may be padded to whole blocks.
 * Without zero points, zero is in the middle of their range.
 */
function inBytes(bytes: Tensor, use: Operand, scale: Tensor, zeros?: Tensor): Tensor | undefined {
  const { node, role } = use;
  const [bits, shape] = [node.positive(`${role}Bits`), unpackedShape(bytes, use)];
  const type = known(PACKED_TYPES[bits]);
  const columns = known(shape.at(-1));
  const blockSize = node.int('blockSize', 0) || columns;
  if (![-1, shape.length - 1].includes(node.int(`${role}Axis`, -1))) return undefined;
  const blocks = shape.with(-1, Math.ceil(columns / blockSize));
  const zeroPoint =
    zeros && isBytes(zeros)
      ? unpackedRows(zeros, type, blocks)
      : (zeros ?? scalarTensor(2 ** (bits - 1)));
  const codes = unpackedRows(bytes, type, shape);
  return dequantizedTensor(codes, { scale, zeroPoint, axis: -1, blockSize });
}

/** The shape of the codes that a stored operand holds. */
export function unpackedShape({ shape }: Tensor, { node, role }: Operand): number[] {
  if (role === 'weight' && node.has('inFeatures'))
    return [node.positive('outFeatures'), node.positive('inFeatures')];
  return shape.with(-1, known(shape.at(-1)) * codesPerElement(node, role));
}
