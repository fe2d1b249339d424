// ONNX keeps a quantized weight's scale with the operation that reads it.
import type { ElementType } from '../../model/element-type';
import type { Model, Operation, Value } from '../../model/model';
import { unpackedRows } from '../../model/tensor/padded-rows';
import { dequantizedTensor, scalarTensor, type Quantization } from '../../model/tensor/quantized';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { Operands } from '../macs/operands';
import { elementTypeOf } from './types';

/** The positions of an input's scale and zero point, and the axis that several scales run along. */
type Slots = readonly [scale: number, zeroPoint: number, axis: number];

/** The slots of scales and zero points, by operator and by position of the quantized input. */
const SLOTS: Partial<Record<string, Partial<Record<number, Slots>>>> = {
  QLinearConv: { 0: [1, 2, 1], 3: [4, 5, 0] },
  QLinearMatMul: { 0: [1, 2, -2], 3: [4, 5, -1] },
  QLinearAdd: { 0: [1, 2, 0], 3: [4, 5, 0] },
  QLinearMul: { 0: [1, 2, 0], 3: [4, 5, 0] },
  QLinearWhere: { 1: [2, 3, 0], 4: [5, 6, 0] },
  QGemm: { 0: [1, 2, 0] },
  QAttention: { 1: [4, 7, -1] },
  QEmbedLayerNormalization: {
    2: [8, 13, 0],
    3: [9, 14, 0],
    4: [10, 15, 0],
    5: [11, 16, 0],
    6: [12, 17, 0],
  },
  DynamicQuantizeMatMul: { 1: [2, 3, -1] },
  MatMulIntegerToFloat: { 1: [3, 5, -1] },
};

/** These operators pass on the elements of their first input as they are. */
const MOVERS = ['Gather', 'Identity', 'Reshape', 'Slice', 'Squeeze', 'Transpose', 'Unsqueeze'];
const PACKED_TYPES: Partial<Record<number, ElementType>> = { 2: 'uint2', 4: 'uint4', 8: 'uint8' };

/** The real numbers that a weight stands for, if an operation says how to get them. */
export function dequantize(model: Model, value: Value): Tensor | undefined {
  for (const id of value.users) {
    const operation = model.operations[id];
    const reading = new Reading(model, operation);
    const tensor = value.tensor && reading.of(value.tensor, operation.inputs.indexOf(value.id));
    if (tensor) return tensor;
  }
  return undefined;
}

/** How one operation reads its quantized inputs. */
class Reading extends Operands {
  of(codes: Tensor, position: number): Tensor | undefined {
    const name = this.operation.operator.name;
    const slots = SLOTS[name]?.[position];
    if (slots) return this.linear(codes, slots);
    if (position === 0 && MOVERS.includes(name)) return this.moved(codes);
    if (name === 'QLinearConcat' && position % 3 === 2) {
      return this.linear(codes, [position + 1, position + 2, 0]);
    }
    switch (`${name} ${position}`) {
      case 'DequantizeLinear 0':
        return this.linear(codes, [1, 2, this.optionalNumber('axis') ?? 1], {
          blockSize: this.optionalNumber('block_size'),
          elementType: elementTypeOf(this.optionalNumber('output_dtype')),
        });
      case 'QGemm 3':
        return this.linear(codes, [4, 5, this.optionalNumber('transB') ? 0 : 1]);
      case 'QGemm 6':
      case 'QLinearConv 8':
        return this.bias(codes);
      case 'DynamicQuantizeLSTM 1':
        return this.recurrent(codes, 8);
      case 'DynamicQuantizeLSTM 2':
        return this.recurrent(codes, 10);
      case 'MatMulInteger 1':
      case 'ConvInteger 1':
        return this.scaledAfterwards(codes);
      case 'MatMulNBits 1':
        return this.matrixInBlocks(codes);
      case 'GatherBlockQuantized 0':
        return this.tableInBlocks(codes);
      default:
        return undefined;
    }
  }

  private linear(codes: Tensor, slots: Slots, more?: Partial<Quantization>): Tensor | undefined {
    const [scale, zeroPoint] = [this.stored(slots[0]), this.stored(slots[1])];
    if (!scale || (!zeroPoint && this.has(slots[1]))) return undefined;
    return dequantizedTensor(codes, { scale, zeroPoint, axis: slots[2], ...more });
  }

