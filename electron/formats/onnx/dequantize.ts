// ONNX keeps a quantized weight's scale with the operation that reads it.
import { bufferSource } from '../../io/byte-source';
import type { ElementType } from '../../model/element-type';
import type { Model, Operation, Value } from '../../model/model';
import { readNumbers } from '../../model/tensor/derived';
import { listedTensor } from '../../model/tensor/listed';
import { readPacked } from '../../model/tensor/packed';
import { dequantizedTensor } from '../../model/tensor/quantized';
import { elementCount, type Tensor } from '../../model/tensor/tensor';

/** The positions of an input's scale and zero point, and the axis that several scales run along. */
type Slots = readonly [scale: number, zeroPoint: number, axis: number];

/** By operator, and then by the position of the quantized input. */
const SLOTS: Partial<Record<string, Partial<Record<number, Slots>>>> = {
  QLinearConv: { 3: [4, 5, 0] },
  QLinearMatMul: { 0: [1, 2, -2], 3: [4, 5, -1] },
  QLinearAdd: { 0: [1, 2, 0], 3: [4, 5, 0] },
  QLinearMul: { 0: [1, 2, 0], 3: [4, 5, 0] },
  QAttention: { 1: [4, 7, -1] },
  DynamicQuantizeMatMul: { 1: [2, 3, -1] },
  MatMulIntegerToFloat: { 1: [3, 5, -1] },
};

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
class Reading {
  constructor(
    private readonly model: Model,
    private readonly operation: Operation,
  ) {}

  of(codes: Tensor, position: number): Tensor | undefined {
    const name = this.operation.operator.name;
    const slots = SLOTS[name]?.[position];
    if (slots) return this.linear(codes, slots);
    switch (`${name} ${position}`) {
      case 'DequantizeLinear 0':
        return this.linear(codes, [1, 2, this.number('axis') ?? 1], this.number('block_size'));
      case 'QGemm 3':
        return this.linear(codes, [4, 5, this.number('transB') ? 0 : 1]);
      case 'MatMulInteger 1':
      case 'ConvInteger 1':
        return this.scaledAfterwards(codes);
      case 'MatMulNBits 1':
        return this.inBlocksOfBits(codes);
      case 'Gather 0':
        return this.gathered(codes);
      default:
        return undefined;
    }
  }

  private linear(codes: Tensor, slots: Slots, blockSize?: number): Tensor | undefined {
    const [scale, zeroPoint] = [this.stored(slots[0]), this.stored(slots[1])];
    if (!scale || (!zeroPoint && this.isGiven(slots[1]))) return undefined;
    return dequantizedTensor(codes, { scale, zeroPoint, axis: slots[2], blockSize });
  }

  /** An embedding is dequantized after its rows are picked, all by one scale. */
  private gathered(codes: Tensor): Tensor | undefined {
    const next = this.next('DequantizeLinear');
    const scale = next?.stored(1);
    return scale && elementCount(scale.shape) === 1 ? next?.linear(codes, [1, 2, 0]) : undefined;
  }

  /** Dynamic quantization multiplies the integer result by the product of the two scales. */
  private scaledAfterwards(codes: Tensor): Tensor | undefined {
    const { operations, values } = this.model;
    const factors = this.next('Cast')?.next('Mul')?.operation.inputs ?? [];
    const scale = factors
      .map((id): Operation | undefined => operations[values[id]?.producer])
      .find((producer) => producer?.operator.name === 'Mul')
      ?.inputs.map((id) => values[id]?.tensor)
      .find(Boolean);
    const zeroPoint = this.stored(3);
    if (!scale || (!zeroPoint && this.isGiven(3))) return undefined;
    const axis = this.operation.operator.name === 'ConvInteger' ? 0 : -1;
    return dequantizedTensor(codes, { scale, zeroPoint, axis });
  }

  /** N rows of K codes, packed into bytes. Each row is padded to whole blocks. */
  private inBlocksOfBits(bytes: Tensor): Tensor | undefined {
    const [rows, columns, blockSize] = ['N', 'K', 'block_size'].map((name) => this.number(name));
    const bits = this.number('bits') ?? 4;
    const [scale, zeros] = [this.stored(2), this.stored(3)];
    const isReordered = this.isGiven(4);
    if (!rows || !columns || !blockSize || !scale || ![2, 4, 8].includes(bits)) return undefined;
    if (isReordered || (!zeros && this.isGiven(3))) return undefined;

    const blocks = Math.ceil(columns / blockSize);
    const middle = { name: '', elementType: 'uint8', shape: [], storage: '' } as const;
    const isPacked = zeros?.elementType === 'uint8';
    const zeroPoint = isPacked
      ? unpackedRows(zeros, bits, rows, blocks)
      : (zeros ?? listedTensor(middle, [2 ** (bits - 1)]));
    const codes = unpackedRows(bytes, bits, rows, columns);
    return dequantizedTensor(codes, { scale, zeroPoint, axis: 1, blockSize });
  }

  private next(operator: string): Reading | undefined {
    const users = this.model.values[this.operation.outputs[0]]?.users ?? [];
    const user = users.find((id) => this.model.operations[id].operator.name === operator);
    return user === undefined ? undefined : new Reading(this.model, this.model.operations[user]);
  }

  private isGiven(position: number): boolean {
    return this.operation.inputs[position] >= 0;
  }

  private stored(position: number): Tensor | undefined {
    return this.model.values[this.operation.inputs[position]]?.tensor;
  }

  private number(name: string): number | undefined {
    const value = this.operation.attributes.find((each) => each.name === name)?.value;
    return typeof value === 'number' ? value : undefined;
  }
}

/** Bytes as rows of codes of `bits` bits. Each row starts on a byte of its own. */
function unpackedRows(bytes: Tensor, bits: number, rows: number, columns: number): Tensor {
  const elementType = `uint${bits}` as ElementType;
  const rowBytes = elementCount(bytes.shape) / rows;
  const fits = Number.isInteger(rowBytes) && rowBytes * 8 >= columns * bits;
  return {
    name: bytes.name,
    elementType,
    shape: [rows, columns],
    storage: bytes.storage,
    fault: bytes.fault ?? (fits ? undefined : `it is too short for ${rows} rows of ${columns}`),
    read(start, count) {
      const firstRow = Math.floor(start / columns);
      const rowCount = Math.ceil((start + count) / columns) - firstRow;
      const packed = Uint8Array.from(readNumbers(bytes, firstRow * rowBytes, rowCount * rowBytes));
      const codes = new Float64Array(rowCount * columns);
      for (let row = 0; row < rowCount; row++) {
        const source = bufferSource(packed.subarray(row * rowBytes));
        readPacked(source, elementType, 0, columns, codes.subarray(row * columns));
      }
      return codes.subarray(start % columns, (start % columns) + count);
    },
  };
}
