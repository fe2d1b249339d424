// Large GE IR models: networks in the manner of compiled ones, and dumps that are mostly weights.
import fs from 'node:fs';
import { attrs, constant, data, desc, modelOf, netOutput, op } from '../support/geir';
import { graphBytes, onnxDumpText, protoText } from '../support/geir';
import { fieldHeader } from '../support/protobuf';

export const OPERATORS_A_LAYER = 5;
const GRAPH_FIELD = 7;

const described = (dim: number[]) =>
  desc(dim, {
    size: 1024,
    attr: attrs({ origin_format: 'NCHW', origin_shape: dim, origin_data_type: 'DT_FLOAT' }),
  });

function compiled(head: string, inputs: string[], ports: string[], own = {}) {
  const bookkeeping = {
    _input_name_key: ports,
    _input_name_value: [...ports.keys()],
    _output_name_key: ['y'],
    _output_name_value: [0],
    _engine_type: 'AIcoreEngine',
    is_input_const: inputs.map(() => false),
    tvm_blockdim: 2,
  };
  const inputDesc = inputs.map(() => described([1, 16, 56, 56]));
  return op(head, inputs, { ...own, ...bookkeeping }, { inputDesc, outputDesc: [inputDesc[0]] });
}

function layer(index: number, filter: Float32Array) {
  const [name, before] = [
    `net/block_${index}`,
    index > 0 ? `net/block_${index - 1}/relu:0` : 'x:0',
  ];
  const settings = { strides: [1, 1, 1, 1], pads: [0, 0, 0, 0], groups: 1, data_format: 'NCHW' };
  return [
    constant(`${name}/filter`, described([filter.length / 4, 4, 1, 1]), filter),
    constant(`${name}/bias`, described([4]), [1, 2, 3, 4]),
    compiled(
      `${name}/conv = Conv2D`,
      [before, `${name}/filter:0`, `${name}/bias:0`],
      ['x', 'filter', 'bias'],
      settings,
    ),
    compiled(`${name}/add = Add`, [before, `${name}/conv:0`], ['x1', 'x2']),
    compiled(`${name}/relu = Relu`, [`${name}/add:0`], ['x']),
  ];
}

const weights = (length: number) => Float32Array.from({ length }, (_, i) => Math.sin(i) / 20);

/** A layer at a time, since the processes that measure inherit this one's peak of memory. */
export function writeNetwork(file: string, layers: number, numbersAFilter: number) {
  const filter = weights(numbersAFilter);
  function* parts() {
    yield graphBytes({ name: 'main', op: [data('x')] });
    for (let index = 0; index < layers; index++) yield graphBytes({ op: layer(index, filter) });
    yield graphBytes({ op: [netOutput(`net/block_${layers - 1}/relu:0`)] });
  }
  let size = 0;
  for (const { length } of parts()) size += length;
  fs.writeFileSync(file, fieldHeader(GRAPH_FIELD, size));
  for (const part of parts()) fs.appendFileSync(file, part);
}

export const DUMPS = { ge_proto: protoText, ge_onnx: onnxDumpText };

/** Repeats one constant under new names until the file has at least `size` bytes. */
export function writeDump(file: string, kind: keyof typeof DUMPS, size: number) {
  const text = DUMPS[kind](modelOf(constant('NAME', desc([1 << 18]), weights(1 << 18))));
  const [start, end] = [
    text.search(/^(op|node) \{/m),
    text.lastIndexOf('}\n', text.length - 3) + 2,
  ];
  fs.writeFileSync(file, text.slice(0, start));
  for (let index = 0; fs.statSync(file).size < size; index++) {
    fs.appendFileSync(file, text.slice(start, end).replaceAll(/"NAME(?=[":])/g, `"w${index}`));
  }
  fs.appendFileSync(file, text.slice(end));
}
