import protobuf from 'protobufjs/light.js';
import descriptor from '#generated/onnx.json';

const schema = protobuf.Root.fromJSON(descriptor);

/** Encodes any message of the schema, such as `TensorProto`, from a plain object. */
export function encodeOnnx(typeName: string, fields: object) {
  const type = schema.lookupType(`onnx.${typeName}`);
  return Buffer.from(type.encode(type.fromObject(fields)).finish());
}
