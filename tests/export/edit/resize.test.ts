import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseShape } from '../../../electron/contract/edits-api';
import { Document } from '../../../electron/document/document';
import { noise } from '../../support/arrays';
import { findingsOf } from '../../support/checks';
import { corpusPath, describeCorpus } from '../../support/corpus';
import { cutOut } from '../../support/cuts';
import { editedBytes, editedCopy, refusalOf, reportOn, resize } from '../../support/edits';
import { onnxBytes, onnxFile } from '../../support/onnx';
import { nameSubgraphs } from '../../support/onnx-notation';
import { valuesInRun } from '../../support/onnxruntime';

const list = (name: string, sizes: unknown[]) =>
  `weight ${name}: int64[${sizes.length}] = [${sizes}]`;
const matrix = (name: string, shape: number[]) =>
  `weight ${name}: float32[${shape}] = [${noise(shape, 5).values}]`;

/** Each is what an exporter writes for a batch, a length and the sizes that follow from them. */
const MODELS = {
  'a classifier’s head': (b: number) => `
    input x: float32[${b}, 4, 3]; ${list('s', [b, 12])}; ${matrix('w', [12, 2])}
    value flat: float32[${b}, 12]
    flat = Reshape(x, s, allowzero=1); y = MatMul(flat, w); output y: float32[${b}, 2]`,
  'a wildcard that would take the batch in': (b: number) => `
    input x: float32[${b}, 4, 3]
    s = Constant(value=int64[2] = [${b}, -1])
    flat = Reshape(x, s); y = Softmax(flat); output y: float32[${b}, 12]`,
  'attention with the batch merged into the heads': (b: number, n = 4) => `
    input x: float32[${b}, ${n}, 6]
    ${list('heads', [n, b * 2, 3])}; ${list('apart', [b, 2, n, 3])}; ${list('rows', [n * b, 6])}
    ${list('back', [n, b, 6])}; ${matrix('w', [6, 6])}
    t = Transpose(x, perm=[1, 0, 2]); h = Reshape(t, heads); g = Transpose(h, perm=[1, 0, 2])
    q = Reshape(g, apart, allowzero=1); k = Transpose(q, perm=[0, 1, 3, 2])
    scores = MatMul(q, k); p = Softmax(scores); o = MatMul(p, q)
    u = Transpose(o, perm=[2, 0, 1, 3]); r = Reshape(u, rows); m = MatMul(r, w)
    v = Reshape(m, back); y = Transpose(v, perm=[1, 0, 2]); output y: float32[${b}, ${n}, 6]`,
  'a reshape in a branch': (b: number) => `
    input x: float32[${b}, 4, 3]; weight c: bool[] = [1]
    y = If(c, then_branch={ ${list('s', [b, 12])}; t = Reshape(x, s); output t: float32[${b}, 12] },
      else_branch={ e = Flatten(x); output e: float32[${b}, 12] })
    output y: float32[${b}, 12]`,
};

/** The edited model gives what a fresh export at the new sizes does, and passes the checks. */
async function expectLike(
  old: string,
  shape: string,
  fresh: string,
  sizes: number[],
  edit = nameSubgraphs,
) {
  const copy = await editedCopy(onnxFile(old, edit), [resize({ x: shape })]);
  const inputs = { x: noise(sizes) };
  expect(await valuesInRun(fs.readFileSync(copy), inputs)).toEqual(
    await valuesInRun(onnxBytes(fresh, edit), inputs),
  );
  expect(findingsOf(await Document.open(copy))).toEqual([]);
}

describe.each(Object.entries(MODELS))('%s', (name, modelAt) => {
  const width = name.startsWith('attention') ? 6 : 3;
  test.each([
    [1, 'batch'],
    [2, 'batch'],
    [1, '3'],
  ])('goes from a batch of %i to %s', (old, size) =>
    expectLike(modelAt(old), `${size},4,${width}`, modelAt(3), [3, 4, width]),
  );
});

test('two open sizes in one axis are taken from the input’s shape', async () => {
  const modelAt = MODELS['attention with the batch merged into the heads'];
  await expectLike(modelAt(1), 'batch,length,6', modelAt(3, 5), [3, 5, 6]);
  const { interfaces } = await reportOn(onnxFile(modelAt(1)), resize({ x: 'batch,length,6' }));
  expect(interfaces[0].outputs[0].shape).toEqual(['batch', 'length', 6]);
});

