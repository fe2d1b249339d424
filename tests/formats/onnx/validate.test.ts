// A model has an error exactly if onnxruntime refuses to load it.
import { describe, expect, test } from 'vitest';
import { checkStructure } from '../../../electron/analysis/checks/checks';
import { finish } from '../../../electron/model/job';
import { inferTypes } from '../../../electron/semantics/shapes/infer';
import { onnxBytes, onnxModel } from '../../support/onnx';
import { loadingError, typesInRuns } from '../../support/onnxruntime';

const INPUTS = `
  input x: float32[2]; input h: float16[2]; input h1: float16[1]; input n: int64[1]; input c: bool[]
  input image: float32[1, 2, 2, 2]; input open: float32[size]`;

const IMPORTS = { '': 21, local: 1, 'ai.onnx.ml': 3, 'com.microsoft': 1 };

function bytesOf(body: string, imports: object = IMPORTS, change = (model) => model) {
  const nameSubgraphs = ({ node }) => {
    for (const { g } of node.flatMap(({ attribute }) => attribute).filter(({ g }) => g)) {
      nameSubgraphs(Object.assign(g, { name: 'inner' }));
    }
  };
  return onnxBytes(`${INPUTS}\n${body}\noutput y`, (model) => {
    model.opsetImport = Object.entries(imports).map(([domain, version]) => ({ domain, version }));
    for (const each of model.functions) each.opsetImport = model.opsetImport;
    [model.graph, ...model.functions].forEach(nameSubgraphs);
    change(model);
  });
}

function findingsIn(bytes: Buffer, symbols = {}) {
  const model = onnxModel(bytes);
  const inference = finish(inferTypes(model, { inputs: {}, symbols }));
  return finish(checkStructure(model, inference)).filter(({ rule }) => !rule.startsWith('unused'));
}

const rulesIn = (bytes: Buffer, symbols = {}) =>
  findingsIn(bytes, symbols)
    .map(({ severity, rule }) => `${severity} ${rule}`)
    .join(', ');

const branch = (yes: string, no = 'b = Neg(x)', condition = 'c') =>
  `y = If(${condition}, then_branch={ ${yes}; output a }, else_branch={ ${no}; output b })`;
const loop = (operands: string, body: string, carried = 'input v: float32[2]') =>
  `y = Loop(${operands}, body={ input i: int64[]; input go: bool[]; ${carried}
     again = Identity(go); ${body}; output again: bool[]; output a })`;
const calling = (call: string, body: string) =>
  `${call}; function local.F(p) { ${body}; output q }`;

