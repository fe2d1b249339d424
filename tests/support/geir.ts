// GE IR fixtures: a model as plain objects, and each form in which a file may hold it.
import protobuf from 'protobufjs/light.js';
import descriptor from '#generated/geir.json';
import { bytesOf } from './protobuf';

// With the element type as an enum, so that fixtures can name it.
const schema = structuredClone(descriptor);
schema.nested.geir.nested.TensorDescriptor.fields.dtype.type = 'DataType';
schema.nested.geir.nested.DataType.values.DT_OF_THE_FUTURE = 99;
const root = protobuf.Root.fromJSON(schema);
const ModelDef = root.lookupType('geir.ModelDef');

export const desc = (dim: number[], more = {}) => ({
  dtype: 'DT_FLOAT',
  shape: { dim },
  layout: 'NCHW',
  deviceType: 'NPU',
  ...more,
});

/** Attributes from plain values. An object is taken for an `AttrDef` already. */
export function attrs(values: Record<string, unknown>) {
  const fieldOf = (item) =>
    ({ string: 's', boolean: 'b' })[typeof item] ??
    (typeof item === 'bigint' || Number.isInteger(item) ? 'i' : 'f');
  const stored = (item) =>
    typeof item === 'string' ? Buffer.from(item) : typeof item === 'bigint' ? String(item) : item;
  const attrOf = (value) => {
    if (Array.isArray(value)) return { list: { [fieldOf(value[0])]: value.map(stored) } };
    return typeof value === 'object' ? value : { [fieldOf(value)]: stored(value) };
  };
  return Object.entries(values).map(([key, value]) => ({ key, value: attrOf(value) }));
}

/** `op('sum = Add', ['a:0', 'b:0'])`, which has one result unless `more` says otherwise. */
export function op(head: string, input: string[] = [], attr = {}, more = {}) {
  const [name, type] = head.split(' = ');
  return { name, type, input, attr: attrs(attr), outputDesc: [desc([2])], ...more };
}

export const data = (name: string, dim = [2], attr = {}) =>
  op(`${name} = Data`, [''], attr, { outputDesc: [desc(dim)] });

export const netOutput = (...input: string[]) =>
  op('out = NetOutput', input, {}, { outputDesc: [] });

/** Without `floats`, its data lies elsewhere or nowhere. */
export function constant(name: string, descriptor, floats?: ArrayLike<number>) {
  const value = { t: { desc: descriptor, data: floats && bytesOf(Float32Array.from(floats)) } };
  return op(`${name} = Const`, [], { value }, { outputDesc: [descriptor] });
}

export const modelOf = (...op: object[]) => ({ graph: [{ name: 'main', op }] });

export const airBytes = (model: object) =>
  Buffer.from(ModelDef.encode(ModelDef.fromObject(model)).finish());

/** Parts of a graph may be written one after another. */
export function graphBytes(graph: object) {
  const GraphDef = root.lookupType('geir.GraphDef');
  return Buffer.from(GraphDef.encode(GraphDef.fromObject(graph)).finish());
}

/** A container with these partitions, each a type and its content. */
export function omBytes(partitions: [number, Buffer][], width: 4 | 8 = 4) {
  const header = Buffer.alloc(256);
  header.write('IMOD');
  header.writeUInt32LE(256, 4);
  header.writeUInt32LE(0x10000000, 8);
  header.write('fixture', 84);
  let offset = 0;
  const entries = partitions.flatMap(([type, { length }]) => [
    type,
    (offset += length) - length,
    length,
  ]);
  const table = Buffer.alloc(width * (1 + entries.length));
  [partitions.length, ...entries].forEach((number, i) => table.writeUInt32LE(number, i * width));
  return Buffer.concat([header, table, ...partitions.map(([, content]) => content)]);
}

const escaped = (byte: number) =>
  byte >= 0x20 && byte < 0x7f && byte !== 0x22 && byte !== 0x5c
    ? String.fromCharCode(byte)
    : `\\${byte.toString(8).padStart(3, '0')}`;

/** Protobuf text. Only `dtype`, and `type` beside an ONNX attribute's value, are enums. */
export function protoText(message: object): string {
  const line = (field: string, value) => {
    if (Buffer.isBuffer(value)) return `${field}: "${Array.from(value, escaped).join('')}"\n`;
    if (typeof value === 'object') return `${field} {\n${protoText(value)}}\n`;
    const isBare = typeof value !== 'string' || /^(DT_\w+|INTS?|FLOAT|STRING|GRAPH)$/.test(value);
    return `${field}: ${isBare ? value : JSON.stringify(value)}\n`;
  };
  const snakeCase = (name: string) => name.replace(/[A-Z]/g, '_$&').toLowerCase();
  return Object.entries(message)
    .flatMap(([name, values]) => [values ?? []].flat().map((value) => line(snakeCase(name), value)))
    .join('');
}

/** The ONNX-like dump of a model's first graph, with its other graphs as nodes of that. */
export function onnxDumpText({ graph: [main, ...others] }) {
  const text = (name: string, s) => ({ name, s: Buffer.from(s), type: 'STRING' });
  const described = (prefix: string, suffix: string, { dtype, shape, layout, deviceType }) => [
    text(`${prefix}_desc_dtype${suffix}`, dtype),
    { name: `${prefix}_desc_shape${suffix}`, ints: shape.dim, type: 'INTS' },
    text(`${prefix}_desc_layout${suffix}`, layout),
    text(`${prefix}_desc_device_type${suffix}`, deviceType),
  ];
  const flattened = ({ key: name, value: { t, s, i, f, list } }) => {
    if (t)
      return [...described(name, '', t.desc), ...(t.data ? [text(`${name}_data`, t.data)] : [])];
    if (s) return text(name, s);
    if (list) return { name, ints: list.i, type: 'INTS' };
    return f === undefined ? { name, i: i || undefined, type: 'INT' } : { name, f, type: 'FLOAT' };
  };
  const graphOf = ({ name, op }) => {
    const inputs = new Set(op.flatMap(({ input }) => input));
    const node = op.map(({ name, type, input, attr, outputDesc }) => ({
      input,
      output: [
        ...outputDesc.map((_, port) => `${name}:${port}`),
        ...[`${name}:-1`].filter((control) => inputs.has(control)),
      ],
      name,
      opType: `ge:${type}`,
      attribute: [
        ...outputDesc.flatMap((each, port) => described('output', `:${port}`, each)),
        ...attr.flatMap(flattened),
      ],
    }));
    return { node, name };
  };
  const graph = graphOf(main);
  for (const other of others) {
    const attribute = [{ name: 'graph', g: graphOf(other), type: 'GRAPH' }];
    graph.node.push({ name: other.name, opType: 'subgraph', attribute });
  }
  return protoText({ irVersion: 6, producerName: 'GE', graph });
}