test('up to IR 3, where a weight must be an input too, a new shape is a Constant', () => {
  const modelAt = MODELS['a wildcard that would take the batch in'];
  const old = (model) => Object.assign(model, { irVersion: 3, opsetImport: [{ version: 9 }] });
  return expectLike(modelAt(1), 'batch,4,3', modelAt(3), [3, 4, 3], old);
});

test('a shape that an unchanged reshape shares stays', async () => {
  const text = `
    input x: float32[1, 4]; ${list('s', [1, 2, 2])}; ${matrix('w', [4])}
    a = Reshape(x, s); b = Reshape(w, s); y = Add(a, b); output y: float32[1, 2, 2]`;
  const fresh = text.replace('a = Reshape(x, s)', `${list('t', [3, 2, 2])}; a = Reshape(x, t)`);
  await expectLike(text, '?,4', fresh.replaceAll('float32[1,', 'float32[3,'), [3, 4]);
});

test('a symbol that is fixed in one input is fixed wherever it stands', async () => {
  const modelAt = (b: unknown) => `
    input x: float32[${b}, n], mask: float32[${b}, n]; value p: float32[${b}, n]
    p = Mul(x, mask); y = Relu(p); output y: float32[${b}, n]`;
  const edited = await editedBytes(onnxFile(modelAt('batch')), resize({ x: '8,n' }));
  expect(edited).toEqual(onnxBytes(modelAt(8)));
});

describe('is refused', () => {
  const refusal = (nodes: string, shape = 'batch,4,3') =>
    refusalOf(
      onnxFile(`input x: float32[1, 4, 3]; ${nodes}; output y`, (model) =>
        model.opsetImport.push({ domain: 'my', version: 1 }),
      ),
      resize({ x: shape }),
    );

  test.each([
    ['Concat “cls”', 'weight t: float32[1, 1, 3]; cls: y = Concat(t, x, axis=1)'],
    ['Squeeze “y”', `${list('a', [0])}; y = Squeeze(x, a)`],
    ['Resize “y”', `${list('s', [1, 4, 6])}; y = Resize(x, _, _, s)`],
    ['Slice “y”', `${list('a', [0])}; ${list('b', [1])}; y = Slice(x, a, b)`],
    ['Gather “y”', 'weight i: int64[] = [0]; y = Gather(x, i)'],
    ['ScatterND “y”', 'weight i: int64[1, 1], u: float32[1, 4, 3]; y = ScatterND(x, i, u)'],
    ['Reshape “y”', `${list('s', [1, 12])}; a = my.Thing(x); y = Reshape(a, s)`],
    [
      'Reshape “r”',
      'y = my.F(x); function my.F(p) { s = Constant(value=int64[2] = [1, 12]); r = Reshape(p, s); output r }',
    ],
  ])('where %s holds on to the batch', async (place, nodes) => {
    expect(await refusal(nodes)).toContain(`1 operation pins the old size: ${place}`);
  });

  const scalar = (name: string, value: number, type = 'int64') =>
    `weight ${name}: ${type}[] = [${value}]`;
  const slice = (start: number, end: number) =>
    `${list('a', [start])}; ${list('b', [end])}; ${list('c', [1])}; y = Slice(x, a, b, c)`;
  const sum = `${list('a', [1])}; s = ReduceSum(x, a)`;

  test.each([
    [
      'x[arange(1), i]',
      'Gather',
      'f = Flatten(x, axis=2); m = ReduceMax(x, axes=[2], keepdims=0); i = ArgMax(m, axis=1, keepdims=0); y = Gather(f, i)',
    ],
    ['x.squeeze()', 'Squeeze', 'y = Squeeze(x)'],
    [
      'an initial state',
      'RNN',
      'weight w: float32[1, 2, 3], r: float32[1, 2, 2], h: float32[1, 1, 2]; t = Transpose(x, perm=[1, 0, 2]); y = RNN(t, w, r, _, _, h, hidden_size=2)',
    ],
  ])('where the batch was folded into %s', async (_, operator, nodes) => {
    expect(await refusal(nodes)).toContain(`pins the old size: ${operator} “y”`);
  });

  test.each([
    ['x[:, n - 1]', 'Gather', `${scalar('i', 3)}; y = Gather(x, i, axis=1)`],
    ['x[:, 1:n]', 'Slice', slice(1, 4)],
    ['x[:, :n // 2]', 'Slice', slice(0, 2)],
    ['sum / n', 'Div', `${sum}; ${scalar('n', 4, 'float32')}; y = Div(s, n)`],
    ['sum * (1 / n)', 'Mul', `${sum}; ${scalar('n', 0.25, 'float32')}; y = Mul(n, s)`],
    ['repeat(n)', 'Tile', `${sum}; ${list('n', [1, 4, 1])}; y = Tile(s, n)`],
    ['expand(n)', 'Expand', `${sum}; ${list('n', [1, 4, 3])}; y = Expand(s, n)`],
    [
      'a pool’s window',
      'MaxPool',
      't = Transpose(x, perm=[0, 2, 1]); y = MaxPool(t, kernel_shape=[4])',
    ],
    ['a size of 2n', 'Resize', `${list('s', [1, 8, 3])}; y = Resize(x, _, _, s)`],
    ['a sort', 'TopK', `${list('k', [4])}; y, i = TopK(x, k, axis=1)`],
    [
      'indices',
      'ScatterElements',
      'weight i: int64[1, 4, 1], u: float32[1, 4, 1]; y = ScatterElements(x, i, u, axis=2)',
    ],
    ['chunks', 'Reshape', `${list('s', [1, -1, 12])}; y = Reshape(x, s)`],
    [
      'a trip count',
      'Loop',
      `${scalar('n', 4)}; y = Loop(n, _, body={ input i: int64[], c: bool[]; g = Gather(x, i, axis=1); output c, g })`,
    ],
  ])('where the length was folded into %s', async (_, operator, nodes) => {
    expect(await refusal(nodes, '1,length,3')).toContain(`pins the old size: ${operator} “y”`);
  });

  test.each([
    ['x[:, 0]', `${scalar('i', 0)}; y = Gather(x, i, axis=1)`],
    ['x[:, -1]', `${scalar('i', -1)}; y = Gather(x, i, axis=1)`],
    ['x[:, 1:-1]', slice(1, -1)],
    ['sum / 10', `${sum}; ${scalar('n', 10, 'float32')}; y = Div(s, n)`],
    ['x / 4', `${scalar('n', 4, 'float32')}; y = Div(x, n)`],
    [
      'x[arange(len(x))]',
      `${scalar('a', 0)}; ${scalar('d', 1)}; s = Shape(x); b = Gather(s, a); i = Range(a, b, d); y = Gather(x, i)`,
    ],
  ])('but not for %s, which holds at any size', async (_, nodes) => {
    expect(await refusal(nodes, 'batch,length,3')).toBeUndefined();
  });

  test('with every operation that fits only the old size', async () => {
    const nodes = 'weight w: float32[3, 2]; a = MatMul(x, w); b = MatMul(x, w); y = Add(a, b)';
    expect(await refusal(nodes, '1,4,5')).toContain('MatMul “a”, MatMul “b”');
  });

  test.each([
    ['batch,4', '“x” has 3 axes, so give as many sizes, not 2'],
    ['2b,4,3', '“2b” is no size'],
    ['1,,3', '“” is no size'],
  ])('for the sizes %s', async (shape, reason) => {
    expect(await refusal('y = Relu(x)', shape)).toContain(reason);
  });
});

