// A model of many layers has hundreds of thousands of tiny weights, of which few are ever looked at.
import { bisectLeft } from 'd3';
import { bufferSource } from '../../io/byte-source';
import { ByteTable } from '../../io/byte-table';
import { FieldScanner, tagOf } from '../../io/protobuf/scan';
import type { ModelBuilder } from '../../model/builder';
import type { DeferredTensor } from '../../model/columns';
import { packedSize } from '../../model/element-type';
import type { Graph, ValueId } from '../../model/model';
import { elementCount, packedTensor, typeOfTensor } from '../../model/tensor/tensor';
import type { TensorType } from '../../model/value-type';
import { schema, type TensorProto } from './messages';
import { elementTypeOf } from './types';

interface Layout extends DeferredTensor {
  readonly type: TensorType;
  readonly bytes: number;
}

const TENSOR = schema.type('onnx.TensorProto');
const [NAME, RAW_DATA] = ['name', 'rawData'].map((field) => tagOf(TENSOR, field));
const MAX_BYTES = 1 << 30;

/** Keeps the data of such weights in one buffer, and makes their tensors when they are asked for. */
export class SmallWeights {
  private readonly scanner = new FieldScanner();
  private readonly layouts = schema.sharing(TENSOR, (head: TensorProto) => this.layoutOf(head));
  private readonly data = new ByteTable();
  /** The value that each entry of `data` belongs to, in rising order. */
  private readonly owners: ValueId[] = [];

  constructor(private readonly builder: ModelBuilder) {}

  /** Adds a weight of just dimensions, a type, a name and sound raw data, and no other. */
  add(graph: Graph, bytes: Buffer, start: number, end: number): ValueId | undefined {
    const { scanner, builder } = this;
    scanner.reset(bytes, start, end);
    scanner.skipVarints();
    const headEnd = scanner.end;
    if (!scanner.take(NAME) || this.data.byteLength > MAX_BYTES) return undefined;
    const { start: nameStart, end: nameEnd } = scanner;
    if (!scanner.take(RAW_DATA) || scanner.end !== end) return undefined;
    const layout = this.layouts.of(bytes, start, headEnd);
    if (layout?.bytes !== end - scanner.start) return undefined;

    const name = builder.columns.names.internName(bytes, nameStart, nameEnd);
    const { id } = builder.addValue(graph, name, 'weight');
    this.data.add(bytes, scanner.start, end);
    this.owners.push(id);
    builder.columns.type.set(id, layout.type);
    builder.columns.tensor.set(id, layout);
    return id;
  }

  private layoutOf({ dims, dataType, dataLocation }: TensorProto): Layout | undefined {
    const elementType = elementTypeOf(dataType);
    const shape = (dims ?? []).map((size) => size.toNumber());
    const isPlain = elementType && elementType !== 'string' && !dataLocation;
    if (!isPlain || shape.some((size) => size <= 0)) return undefined;
    const header = { name: '', elementType, shape, storage: 'in the model file' };
    return {
      elementType,
      shape,
      type: typeOfTensor(header),
      bytes: packedSize(elementType, elementCount(shape)),
      make: (id) => {
        const bytes = this.data.bytesOf(bisectLeft(this.owners, id));
        return packedTensor({ ...header, name: this.builder.values[id].name }, bufferSource(bytes));
      },
    };
  }
}