  /** A bias is added to the integer products, so its scale is the product of their scales. */
  private bias(codes: Tensor): Tensor | undefined {
    const [inputScale, scale] = [this.stored(1), this.stored(4)];
    if (!scale || !inputScale || elementCount(inputScale.shape) !== 1) return undefined;
    const factors = [inputScale, scalarTensor(this.optionalNumber('alpha') ?? 1)];
    return dequantizedTensor(codes, { scale, factors, axis: -1 });
  }

  /** The weights are directions × inputs × columns, with scales by direction or also by column. */
  private recurrent(codes: Tensor, scalePosition: number): Tensor | undefined {
    const slots = [scalePosition, scalePosition + 1, 0] as const;
    if (this.stored(scalePosition)?.shape.length !== 2) return this.linear(codes, slots);
    const tensor = this.linear(codes, slots, { axis: 1, blockSize: codes.shape[1] });
    return tensor && { ...tensor, channelAxis: 2 };
  }

  /** Codes that are moved first, as an embedding's rows are, must all have one scale. */
  private moved(codes: Tensor): Tensor | undefined {
    const next = this.next('DequantizeLinear');
    const scale = next?.stored(1);
    const areCodes = next?.operation.inputs[0] === this.operation.outputs[0];
    return areCodes && scale && elementCount(scale.shape) === 1 ? next?.of(codes, 0) : undefined;
  }

  /** Dynamic quantization multiplies the integer result by the product of the two scales. */
  private scaledAfterwards(codes: Tensor): Tensor | undefined {
    const { operations, values } = this.model;
    const factors = this.next('Cast')?.next('Mul')?.operation.inputs ?? [];
    const scales = factors
      .map((id): Operation | undefined => operations[values[id]?.producer])
      .find((producer) => producer?.operator.name === 'Mul')
      ?.inputs.flatMap((id) => values[id]?.tensor ?? []);
    const zeroPoint = this.stored(3);
    // With two stored scales, nothing says which is the weight's.
    if (scales?.length !== 1 || (!zeroPoint && this.has(3))) return undefined;
    const axis = this.operation.operator.name === 'ConvInteger' ? 0 : -1;
    return dequantizedTensor(codes, { scale: scales[0], zeroPoint, axis });
  }

  /** N rows of K codes. Each row is padded to whole blocks. */
  private matrixInBlocks(bytes: Tensor): Tensor | undefined {
    const [rows, columns, blockSize] = ['N', 'K', 'block_size'].map((name) =>
      this.optionalNumber(name),
    );
    const isReordered = this.has(4);
    if (!rows || !columns || !blockSize || isReordered) return undefined;
    return this.packedInBlocks(bytes, [rows, columns], blockSize);
  }

  /** The codes have a 4-bit type, or are packed into bytes along the last axis. */
  private tableInBlocks(codes: Tensor): Tensor | undefined {
    const { elementType, shape } = codes;
    const [axis, blockSize] = [
      this.optionalNumber('quantize_axis') ?? 1,
      this.optionalNumber('block_size') ?? 128,
    ];
    if (elementType !== 'uint8') return this.linear(codes, [2, 3, axis], { blockSize });
    if (axis !== -1 && axis !== shape.length - 1) return undefined;
    const columns = ((shape.at(-1) ?? 0) * 8) / this.bits;
    return this.packedInBlocks(codes, [...shape.slice(0, -1), columns], blockSize);
  }

  /** Codes that are packed into bytes. Without zero points, zero is in the middle of their range. */
  private packedInBlocks(bytes: Tensor, shape: number[], blockSize: number): Tensor | undefined {
    const [type, scale, zeros] = [PACKED_TYPES[this.bits], this.stored(2), this.stored(3)];
    if (!type || !scale || (!zeros && this.has(3))) return undefined;
    const blocks = shape.with(-1, Math.ceil(shape[shape.length - 1] / blockSize));
    const zeroPoint =
      zeros?.elementType === 'uint8'
        ? unpackedRows(zeros, type, blocks)
        : (zeros ?? scalarTensor(2 ** (this.bits - 1)));
    const codes = unpackedRows(bytes, type, shape);
    return dequantizedTensor(codes, { scale, zeroPoint, axis: -1, blockSize });
  }

  private get bits(): number {
    return this.optionalNumber('bits') ?? 4;
  }

  private next(operator: string): Reading | undefined {
    const users = this.model.values[this.operation.outputs[0]]?.users ?? [];
    const user = users.find((id) => this.model.operations[id].operator.name === operator);
    return user === undefined ? undefined : new Reading(this.model, this.model.operations[user]);
  }
}
