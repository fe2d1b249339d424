// The ONNX models of docs/recipes.md. Each has a planted problem for its recipe to find.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { randomLcg, randomNormal } from 'd3';
import protobuf from 'protobufjs';
import { float16Bytes } from '../samples/program.js';
import { ROOT } from '../setup/process.js';

/**
 * @typedef {{ name: string, opType: string, input: string[], output: string[], attribute?: object[] }} Node
 * @typedef {{ name: string, dataType: number, dims?: number[], rawData: Uint8Array }} Tensor
 * @typedef {{ node: Node[], initializer: Tensor[], output: { name: string }[] }} Graph
 */

const [FLOAT32, UINT8, INT8, FLOAT16] = [1, 2, 3, 10];

const Model = protobuf.loadSync(path.join(ROOT, 'proto/onnx.proto')).lookupType('onnx.ModelProto');

/** @param {object} model */
const encode = (model) => Model.encode(Model.fromObject(model)).finish();

/** @param {string} name */
export const sample = (name) => path.join(ROOT, 'resources/samples', name);

const RESNET = sample('resnet50-narrow.onnx');

/** @param {(graph: Graph) => void} change */
function changedResNet(change) {
  const model = Model.toObject(Model.decode(fs.readFileSync(RESNET)), { longs: Number });
  change(model.graph);
  return encode(model);
}

/** @param {Tensor} tensor */
const floatsOf = ({ rawData }) => new Float32Array(Uint8Array.from(rawData).buffer);

/** @param {Iterable<number>} numbers */
const float32Bytes = (numbers) => Buffer.from(Float32Array.from(numbers).buffer);

/** Adds an operation that is named as PyTorch's exporter would, and returns its result's name.
 * @param {Node[]} nodes @param {string} scope @param {string} opType @param {string[]} input
 * @param {object[]} [attribute]
 */
function add(nodes, scope, opType, input, attribute) {
  const name = `${scope}/${opType}`;
  const result = `${name}_output_0`;
  nodes.push({ name, opType, input, output: [result], attribute });
  return result;
}

export const floatResNet = () => fs.readFileSync(RESNET);

/** The next version: other activations in the last stage, and a retrained classifier. */
export const revisedResNet = () =>
  changedResNet(({ node, initializer }) => {
    for (const each of node) {
      if (each.opType !== 'Relu' || !each.name.startsWith('/layer4/')) continue;
      each.opType = 'HardSwish';
      each.name = each.name.replace(/Relu$/, 'HardSwish');
    }
    const noise = randomNormal.source(randomLcg(0.5))(0, 0.02);
    for (const tensor of initializer.filter(({ name }) => name.startsWith('fc.'))) {
      tensor.rawData = float32Bytes(floatsOf(tensor).map((value) => value + noise()));
    }
  });

/** The largest element of each value in a run of the float model. */
function calibrate() {
  const command = [path.join(ROOT, 'out/main/cli.js'), 'run', RESNET, '--json'];
  /** @type {{ values: { name: string, max: number }[] }} */
  const { values } = JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8' }));
  return new Map(values.map(({ name, max }) => [name, max]));
}

/** The ResNet in QDQ form. The range of one activation is far too narrow. */
export const quantizedResNet = () =>
  changedResNet((graph) => {
    const maxima = calibrate();
    const nodes = graph.node.splice(0);

    /** @param {string} name @param {number} scale @param {number} dataType */
    function parameters(name, scale, dataType) {
      const tensors = [
        { name: `${name}_scale`, dataType: FLOAT32, rawData: float32Bytes([scale]) },
        { name: `${name}_zero_point`, dataType, rawData: Buffer.alloc(1) },
      ];
      graph.initializer.push(...tensors);
      return tensors.map((tensor) => tensor.name);
    }

    /** @type {Map<string, string>} */
    const dequantized = new Map();
    for (const weight of graph.initializer.filter(({ dims }) => dims?.length === 4)) {
      const { name } = weight;
      const floats = floatsOf(weight);
      const scale = Math.max(...floats.map(Math.abs)) / 127;
      weight.dataType = INT8;
      weight.rawData = Buffer.from(floats.map((value) => Math.round(value / scale)));
      const inputs = [name, ...parameters(name, scale, INT8)];
      dequantized.set(name, add(graph.node, name, 'DequantizeLinear', inputs));
    }

    for (const node of nodes) {
      graph.node.push({ ...node, input: node.input.map((name) => dequantized.get(name) ?? name) });
      if (node.opType !== 'Relu') continue;
      const [result = ''] = node.output;
      const share = node.name === '/layer3/layer3.2/relu_2/Relu' ? 0.1 : 1;
      const range = parameters(result, (share * (maxima.get(result) ?? NaN)) / 255, UINT8);
      const codes = add(graph.node, node.name, 'QuantizeLinear', [result, ...range]);
      dequantized.set(result, add(graph.node, node.name, 'DequantizeLinear', [codes, ...range]));
    }
  });

const [LAYERS, WIDTH, HIDDEN] = [8, 32, 96];

/** Residual MLPs in float16. Layer 4 has large results, whose squares overflow in the next RMSNorm. */
export function overflowingMlps() {
  const normal = randomNormal.source(randomLcg(0.5));
  /** @type {Node[]} */
  const node = [];
  /** @type {Tensor[]} */
  const initializer = [];

  /** @param {string} name @param {number[]} dims @param {() => number} element */
  function weight(name, dims, element) {
    const length = dims.reduce((product, size) => product * size, 1);
    const rawData = float16Bytes(Array.from({ length }, element));
    initializer.push({ name, dataType: FLOAT16, dims, rawData });
    return name;
  }

  const two = weight('two', [], () => 2);
  const epsilon = weight('epsilon', [], () => 1e-4);
  const lastAxis = [{ name: 'axes', type: 'INTS', ints: [-1] }];
  let hidden = 'hidden_states';
  for (let layer = 0; layer < LAYERS; layer++) {
    const [at, name] = [`/layers.${layer}`, `layers.${layer}`];
    const norm = `${at}/norm`;
    const squares = add(node, norm, 'Pow', [hidden, two]);
    const mean = add(node, norm, 'ReduceMean', [squares], lastAxis);
    const root = add(node, norm, 'Sqrt', [add(node, norm, 'Add', [mean, epsilon])]);
    const gain = weight(`${name}.norm.weight`, [WIDTH], normal(1, 0.1));
    const normed = add(node, norm, 'Mul', [add(node, norm, 'Div', [hidden, root]), gain]);

    const up = weight(`${name}.mlp.up.weight`, [WIDTH, HIDDEN], normal(0, 0.2));
    const deviation = layer === 4 ? 14 : 0.2;
    const down = weight(`${name}.mlp.down.weight`, [HIDDEN, WIDTH], normal(0, deviation));
    const wide = add(node, `${at}/mlp/up`, 'MatMul', [normed, up]);
    const active = add(node, `${at}/mlp/act`, 'Relu', [wide]);
    hidden = add(node, at, 'Add', [hidden, add(node, `${at}/mlp/down`, 'MatMul', [active, down])]);
  }

  const dim = [1, 16, WIDTH].map((dimValue) => ({ dimValue }));
  const type = { tensorType: { elemType: FLOAT16, shape: { dim } } };
  const [input, output] = ['hidden_states', hidden].map((name) => [{ name, type }]);
  const graph = { name: 'main_graph', node, initializer, input, output };
  return encode({ irVersion: 8, opsetImport: [{ version: 17 }], graph });
}
