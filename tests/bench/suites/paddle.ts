import fs from 'node:fs';
import { formatCount } from '../../../electron/contract/wording';
import { feed, fetch, op, programBytes, record } from '../../support/paddle';
import { variable, weight, weightsBeside } from '../../support/paddle';
import { besideProtobufjs } from '../beside-protobufjs';
import { generated } from '../models';
import { stopwatch } from '../trials';

const CHANNELS = 32;
const SHAPE = [-1, CHANNELS, 56, 56];
const FILTER = [CHANNELS, CHANNELS, 3, 3];
const TRACEBACK_LINES = 60;

/** What Paddle 2 writes on every operation. */
function bookkeeping(layer: number, hasTraceback: boolean) {
  const line = (i) =>
    `  File "/opt/python/site-packages/paddle/nn/layer_${i}.py", line ${layer}, in forward`;
  return {
    ...{ op_role: 0, op_role_var: [], op_device: '', op_namescope: '/', with_quant_attr: false },
    ...{ use_mkldnn: false, use_cudnn: true, is_test: true },
    ...(hasTraceback && {
      op_callstack: Array.from({ length: TRACEBACK_LINES }, (_, i) => line(i)),
    }),
  };
}

function layer(i: number, hasTraceback: boolean) {
  const notes = bookkeeping(i, hasTraceback);
  const [Input, Filter, Output] = [`relu_${i - 1}.tmp_0`, `conv2d_${i}.w_0`, `conv2d_${i}.tmp_0`];
  const [bias, sum, Out] = [`conv2d_${i}.b_0`, `conv2d_${i}.tmp_1`, `relu_${i}.tmp_0`];
  const window = { strides: [1, 1], paddings: [1, 1], dilations: [1, 1], groups: 1 };
  const layout = { data_format: 'NCHW', padding_algorithm: 'EXPLICIT' };
  return {
    vars: [
      weight(Filter, FILTER),
      weight(bias, [CHANNELS]),
      ...[Output, sum, Out].map((name) => variable(name, SHAPE)),
    ],
    ops: [
      op('conv2d', { Input, Filter, Bias: '' }, { Output }, { ...window, ...layout, ...notes }),
      op('elementwise_add', { X: Output, Y: bias }, { Out: sum }, { axis: 1, ...notes }),
      op('relu', { X: sum }, { Out }, notes),
    ],
  };
}

function writeModel(file: string, operations: number, hasTraceback: boolean) {
  const layers = Array.from({ length: operations / 3 }, (_, i) => layer(i + 1, hasTraceback));
  const vars = [variable('relu_0.tmp_0', SHAPE), ...layers.flatMap((each) => each.vars)];
  const body = layers.flatMap((each) => each.ops);
  const ops = [feed('relu_0.tmp_0'), ...body, fetch(`relu_${layers.length}.tmp_0`)];
  fs.writeFileSync(file, programBytes({ vars, ops }));
  // Each layer's bias sorts just before its filter.
  const filter = record(new Float32Array(FILTER.reduce((a, b) => a * b)), FILTER);
  const pair = Buffer.concat([record(new Float32Array(CHANNELS)), filter]);
  fs.writeFileSync(weightsBeside(file), '');
  layers.forEach(() => fs.appendFileSync(weightsBeside(file), pair));
}

const subject = (operations: number, hasTraceback: boolean) =>
  generated(
    `${formatCount(operations)} operations${hasTraceback ? ' with tracebacks' : ''}`,
    (file) => writeModel(file, operations, hasTraceback),
    'pdmodel',
  );

async function loadDecoder() {
  const { paddle } = await import('#generated/paddle.js');
  return (bytes) => paddle.ProgramDesc.decode(bytes);
}

const suite = besideProtobufjs({
  title: 'Reading Paddle',
  subjects: () => [subject(3000, false), subject(6000, true), subject(30_000, false)],
  loadReader: () => import('../../../electron/formats/paddle/read'),
  loadDecoder,
});

/** The weights lie in a file of their own, which a plain reader takes in whole. */
suite.cases.protobufjs = async (file) => {
  const decode = await loadDecoder();
  const { figures, timed } = stopwatch();
  await timed('total', () => [decode(fs.readFileSync(file)), fs.readFileSync(weightsBeside(file))]);
  return figures;
};

export default suite;
