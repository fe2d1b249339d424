import { describe, expect, test } from 'vitest';
import { parametersOf } from '../../../electron/analysis/cost/parameters';
import { input, layer, openFiles, openNet } from '../../support/caffe';
import { totalText } from '../../support/cost';
import { onnxModel, operationNamed } from '../../support/onnx';
import * as paddle from '../../support/paddle';
import * as tf from '../../support/tensorflow';
import { safetensors } from '../../support/weight-files';

const countOf = ({ model }) => totalText(model, 'parameters');

describe('in ONNX', () => {
  test.each([
    [
      'shapes and indices',
      'weight s: int64[2] = [8, 4]; weight i: int32[40]; r = Reshape(x, s); y = Gather(r, i)',
      0,
    ],
    [
      'the numbers of a formula',
      'weight h: float32[]; weight m: bool[32]; p = Mul(x, h); y = Where(m, p, h)',
      0,
    ],
    [
      'a causal mask',
      'weight m: float32[1, 1, 32, 32]; weight e: int64[1] = [4]; c = Slice(m, e, e); y = Mul(x, c)',
      0,
    ],
    ['a filter of one channel', 'weight w: float32[1, 1, 3, 3]; y = Conv(x, w)', 9],
    ['the scales of a resize', 'weight s: float32[2]; y = Resize(x, _, s)', 0],
    ['the scale of a normalization', 'weight s: float32[32]; y = LayerNormalization(x, s)', 32],
    [
      'a single bias',
      'weight w: float32[32, 1]; weight b: float32[1]; p = MatMul(x, w); y = Add(p, b)',
      33,
    ],
    [
      'scales and zero points by channel',
      `weight w: int8[32, 3]; weight b: int32[3]; weight s: float32[3]; weight z: int8[3]
       v = DequantizeLinear(w, s, z); c = DequantizeLinear(b, s); y = Gemm(x, v, c)`,
      99,
    ],
    [
      'the scales of dynamic quantization',
      `weight w: int8[32, 3]; weight s: float32[3]; weight z: int8[3]
       q, a, b = DynamicQuantizeLinear(x); i = MatMulInteger(q, w, b, z)
       f = Cast(i, to=1); both = Mul(a, s); y = Mul(f, both)`,
      96,
    ],
    [
      'a matrix of 4 bits, with padded rows',
      `weight w: uint8[3, 1, 32]; weight s: float32[3]
       y = com.microsoft.MatMulNBits(x, w, s, K=32, N=3, bits=4, block_size=64)`,
      96,
    ],
    [
      'a table of 4 bits',
      `input i: int64[1]; weight w: uint8[5, 16]; weight s: float32[5, 1]
       y = com.microsoft.GatherBlockQuantized(w, i, s, block_size=32)`,
      160,
    ],
  ])('with %s', (_, nodes, count) => {
    const model = onnxModel(`input x: float32[1, 32]; ${nodes}; output y`);
    expect(totalText(model, 'parameters')).toBe(String(count));
  });

  test('a packing that makes no sense leaves a lower bound', () => {
    const model = onnxModel(`input x: float32[1, 32]; weight w: uint8[3, 1, 16]
      y = com.microsoft.MatMulNBits(x, w, K=32, N=-3); output y`);
    expect(totalText(model, 'parameters')).toBe('≥ 48');
  });
});

describe('in TensorFlow', () => {
  const nodes = [
    tf.placeholder('x', 1, 4),
    tf.variable('w', 4, 2),
    tf.variable('w/Adam', 4, 2),
    tf.variable('unnamed_slot', 4, 2),
    tf.node('noise = RandomUniform(x)'),
    tf.constant('zeros', 'DT_FLOAT', [40, 2]),
    tf.node('w/Assign = Assign(w, noise)'),
    tf.node('w/Adam/Assign = Assign(w/Adam, zeros)'),
    tf.node('step = ResourceApplyAdam(w, w/Adam, unnamed_slot, x)'),
    tf.node('w/read = Identity(w)'),
    tf.node('w/Adam/read = Identity(w/Adam)'),
    tf.node('y = MatMul(x, w/read)'),
  ];

  test('an optimizer’s slots and initial values are none, and a variable is its layer’s', async () => {
    const { model } = await tf.openGraph(nodes);
    const { total, byLeaf } = parametersOf(model);
    expect([total.amount, byLeaf[operationNamed(model, 'y').id]]).toEqual([8, 8]);
  });

  test('what initializes or only reads a variable is no output', async () => {
    const { model } = await tf.openGraph(nodes.filter(({ name }) => name !== 'step'));
    expect(model.outputs.map(({ name }) => name)).toEqual(['y']);
  });
});

