import { InputError } from '../../io/input-error';
import type { Graph, ValueOrigin } from '../../model/model';
import { propertyGroup } from '../../model/properties';
import type { MutableValue } from '../../model/rows';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { warnOfUndefined } from '../warnings';
import type { Context } from './context';
import { asSigned, dequantized, describeQuantization, quantizationTensorsOf } from './quantization';
import type { SignatureTable, SubgraphTable, TensorTable } from './tables';
import { TENSOR_TYPES, typeOf } from './types';

/** The values that a subgraph's tensors stand for, as its operators read and write them. */
export class Values {
  private readonly latest = new Map<number, MutableValue>();
  private readonly aliases: Map<number, string>;

  constructor(
    private readonly context: Context,
    private readonly graph: Graph,
    private readonly subgraph: SubgraphTable,
    signatures: readonly SignatureTable[],
  ) {
    const aliases = signatures.flatMap(({ inputs, outputs }) => [...outputs, ...inputs]);
    this.aliases = new Map(aliases.map(({ tensor, name }) => [tensor, name]));
  }

  /**
   * A hybrid operator applies quantized weights to floats, and takes their codes as signed. A custom
   * one, such as an NPU's, may be given bytes that nothing writes, as scratch memory.
   */
  read(index: number, { isHybrid = false, isCustom = false } = {}): MutableValue {
    const known = this.latest.get(index);
    if (known) return known;

    const { builder, storage } = this.context;
    const table = this.tableAt(index);
    if (table && (storage.holdsData(table) || isEmptyConstant(table))) {
      return this.addWeight(index, table, isHybrid);
    }
    const isState = table && (table.isVariable || (isCustom && isOfBytes(table)));
    const value = this.define(index, isState ? 'weight' : 'undefined');
    if (isState) value.type = { kind: 'state', element: value.type };
    else warnOfUndefined(builder, value);
    if (isState && !table.isVariable) this.context.scratch.add(value.id);
    return value;
  }

  define(index: number, origin: ValueOrigin): MutableValue {
    const table = this.tableAt(index);
    const value = this.context.builder.addValue(this.graph, this.nameOf(index), origin);
    // An old file has no way to say "unknown rank" but an empty shape, which inputs cannot mean so.
    value.type = table && typeOf(table, origin !== 'result' && !this.context.statesRanks);
    value.properties = [
      ...(table ? describeQuantization(table) : []),
      ...propertyGroup('Tensor', [
        ['Index', index],
        ['Name in the signature', this.aliases.get(index)],
      ]),
    ];
    this.latest.set(index, value);
    return value;
  }

  addUnreadWeights(): void {
    const { tensors } = this.subgraph;
    const scales = new Set(tensors.flatMap(quantizationTensorsOf));
    tensors.forEach((table, index) => {
      if (!scales.has(index) && this.context.storage.holdsData(table)) this.read(index);
    });
  }

  nameOf(index: number): string {
    return this.tableAt(index)?.name || `#${index}`;
  }

  tableAt(index: number): TensorTable | undefined {
    return this.subgraph.tensors[index];
  }

  private addWeight(index: number, table: TensorTable, isHybrid: boolean): MutableValue {
    const value = this.define(index, 'weight');
    const codes = this.stored(index);
    const applied = isHybrid ? asSigned(codes, table.quantization) : codes;
    const real = dequantized(applied, table.quantization, (other) => this.stored(other));
    this.context.builder.setTensor(value, { ...codes, dequantized: real });
    return value;
  }

  private stored(index: number): Tensor {
    const table = this.tableAt(index);
    if (!table) throw new InputError(`its subgraph has no tensor ${index}`);
    return this.context.storage.tensor(this.nameOf(index), table);
  }
}

function isOfBytes({ type }: TensorTable): boolean {
  return TENSOR_TYPES[type] === 'uint8' || TENSOR_TYPES[type] === 'int8';
}

/** Whether a constant has no elements and so no bytes, as the shape of a scalar. */
function isEmptyConstant({ shape }: TensorTable): boolean {
  return elementCount(shape) === 0;
}
