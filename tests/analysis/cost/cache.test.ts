import { describe, expect, test } from 'vitest';
import { cacheOf } from '../../../electron/analysis/cost/cache';
import * as et from '../../support/executorch';
import { onnxModel } from '../../support/onnx';
import * as tf from '../../support/tensorflow';
import * as tflite from '../../support/tflite';

/** Each entry as `past > present @ token axis`. */
function entriesOf(model) {
  const nameOf = (id) => model.values[id]?.name ?? '-';
  return cacheOf(model).entries.map(
    ({ past, present, tokenAxis }) => `${nameOf(past)} > ${nameOf(present)} @ ${tokenAxis ?? '-'}`,
  );
}

/** One opaque operation between these inputs and outputs. */
function modelWith(inputs: string[], outputs: string[]) {
  const names = (ends: string[]) => ends.map((end) => end.split(': ')[0]).join(', ');
  return onnxModel(`input ${inputs.join(', ')}
    ${names(outputs)} = com.example.Run(${names(inputs)}); output ${outputs.join(', ')}`);
}

const IDS = 'input_ids: int64[batch, new]';

describe('outputs that are fed back', () => {
  test('are paired by name, and tell the symbols of the lengths', () => {
    const model = modelWith(
      [
        IDS,
        'attention_mask: int64[batch, total]',
        'past_key_values.0.key: float32[batch, 2, past, 4]',
        'past_key_values.0.value: float32[batch, 2, past, 4]',
      ],
      [
        'logits: float32[batch, new, 9]',
        'present.0.value: float32[a, 2, b, 4]',
        'present.0.key: float32[c, 2, d, 4]',
      ],
    );
    expect(entriesOf(model)).toEqual([
      'past_key_values.0.key > present.0.key @ 2',
      'past_key_values.0.value > present.0.value @ 2',
    ]);
    expect(cacheOf(model).symbols).toEqual({ past: 'past', new: 'new', total: 'total' });
  });

  test.each([
    [
      'keys and values in one tensor',
      [IDS, 'past_0: float32[2, batch, 3, n, 4]'],
      ['present_0: float32[2, batch, 3, m, 4]'],
      ['past_0 > present_0 @ 3'],
    ],
    [
      'a first step, which takes no cache',
      [IDS],
      ['logits: float32[batch, new, 9]', 'present.0.key: float32[batch, 2, new, 4]'],
      ['- > present.0.key @ 2'],
    ],
    [
      'outputs with names that say nothing',
      [IDS, 'kv_cache_0: float32[1, 8, 2, 4]'],
      ['call: float32[1, 8, 9]', 'call_1: float32[1, 8, 2, 4]'],
      ['kv_cache_0 > call_1 @ -'],
    ],
    [
      'recurrent states',
      ['x: float32[n, 5]', 'h0: float32[2, a, 3]', 'stateIn: float32[b, 7]'],
      ['y: float32[n, 1]', 'stateOut: float32[c, 7]', 'hn: float32[2, d, 3]'],
      ['stateIn > stateOut @ -', 'h0 > hn @ -'],
    ],
    [
      'no names at all',
      ['t: int32[1, 1]', ...['p', 'q', 'r', 's'].map((name) => `${name}: uint8[1, 2, 7, 4]`)],
      ['a', 'b', 'c', 'd'].map((name) => `${name}: uint8[1, 2, 1, 4]`),
      ['p > a @ 2', 'q > b @ 2', 'r > c @ 2', 's > d @ 2'],
    ],
    ['the state that a policy observes', ['state: float32[n, 8]'], ['y: float32[n, 8]'], []],
    [
      'the history that a forecaster is given',
      ['past_values: float32[n, 64, 3]', 'past_observed_mask: float32[n, 64, 3]'],
      ['prediction: float32[n, 8, 3]'],
      [],
    ],
    [
      'the activations between two parts of a transformer',
      ['hidden_states: float32[1, n, 8]', 'mask: float32[1, n]'],
      ['hidden_states_out: float32[1, n, 8]'],
      [],
    ],
  ])('with %s', (_, inputs, outputs, entries) => {
    expect(entriesOf(modelWith(inputs, outputs))).toEqual(entries);
  });

  test('are known by the parameter that takes them', () => {
    const model = onnxModel(`
      input x: float32[5, 1, 2], a: float32[1, 1, 3]; weight w: float32[1, 9, 2]; weight r: float32[1, 9, 3]
      y, b = GRU(x, w, r, _, _, a, hidden_size=3); output y: float32[5, 1, 1, 3], b: float32[1, 1, 3]`);
    expect(entriesOf(model)).toEqual(['a > b @ -']);
  });
});

test('a buffer that ExecuTorch writes in place is a state, and one that it only reads is not', async () => {
  const values = [0, 8, 16, 24].map((at) => et.tensor([2], { at }));
  const method = et.method({
    values,
    inputs: [0],
    outputs: [3],
    operators: ['aten::add', 'aten::copy_'],
    instructions: [et.kernel(0, [0, 2, 3, 3]), et.kernel(1, [1, 3, 1])],
  });
  const { model } = await et.openPte(et.pteBytes([method]));
  expect(entriesOf(model)).toEqual(['#1 > - @ -']);
});

test('a variable tensor of TFLite is a state, and scratch memory is not', async () => {
  const tensors = [
    ...tflite.tensors('x y'),
    tflite.tensor('h', [2], { isVariable: true }),
    tflite.tensor('arena', [64], { type: tflite.TYPE.int8 }),
  ];
  const operators = [tflite.operator('npu', [0, 2, 3], [1])];
  const bytes = tflite.tfLiteBytes([{ tensors, inputs: [0], outputs: [1], operators }]);
  expect(entriesOf((await tflite.openTfLite(bytes)).model)).toEqual(['h > - @ -']);
});

test('a resource variable of TFLite is one state, however often it is assigned', async () => {
  const [VAR_HANDLE, ASSIGN_VARIABLE] = [142, 144];
  const operators = [
    tflite.operator(VAR_HANDLE, [], [2]),
    tflite.operator(ASSIGN_VARIABLE, [2, 0], []),
    tflite.operator('TANH', [0], [1]),
    tflite.operator(ASSIGN_VARIABLE, [2, 1], []),
  ];
  const tensors = tflite.tensors('x y handle');
  const bytes = tflite.tfLiteBytes([{ tensors, inputs: [0], outputs: [1], operators }]);
  expect(entriesOf((await tflite.openTfLite(bytes)).model)).toEqual(['y > - @ -']);
});

test('a variable of TensorFlow is a state if a signature writes to it', async () => {
  const nodes = [
    tf.placeholder('x', 2),
    tf.variable('sum', 2),
    tf.variable('w', 2),
    tf.constant('start', 'DT_FLOAT', [2]),
    tf.node('init = AssignVariableOp(w, start)'),
    tf.node('set = AssignVariableOp(sum, x)'),
    tf.node('a = ReadVariableOp(w)'),
    tf.node('b = ReadVariableOp(sum, ^set)'),
    tf.node('y = Mul(a, b)'),
  ];
  const signatureDef = { serving_default: tf.signature({ x: 'x:0' }, { y: 'y:0' }) };
  const { model } = await tf.openSavedModel({ graphDef: tf.graph(nodes), signatureDef });
  expect(entriesOf(model)).toEqual(['sum > - @ -']);
});
