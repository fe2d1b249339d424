// `netloupe run`, beside a program that only runs the model in the same runtime.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { onnxBytes } from '../../support/onnx-bytes';
import type { Suite } from '../suite';
import { cell, table, time, times } from '../table';

const STAGES = [3, 4, 6, 3];

const PLAIN_RUN = `
  import fs from 'node:fs';
  import { InferenceSession, Tensor, env } from 'onnxruntime-web/wasm';
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = fs.readFileSync('node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm');
  const options = { graphOptimizationLevel: 'disabled' };
  const session = await InferenceSession.create(fs.readFileSync(process.argv[1]), options);
  await session.run({ x: new Tensor(new Float32Array(3 * 224 * 224).map(Math.random), [1, 3, 224, 224]) });`;

/** The convolutions of ResNet-50, with random weights that keep its values near 1. */
function resnet50() {
  const lines = ['input x: float32[1, 3, 224, 224]'];
  const add = (call: string) => `v${lines.push(`v${lines.length + 1} = ${call}`)}`;
  function conv(x: string, inputs: number, outputs: number, side: number, stride = 1) {
    const weight = `w${lines.length}`;
    lines.push(`weight ${weight}: float32[${outputs}, ${inputs}, ${side}, ${side}]`);
    const pads = Array(4).fill(side >> 1);
    return add(`Conv(${x}, ${weight}, pads=[${pads}], strides=[${stride}, ${stride}])`);
  }
  const stem = add(`Relu(${conv('x', 3, 64, 7, 2)})`);
  let x = add(`MaxPool(${stem}, kernel_shape=[3, 3], pads=[1, 1, 1, 1], strides=[2, 2])`);
  let channels = 64;
  STAGES.forEach((blocks, stage) => {
    const width = 64 << stage;
    for (let block = 0; block < blocks; block++) {
      const stride = block === 0 && stage > 0 ? 2 : 1;
      const narrow = add(`Relu(${conv(x, channels, width, 1)})`);
      const mixed = add(`Relu(${conv(narrow, width, width, 3, stride)})`);
      const shortcut = block === 0 ? conv(x, channels, 4 * width, 1, stride) : x;
      x = add(`Relu(${add(`Add(${conv(mixed, width, 4 * width, 1)}, ${shortcut})`)})`);
      channels = 4 * width;
    }
  });
  lines.push(
    `output ${conv(add(`GlobalAveragePool(${x})`), channels, 1000, 1)}: float32[1, 1000, 1, 1]`,
  );
  return onnxBytes(lines.join('\n'), ({ graph }) => {
    for (const weight of graph.initializer) {
      const [outputs, inputs, side] = weight.dims.map(Number);
      const numbers = new Float32Array(outputs * inputs * side * side);
      const bound = 2 / Math.sqrt(inputs * side * side);
      weight.rawData = Buffer.from(numbers.map(() => bound * (2 * Math.random() - 1)).buffer);
    }
  });
}

function timeNode(...args: string[]) {
  const start = performance.now();
  execFileSync(process.execPath, args);
  return performance.now() - start;
}

export default {
  cases: {},

  async run(bench) {
    const name = 'ResNet-50';
    if (!bench.wants(name)) return '';
    const file = path.join(bench.folder, 'resnet50.onnx');
    fs.writeFileSync(file, resnet50());
    // In turns, so that other work on the machine slows both alike.
    const figures = await bench.repeat(name, 'run', () => {
      const ours = timeNode('out/main/cli.js', 'run', file);
      const plain = timeNode('--input-type=module', '--eval', PLAIN_RUN, file);
      return { ours, plain, ratio: ours / plain };
    });
    const rows = [
      ['netloupe run, with statistics of every value', cell(figures, 'ours', time), ''],
      [
        'A plain run in the same runtime',
        cell(figures, 'plain', time),
        cell(figures, 'ratio', times),
      ],
    ];
    const target = 'at most twice a plain run';
    return table(`A run of ${name}, from start to exit`, ['', 'Time', 'Ours to it'], rows, target);
  },
} satisfies Suite;