const CASES: [body: string, rules: string, imports?: object][] = [
  ['y = Cast(x)', 'error invalid-attribute'],
  ['y = Cast(x, to=0)', 'error invalid-attribute'],
  ['y = Cast(x, to=6)', ''],
  ['y = Elu(x, alpha=1)', 'error invalid-attribute'],
  ['y = Elu(x, alpha=1.0, alpha=2.0)', 'error invalid-attribute'],
  ['y = Transpose(x, perm=0)', 'error invalid-attribute'],
  ['y = Neg(x, __note=1)', ''],
  ['y = ReduceMean(x, axes=[0])', 'error invalid-attribute', { '': 18 }],
  ['y = ReduceMean(x, axes=[0])', '', { '': 17 }],
  ['y = LayerNormalization(x, x, other=1)', ''],
  ['y = ai.onnx.ml.Binarizer(x, limit=1.0)', 'error invalid-attribute'],
  ['y = com.microsoft.FusedConv(image)', 'error argument-count'],
  ['k = Constant(); y = Add(x, k)', 'error invalid-attribute'],
  ['k = Constant(value_ints=[2]); y = Reshape(x, k)', 'warning invalid-attribute', { '': 11 }],
  ['k = Constant(value=int64[1] = [2]); y = Reshape(x, k)', '', { '': 8 }],

  ['y = Slice(x, n, n, starts=[0], ends=[1])', 'error argument-count', { '': 9 }],
  ['y = Slice(x, n, n)', '', { '': 10 }],
  ['y = Add(x)', 'error argument-count'],
  ['y = Add(x, _)', 'error argument-count'],
  ['y = Clip(x, _, _)', ''],
  ['y = Sum()', 'error argument-count'],
  ['y, z = Neg(x)', 'error argument-count'],
  ['y = TopK(x, n)', 'error argument-count'],

  ['y = Sqrt(n)', 'error type-not-allowed'],
  ['y = Relu(n)', 'error type-not-allowed', { '': 13 }],
  ['k = Cast(n, to=6); y = Reshape(x, k)', 'error type-not-allowed'],
  ['y = Resize(open, _, h1)', 'error type-not-allowed'],
  ['y = Not(x)', 'error type-not-allowed'],
  ['y = Gather(x, x)', 'error type-not-allowed'],
  ['y = Where(c, x, h)', 'error type-conflict'],
  ['y = Concat(x, x, h, axis=0)', 'error type-conflict'],
  ['y = Pow(x, n)', ''],
  ['y = Cast(x, to=8)', 'warning type-not-allowed', { '': 8 }],
  ['s = SequenceConstruct(x); y = Identity(s)', 'error type-not-allowed', { '': 13 }],
  ['s = SequenceConstruct(x); y = Identity(s)', '', { '': 14 }],
  ['y = Cast(x, to=6); value y: float32[2]', 'error stored-type-conflict'],
  ['input bare; y = Neg(bare)', 'error graph-interface'],
  ['y = Softmax(x, axis=3)', 'error shape-conflict'],
  ['y = Transpose(x, perm=[3])', 'error shape-conflict'],

  ['one: a = Neg(x); one: y = Neg(a)', 'error duplicate-node-name'],
  ['one: a = Constant(value_float=1.0); one: y = Add(x, a)', ''],
  ['y = Neg(a); a = Neg(x)', 'warning node-order'],

  ['y = Rellu(x)', 'error unknown-operator'],
  ['y = Scatter(x, n, open)', 'error deprecated-operator', { '': 11 }],
  ['y = GroupNormalization(image, x, x, num_groups=2)', 'warning deprecated-operator', { '': 18 }],
  ['y = com.microsoft.Gelu(x)', 'warning opset-not-imported', { '': 21 }],
  ['y = acme.Op(x)', 'error opset-not-imported'],
  ['y = Neg(x)', 'error opset-not-imported', {}],

  [branch('a = Abs(x)'), ''],
  [branch('a = Cast(x)'), 'error invalid-attribute'],
  [branch('k = Sqrt(n); a = Cast(k, to=1)'), 'error type-not-allowed'],
  [`weight no: bool[] = [0]; ${branch('a = Add(x, h)', undefined, 'no')}`, 'error type-conflict'],
  [branch('a = Neg(k); k = Neg(x)'), 'error node-order'],
  [branch('one: k = Neg(x); one: a = Neg(k)'), 'error duplicate-node-name'],
  [branch('one: a = Abs(x)', 'one: b = Neg(x)'), ''],
  [branch('h = Neg(x); a = Neg(h)'), 'error duplicate-value'],
  [branch('y = Neg(x); a = Neg(y)'), ''],
  [`a = Abs(x); ${branch('')}`, 'error graph-interface'],
  [branch('a = Abs(x); k = Neg(x); output k'), 'error graph-interface'],
  [branch('weight w: float32[3]; a = Add(x, w)'), 'error shape-conflict'],
  [branch('weight s: int64[1] = [3]; a = Reshape(x, s)'), 'info conditional-shape-conflict'],
  [loop('_, c, x', 'a = Neg(v)'), ''],
  [loop('_, c, x', 'a = Neg(x)', ''), 'error graph-interface'],
  [loop('_, c, x', 'a = Neg(x)', 'input v: int64[2]'), 'error graph-interface'],

  [calling('y = local.F(x)', 'q = Sqrt(p)'), ''],
  [
    calling('a = local.F(x); b = local.F(n); y = Reshape(a, b)', 'q = Sqrt(p)'),
    'error type-not-allowed',
  ],
  ['y = local.F(x, t=6); function local.F(p, t=1) { q = Cast(p, to=@t); output q }', ''],
  [calling('y = local.F(x)', 'q = Cast(p, to=@t)'), 'error invalid-attribute'],
  [calling('y = local.F(x, x)', 'q = Neg(p)'), 'error argument-count'],
  [calling('y = local.F(x)', 'q = Neg(r); r = Neg(p)'), 'error node-order'],
  [calling('y = local.F(x)', 'q = Neg(p)'), 'error opset-not-imported', { '': 21 }],
  [calling('y = Neg(x)', 'q = Cast(p)'), 'warning invalid-attribute'],
];

async function expectRules(bytes: Buffer, rules: string) {
  expect(rulesIn(bytes)).toBe(rules);
  const error = await loadingError(bytes);
  expect(error !== undefined, error).toBe(rules.startsWith('error'));
}

test.each(CASES)('%s: %s', (body, rules, imports = IMPORTS) =>
  expectRules(bytesOf(body, imports), rules),
);

const GRID = 'input grid: float32[1, 2, 2, 2]; y = GridSample(image, grid';
const RESIZE = 'weight s: int64[4] = [1, 2, 4, 4]; y = Resize(image, _, _, s';
const recurrent = (type: string, rows: number) =>
  `input t: float32[1, 1, 1]; input w: float32[1, ${rows}, 1]; y = ${type}(t, w, w, hidden_size=1`;

