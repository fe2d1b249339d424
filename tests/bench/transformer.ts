// A model of any size, named as PyTorch's exporter names things and with the same clutter: shape
// arithmetic, constants, and a mask that every layer reads.
import { encodeOnnx } from '../support/onnx-encoding';
import { parseOnnx } from '../support/onnx-notation';
import { bytesField, intField } from '../support/protobuf';

export const OPERATIONS_A_LAYER = 50;

/** `rename` rewrites the names, in the text notation. */
export function transformerOnnx(layers: number, rename = (text: string) => text) {
  const ends = `
    input /layers.-1/out: float32[batch, length, 8], mask: float32[batch, 1, length, length]
    output /layers.${layers - 1}/out: float32[batch, length, 8]
  `;
  // Parsing is slow, so layers whose numbers are equally long are copied from one template.
  const templates = new Map<string, string[]>();
  // Encoded graphs that follow one another read as one. Writers put all nodes before all weights.
  const [nodes, weights] = [[], []];
  for (let index = 0; index < layers; index++) {
    const [own, previous] = [`${index}`, `${index - 1}`];
    const [ownMark, previousMark] = ['X'.repeat(own.length), 'Y'.repeat(previous.length)];
    const key = ownMark + previousMark;
    if (!templates.has(key)) templates.set(key, encodeLayer(rename(layer(ownMark, previousMark))));
    const [node, initializer] = templates
      .get(key)
      .map((each) => each.replaceAll(`.${ownMark}`, `.${own}`))
      .map((each) => Buffer.from(each.replaceAll(`.${previousMark}`, `.${previous}`), 'latin1'));
    nodes.push(node);
    weights.push(initializer);
  }
  const graph = nodes.concat(weights, [encodeOnnx('GraphProto', parseOnnx(rename(ends)).graph)]);
  const opset = bytesField(8, intField(2, 21));
  return Buffer.concat([intField(1, 10), bytesField(7, Buffer.concat(graph)), opset]);
}

/** A layer's nodes and its weights, each as a string of bytes. */
function encodeLayer(text: string) {
  const { node, initializer } = parseOnnx(text).graph;
  return [{ node }, { initializer }].map((part) =>
    Buffer.from(encodeOnnx('GraphProto', part)).toString('latin1'),
  );
}

function layer(index: string, previous: string) {
  const lines = [];
  const taken = new Map<string, number>();

  /** Adds an operation to a module, and gives the name of its result. */
  function add(module: string, operator: string, ...args: string[]) {
    const base = `/layers.${index}/${module}/${operator}`;
    const earlier = taken.get(base) ?? 0;
    taken.set(base, earlier + 1);
    const name = earlier > 0 ? `${base}_${earlier}` : base;
    lines.push(`${name}: ${name}_output_0 = ${operator}(${args})`);
    return `${name}_output_0`;
  }

  function weight(module: string, name: string, shape: string) {
    const path = `layers.${index}.${module.replaceAll('/', '.')}.${name}`;
    lines.push(`weight ${path}: float32[${shape}]`);
    return path;
  }

  const integers = (...values: number[]) =>
    add('attention', 'Constant', `value=int64[${values.length}] = [${values}]`);
  const norm = (module: string, x: string) =>
    add(module, 'LayerNormalization', x, weight(module, 'weight', '8'), 'epsilon=1e-5');
  function linear(module: string, x: string) {
    const product = add(module, 'MatMul', x, weight(module, 'weight', '8, 8'));
    return add(module, 'Add', product, weight(module, 'bias', '8'));
  }
  function reshape(x: string, ...tail: number[]) {
    const front = add('attention', 'Gather', add('attention', 'Shape', x), integers(0, 1));
    const shape = add('attention', 'Concat', front, integers(...tail), 'axis=0');
    return add('attention', 'Reshape', x, shape);
  }
  const transpose = (x: string, order: string) => add('attention', 'Transpose', x, `perm=${order}`);

  const input = `/layers.${previous}/out`;
  const normed = norm('attention_norm', input);
  const heads = (name: string, order: string) =>
    transpose(reshape(linear(`attention/${name}`, normed), 2, 4), order);
  const [query, key] = [heads('q', '[0, 2, 1, 3]'), heads('k', '[0, 2, 3, 1]')];
  const scale = add('attention', 'Constant', 'value=float32[] = [0.5]');
  const scores = add('attention', 'Mul', add('attention', 'MatMul', query, key), scale);
  const weights = add('attention', 'Softmax', add('attention', 'Add', scores, 'mask'), 'axis=-1');
  const mixed = add('attention', 'MatMul', weights, heads('v', '[0, 2, 1, 3]'));
  const merged = reshape(transpose(mixed, '[0, 2, 1, 3]'), 8);
  const attended = add('attention', 'Add', input, linear('attention/o', merged));

  const hidden = add('mlp', 'Gelu', linear('mlp/up', norm('mlp_norm', attended)));
  const output = add('mlp/down', 'MatMul', hidden, weight('mlp/down', 'weight', '8, 8'));
  lines.push(`/layers.${index}/Add: /layers.${index}/out = Add(${attended}, ${output})`);
  return lines.join('\n');
}
