import protobuf from 'protobufjs/light.js';
import descriptor from '#generated/onnx.json';

const schema = protobuf.Root.fromJSON(descriptor);

export const onnxType = (name: string) => schema.lookupType(`onnx.${name}`);

/** Encodes any message of the schema, such as `TensorProto`, from a plain object. */
export function encodeOnnx(typeName: string, fields: object) {
  const type = onnxType(typeName);
  return Buffer.from(type.encode(type.fromObject(fields)).finish());
}