test.each<[call: string, attribute: string, taken: string, refused: string, opset?: number]>([
  [RESIZE, 'mode', '"cubic"', '"bilinear"'],
  [RESIZE, 'nearest_mode', '""', '"FLOOR"'],
  [RESIZE, 'keep_aspect_ratio_policy', '"stretch"', '"fit"'],
  [RESIZE, 'coordinate_transformation_mode', '"tf_half_pixel_for_nn"', '"centre"'],
  ['weight p: int64[2] = [1, 1]; y = Pad(x, p', 'mode', '"wrap"', '"symmetric"'],
  ['y = Conv(image, image', 'auto_pad', '""', '"SAME"'],
  ['y = MaxPool(image, kernel_shape=[1, 1]', 'auto_pad', '"SAME_LOWER"', '"valid"'],
  [GRID, 'mode', '"linear"', '"bilinear"'],
  [GRID, 'mode', '"bilinear"', '"linear"', 16],
  [GRID, 'padding_mode', '"border"', '"edge"', 16],
  ['y = DepthToSpace(image, blocksize=1', 'mode', '"CRD"', '"crd"'],
  ['input r: float32[1, 4]; y = RoiAlign(image, r, n', 'mode', '"AVG"', '"mean"'],
  ['input u: uint8[2]; y = BitShift(u, u', 'direction', '"LEFT"', '"left"'],
  [recurrent('LSTM', 4), 'direction', '"reverse"', '"backward"'],
  [recurrent('RNN', 1), 'activations', '["Relu"]', '["relu"]'],
  [recurrent('GRU', 3), 'activations', '["sigmoid", "relu"]', '["Sigmoid", "Gelu"]'],
])('%s, %s) takes %s and not %s', async (call, attribute, taken, refused, opset = 21) => {
  await expectRules(bytesOf(`${call}, ${attribute}=${taken})`, { '': opset }), '');
  const bytes = bytesOf(`${call}, ${attribute}=${refused})`, { '': opset });
  await expectRules(bytes, 'error invalid-attribute');
});

test('a word that the operation has no use for is a warning', () =>
  expectRules(
    bytesOf(`${RESIZE}, mode="linear", nearest_mode="up")`),
    'warning invalid-attribute',
  ));

test('an unknown approximation of Gelu, which loads and then fails every run, is an error', async () => {
  const [taken, refused] = ['tanh', 'erf'].map((word) =>
    onnxBytes(`input x: float32[2]; y = Gelu(x, approximate="${word}"); output y`),
  );
  const runs = [{ x: { elementType: 'float32', shape: [2] } }];
  expect([rulesIn(taken), rulesIn(refused)]).toEqual(['', 'error invalid-attribute']);
  await expect(typesInRuns(taken, runs)).resolves.toHaveLength(1);
  await expect(typesInRuns(refused, runs)).rejects.toThrow();
});

test.each([
  [undefined, 'error version-missing'],
  [0, ''],
])('the IR version %s: %s', (irVersion, rules) =>
  expectRules(
    bytesOf('y = Neg(x)', IMPORTS, (model) => Object.assign(model, { irVersion })),
    rules,
  ),
);

test.each<[body: string, type: number | undefined, rules: string]>([
  ['y = Softmax(x, axis=0)', undefined, 'error invalid-attribute'],
  ['y = Softmax(x, axis=0)', 0, 'error invalid-attribute'],
  ['y = Softmax(x, axis=0)', 1, 'error invalid-attribute'],
  ['y = Softmax(x, axis=0)', 2, ''],
  ['k = Constant(value=float32[1] = [2]); y = Add(x, k)', undefined, 'error invalid-attribute'],
  [branch('a = Neg(x)'), undefined, 'error invalid-attribute'],
  [
    'y = local.F(x, t=6); function local.F(p, t=1) { q = Cast(p, to=@t); output q }',
    undefined,
    'error invalid-attribute',
  ],
])('%s, whose first attribute states the type %s: %s', (body, type, rules) => {
  const retype = ({ graph }) => Object.assign(graph.node[0].attribute[0], { type });
  return expectRules(bytesOf(body, IMPORTS, retype), rules);
});

test('what a later onnxruntime may have added to an operator of its own is a warning', () => {
  expect(rulesIn(bytesOf('y = com.microsoft.Gelu(x, newer=1)'))).toBe('warning invalid-attribute');
});

test('nodes with one fault are one finding, which says what the schema asks', () => {
  const findings = findingsIn(bytesOf('one: a = Sqrt(n); two: y = Sqrt(a)', { '': 12 }));
  expect(findings.map(({ message }) => message)).toEqual([
    'The input “X” of Sqrt is int64, but must be float16, float32 or float64 in ai.onnx v6 (“one” and “two”).',
  ]);
});

describe('at the user’s sizes, a conflict is an error only if every run meets it', () => {
  const [fits, misfits] = [(name) => `${name} = Neg(open)`, (name) => `${name} = Add(open, x)`];
  test.each([
    [branch(misfits('a'), fits('b')), 'info conditional-shape-conflict'],
    [branch(misfits('a'), misfits('b')), 'error shape-conflict, error shape-conflict'],
    [`weight yes: bool[] = [1]; ${branch(misfits('a'), fits('b'), 'yes')}`, 'error shape-conflict'],
    [`weight no: bool[] = [0]; ${branch(misfits('a'), fits('b'), 'no')}`, ''],
    [loop('_, c, x', misfits('a')), 'info conditional-shape-conflict'],
    [
      `input steps: int64[]; ${loop('steps, _, x', misfits('a'))}`,
      'info conditional-shape-conflict',
    ],
    [`weight steps: int64[] = [2]; ${loop('steps, _, x', misfits('a'))}`, 'error shape-conflict'],
  ])('%s', (body, rules) => {
    expect(rulesIn(bytesOf(body), { size: 3 })).toBe(rules);
  });
});