test('in Paddle, what only the optimizer reads is none', async () => {
  const { op, variable, weight } = paddle;
  const vars = [
    variable('x'),
    variable('y'),
    weight('w', [2, 3]),
    weight('m', [2, 3]),
    weight('rate', [1]),
  ];
  const ops = [
    op('matmul_v2', { X: 'x', Y: 'w' }, { Out: 'y' }),
    op(
      'momentum',
      { Param: 'w', Grad: 'y', Velocity: 'm', LearningRate: 'rate' },
      { ParamOut: 'w' },
    ),
  ];
  expect(countOf(await openFiles({ 'm.pdmodel': paddle.programBytes({ vars, ops }) }))).toBe('6');
});

describe('a Caffe text without weights', () => {
  const conv = (settings) => `convolution_param { num_output: 6 kernel_size: 3 ${settings} }`;
  const dense = 'inner_product_param { num_output: 2 }';

  test.each([
    ['Convolution', conv(''), 6 * 4 * 9 + 6],
    ['Convolution', conv('group: 2 bias_term: false'), 6 * 2 * 9],
    ['Deconvolution', conv(''), 4 * 6 * 9 + 6],
    ['InnerProduct', dense, 2 * 100 + 2],
    ['Scale', 'scale_param { bias_term: true }', 8],
    ['BatchNorm', '', 9],
    ['PReLU', '', 4],
    ['LSTM', 'recurrent_param { num_output: 3 }', 4 * 3 * (25 + 1 + 3)],
    ['Mystery', '', 'unknown'],
  ])('has those of %s %s', async (type, settings, count) => {
    const document = await openNet(input('x', 1, 4, 5, 5), layer(type, 'x -> y', settings));
    expect(countOf(document)).toBe(String(count));
  });

  test('counts a shared blob once', async () => {
    const twin = (top) => layer('InnerProduct', `x -> ${top}`, `param { name: "w" } ${dense}`);
    expect(countOf(await openNet(input('x', 1, 4), twin('a'), twin('b')))).toBe(`${8 + 2 + 2}`);
  });

  test('has a lower bound where its data does not tell the channels', async () => {
    const layers = [
      layer('Data', '-> x'),
      layer('Convolution', 'x -> a', conv('')),
      layer('Convolution', 'a -> b', conv('')),
    ];
    expect(countOf(await openNet(...layers))).toBe(`≥ ${6 * 6 * 9 + 6}`);
  });
});

describe('in safetensors, a layer of 64 by 16', () => {
  const bytes = (...shape) => ({
    dtype: 'U8',
    shape,
    data: Buffer.alloc(shape.reduce((a, b) => a * b)),
  });
  const words = (...shape) => ({ dtype: 'I32', shape });
  const floats = (...shape) => ({ shape });
  const MLX = {
    'l.weight': { dtype: 'U32', shape: [16, 8] },
    'l.scales': floats(16, 1),
    'l.biases': floats(16, 1),
  };
  const SHAPE = { dtype: 'I32', shape: [2], data: Buffer.from(Int32Array.of(16, 64).buffer) };
  const open = (tensors, beside = {}) =>
    openFiles({ 'model.safetensors': safetensors(tensors), ...beside });

  test.each([
    [
      'GPTQ',
      {
        'l.qweight': words(8, 16),
        'l.qzeros': words(2, 2),
        'l.scales': floats(2, 16),
        'l.g_idx': words(64),
      },
    ],
    [
      'GPTQ of 8 bits',
      { 'l.qweight': words(16, 16), 'l.qzeros': words(2, 4), 'l.scales': floats(2, 16) },
    ],
    ['AWQ', { 'l.qweight': words(64, 2), 'l.qzeros': words(2, 2), 'l.scales': floats(2, 16) }],
    [
      'bitsandbytes',
      {
        'l.weight': bytes(512, 1),
        'l.weight.absmax': floats(16),
        'l.weight.quant_map': floats(16),
        'l.weight.quant_state.bitsandbytes__nf4': bytes(70),
      },
    ],
    [
      'compressed-tensors',
      { 'l.weight_packed': words(16, 8), 'l.weight_scale': floats(16, 2), 'l.weight_shape': SHAPE },
    ],
    ['MXFP4', { 'l.up_blocks': bytes(16, 2, 16), 'l.up_scales': bytes(16, 2) }],
    ['a checkpoint', { 'l.weight': floats(16, 64), 'l.weight.exp_avg': floats(16, 64) }],
  ])('has 1,024 in %s', async (_, tensors) => {
    expect(countOf(await open(tensors))).toBe('1024');
  });

  test('has 1,024 in MLX if its settings are beside it, and else a lower bound', async () => {
    const config = JSON.stringify({ quantization: { group_size: 64, bits: 4 } });
    expect(countOf(await open(MLX, { 'config.json': config }))).toBe('1024');
    expect(countOf(await open(MLX))).toBe('≥ 128');
  });

  test('has a lower bound if a shard is missing', async () => {
    const document = await openFiles({
      'm-00001-of-00002.safetensors': safetensors({ w: floats(16, 64) }),
    });
    expect([countOf(document), totalText(document.model, 'weightBytes')]).toEqual([
      '≥ 1024',
      '≥ 4096',
    ]);
  });
});
