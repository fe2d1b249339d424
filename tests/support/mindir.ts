// Small MindIR models.
import protobuf from 'protobufjs/light.js';
import descriptor from '#generated/mindir.json';
import { bytesOf } from './protobuf';

const root = protobuf.Root.fromJSON(descriptor);
export const MODEL = root.lookupType('mindir.ModelProto');

export function encoded(typeName: string, fields: object) {
  const type = root.lookupType(`mindir.${typeName}`);
  return Buffer.from(type.encode(type.fromObject(fields)).finish());
}

const FLOAT = 1;

export const model = (graph: object, more = {}) => ({
  irVersion: '0.1.1',
  producerName: 'MindSpore',
  modelVersion: '2.2.0',
  graph,
  ...more,
});

export const mindIrBytes = (graph: object, more = {}) => encoded('ModelProto', model(graph, more));

const described = (name: string) => ({ name, tensor: [{ dataType: FLOAT, dims: [-1, 2] }] });

export const graph = (name: string, inputs: string[], nodes, output: string, more = {}) => ({
  name,
  node: nodes,
  input: inputs.map(described),
  output: [described(output)],
  ...more,
});

export const node = (output: string, opType: string, input: string[] = [], more = {}) => ({
  name: output,
  output: [output],
  opType,
  input,
  ...more,
});

export const shaped = (dims: number[], type = 'TENSORS') => ({
  name: 'shape',
  type,
  tensors: [{ dataType: FLOAT, dims }],
});

export const constant = (name: string, value: object) =>
  node(name, 'Constant', [], { attribute: [{ name: 'value', ...value }] });

export const integers = (...items: (number | string)[]) => ({
  type: 'TUPLE',
  values: items.map((item) => ({ type: 'INT64', ints: [item] })),
});

export const texts = (...items: string[]) => ({
  type: 'LIST',
  values: items.map((item) => ({ type: 'STRING', strings: [Buffer.from(item)] })),
});

export const primitive = (name: string, attributes = {}) => ({
  name,
  opType: name.split(':')[0],
  attribute: Object.entries(attributes).map(([key, value]) => ({ name: key, ...value })),
});

export const parameter = (name: string, values: ArrayLike<number>, dims = [values.length]) => ({
  name,
  dims,
  dataType: FLOAT,
  rawData: bytesOf(Float32Array.from(values)),
});