test.each([
  ['[batch, 3, ?]', ['batch', 3, null]],
  ['1x3x64', [1, 3, 64]],
  ['max×-1', ['max', null]],
  ['min(a, b),2', ['min(a, b)', 2]],
  ['', []],
])('“%s” is read as a shape', (text, shape) => expect(parseShape(text)).toEqual(shape));

describeCorpus('a MobileNet from PyTorch’s exporter', () => {
  test('runs at a batch of 3, and gives each sample what it got alone', async () => {
    const file = corpusPath('faults/twins/mb_dy.onnx');
    const copy = await editedCopy(file, [resize({ input: 'batch,3,64,64' })]);
    // A cut-out of everything brings the external weights in.
    const [before, after] = await Promise.all(
      [file, copy].map((each) => cutOut(each, { from: [], to: [] })),
    );
    const samples = [1, 2, 3].map((seed) => noise([1, 3, 64, 64], seed));
    const input = {
      ...samples[0],
      shape: [3, 3, 64, 64],
      values: samples.flatMap((each) => each.values),
    };
    const { logits } = await valuesInRun(after, { input });
    const alone = [];
    for (const input of samples)
      alone.push(...(await valuesInRun(before, { input })).logits.values);
    expect(logits.shape).toEqual([3, 10]);
    expect(logits.values).toEqual(alone.map((value) => expect.closeTo(value, 5)));
  });
});
