import {
  DataLocation,
  schema,
  type GraphProto,
  type ModelProto,
} from '../../formats/onnx/messages';
import type { TensorProto, TensorShapeProto, TypeProto } from '../../formats/onnx/messages';
import { elementTypeCode } from '../../formats/onnx/types';
import type { ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import type { ModelFiles } from '../../io/write';
import type { Dimension, ValueType } from '../../model/value-type';
import { isChunk, sizeOf, streamChunks, type Chunk } from '../protobuf/chunks';
import { encode, type Draft } from '../protobuf/encode';

export type { Draft };

export type WeightDraft = Omit<Draft<TensorProto>, 'rawData'> & { rawData?: ByteSource };
export type GraphDraft = Omit<Draft<GraphProto>, 'initializer'> & {
  initializer?: readonly (WeightDraft | Chunk)[];
};
export type ModelDraft = Omit<Draft<ModelProto>, 'graph'> & { graph: GraphDraft };

/** Protobuf's readers take no more. */
const MAX_MODEL_BYTES = 2 ** 31 - 1;
/** Shape inference needs the values of small tensors, and does not read data files. */
const MIN_EXTERNAL_BYTES = 1024;
/** Weights are aligned so that a runtime can map each into memory. */
const ALIGNMENT = 4096;

export function encodeModel(model: ModelDraft): Chunk[] {
  return encode(schema, schema.type('onnx.ModelProto'), model);
}

/** Past `limit` bytes, the main graph's weights go to a data file called `dataName`. */
export function onnxFiles(
  model: ModelDraft,
  dataName: string,
  limit = MAX_MODEL_BYTES,
): ModelFiles {
  const whole = encodeModel(model);
  if (sizeOf(whole) <= limit) return { model: (write) => streamChunks(whole, write) };

  const data: Chunk[] = [];
  let end = 0;
  const initializer = model.graph.initializer?.map((weight) => {
    if (isChunk(weight) || !weight.rawData || weight.rawData.size < MIN_EXTERNAL_BYTES)
      return weight;
    const offset = Math.ceil(end / ALIGNMENT) * ALIGNMENT;
    const place = { location: dataName, offset, length: weight.rawData.size };
    data.push(new Uint8Array(offset - end), weight.rawData);
    end = offset + place.length;
    const externalData = Object.entries(place).map(([key, value]) => ({ key, value: `${value}` }));
    return { ...weight, rawData: undefined, externalData, dataLocation: DataLocation.EXTERNAL };
  });
  const rest = encodeModel({ ...model, graph: { ...model.graph, initializer } });
  if (sizeOf(rest) > MAX_MODEL_BYTES) {
    throw new InputError('the model passes 2 GB even without the weights of its main graph');
  }
  return {
    model: (write) => streamChunks(rest, write),
    data: { name: dataName, fill: (write) => streamChunks(data, write) },
  };
}

/** A type as ONNX writes it; undefined if it is unknown, or too little is known of it. */
export function writeType(
  type: ValueType | undefined,
  nameOf = (symbol: string): string => symbol,
): Draft<TypeProto> | undefined {
  switch (type?.kind) {
    case 'tensor': {
      if (!type.elementType) return undefined;
      const shape = type.shape && { dim: type.shape.map((size) => writeSize(size, nameOf)) };
      const tensor = { elemType: elementTypeCode(type.elementType), shape };
      return type.isSparse ? { sparseTensorType: tensor } : { tensorType: tensor };
    }
    case 'sequence':
      return { sequenceType: { elemType: writeType(type.element, nameOf) } };
    case 'optional':
      return { optionalType: { elemType: writeType(type.element, nameOf) } };
    case 'map': {
      const keyType = type.key && elementTypeCode(type.key);
      return { mapType: { keyType, valueType: writeType(type.value, nameOf) } };
    }
    default:
      return undefined;
  }
}

export function writeSize(
  size: Dimension,
  nameOf = (symbol: string): string => symbol,
): Draft<NonNullable<TensorShapeProto['dim']>[number]> {
  if (size === null) return {};
  return typeof size === 'string' ? { dimParam: nameOf(size) } : { dimValue: Number(size) };
}
