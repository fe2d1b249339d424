import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkStructure, checkWeights } from '../../../electron/analysis/checks/checks';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { Document } from '../../../electron/document/document';
import { finish } from '../../../electron/model/job';
import { inferTypes } from '../../../electron/semantics/shapes/infer';
import { corpusJson, corpusPath, describeCorpus, hasCorpus } from '../../support/corpus';
import { elementNamed, onnxModel, onnxWithExternalWeight } from '../../support/onnx';
import { scratchFolder } from '../../support/scratch';

const findingsIn = (model) => [
  ...finish(checkStructure(model, finish(inferTypes(model, NO_ASSUMPTIONS)))),
  ...finish(checkWeights(model)),
];
const rulesIn = (model) => findingsIn(model).map(({ severity, rule }) => `${severity} ${rule}`);

/** A model whose weight `w` holds these numbers. */
function withWeight(numbers: number[], use: string) {
  const source = `input x: float32[1, 2]; weight w: float32[2]; y = ${use}; output y`;
  return onnxModel(source, ({ graph }) => {
    graph.initializer[0].rawData = Buffer.from(Float32Array.from(numbers).buffer);
  });
}

describe('structure', () => {
  test.each([
    ['y = Relu(x)', []],
    ['y = Add(x, nowhere)', ['error undefined-value']],
    ['y = Relu(x); y = Neg(y)', ['error duplicate-value']],
    [
      's = Constant(value_ints=[3]); y = Reshape(x, s); s = Constant(value_ints=[2])',
      ['warning duplicate-value', 'info unused-constant'],
    ],
    ['y = Add(x, y)', ['error cycle']],
    ['y = Relu(x); a = Neg(x)', ['warning dead-node']],
    ['y = Relu(x); c = Constant(value_int=1)', ['info unused-constant']],
    ['weight w: float32[2]; y = Relu(x)', ['warning unused-initializer']],
    ['input z: float32[2]; y = Relu(x)', ['info unused-input']],
    ['weight w: float32[3]; y = Add(x, w)', ['error shape-conflict']],
    ['weight w: int32[2]; y = Add(x, w)', ['error type-conflict']],
    ['y = Relu(x); value y: float32[3]', ['warning stored-type-conflict']],
    ['y = Swish(x)', ['error operator-outside-opset']],
    ['y = Rellu(x)', ['error unknown-operator']],
    ['a = com.example.A(x); y = com.example.B(a)', ['error opset-not-imported']],
  ])('%s', (body, rules) => {
    expect(rulesIn(onnxModel(`input x: float32[2]; ${body}; output y`))).toEqual(rules);
  });

  test('a cycle names its members, and not what leads into it or out of it', () => {
    const model = onnxModel(`
      input x: float32[2]; p = Relu(x)
      one: a = Add(p, c); two: b = Relu(a); three: c = Add(a, b); y = Neg(c); output y`);
    const [two, three] = ['two', 'three'].map((name) => elementNamed(model, name));
    expect(findingsIn(model)).toMatchObject([
      { rule: 'cycle', element: elementNamed(model, 'one'), others: [two, three] },
    ]);
  });

  test('each dead branch is one finding, and what a subgraph reads is alive', () => {
    const model = onnxModel(`
      input x: float32[2]; input c: bool[]
      kept = Relu(x)
      y = If(c, then_branch={ t = Neg(kept); output t }, else_branch={ e = Neg(x); output e })
      d1: a = Neg(x); d2: b = Abs(x); d3: e = Add(a, b); lone: f = Exp(x); output y`);
    expect(findingsIn(model).map(({ message }) => message)).toEqual([
      '3 operations lead to no output: “d1”, “d2” and “d3”.',
      '1 operation leads to no output: “lone”.',
    ]);
  });
});

describe('data', () => {
  test.each([
    [[1, NaN], 'Add(x, w)', ['error non-finite']],
    [[1, Infinity], 'MatMul(x, w)', ['error non-finite']],
    [[0, -Infinity], 'Add(x, w)', ['info non-finite-constant']],
    [[1, 2, 3], 'Add(x, w)', ['error data-length']],
    [[], 'Add(x, w)', ['warning data-left-out']],
  ])('%j in %s', (numbers, use, rules) => {
    expect(rulesIn(withWeight(numbers, use))).toEqual(rules);
  });

  test('weights without data are one warning on opening, and one finding', () => {
    const source = 'weight a: float32[1]; weight b: float32[1]; y = Add(a, b); output y';
    const model = onnxModel(source, ({ graph }) => {
      for (const weight of graph.initializer) weight.rawData = null;
    });
    expect(model.warnings.map(({ message }) => message)).toEqual([
      'The data of “a” and 1 other weight cannot be read: the file holds no data for it.',
    ]);
    expect(rulesIn(model)).toEqual(['warning data-left-out']);
  });

  test('weights are duplicates only if all their elements are equal', () => {
    const ending = (last: number) => `float32[256] = [${[...new Array(255).fill(1), last]}]`;
    const model = onnxModel(`
      weight a: ${ending(2)}; weight b: ${ending(3)}; weight c: ${ending(2)}
      y = Sum(a, b, c); output y`);
    expect(findingsIn(model).map(({ message }) => message)).toEqual([
      '2 weights are equal, which wastes 1.02 kB: “a” and “c”.',
    ]);
  });

  async function external(location: string) {
    const folder = scratchFolder({
      'in/model.onnx': onnxWithExternalWeight({ location }),
      'in/whole.bin': Buffer.alloc(8),
      'in/short.bin': Buffer.alloc(7),
      'beside.bin': Buffer.alloc(8),
    });
    return { folder, model: (await Document.open(path.join(folder, 'in/model.onnx'))).model };
  }

  test.each([
    ['whole.bin', []],
    ['gone.bin', ['error external-data-missing']],
    ['short.bin', ['error external-data-short']],
    ['../beside.bin', ['error external-data-outside']],
  ])('in %s', async (location, rules) => {
    expect(rulesIn((await external(location)).model)).toEqual(rules);
  });

  test('that changed after opening turns out unreadable', async () => {
    const { folder, model } = await external('whole.bin');
    fs.writeFileSync(path.join(folder, 'in/whole.bin'), Buffer.alloc(9));
    expect(rulesIn(model)).toEqual(['error unreadable-data']);
  });
});

describeCorpus('real models', () => {
  const broken = hasCorpus ? corpusJson('onnx-analysis/broken/problems.json') : [];
  test.each(broken)('$file', async ({ file, problems }) => {
    const { model } = await Document.open(corpusPath('onnx-analysis/broken', file));
    const rules = findingsIn(model).map(({ rule }) => rule);
    expect(rules).toEqual(
      problems.length > 0 ? expect.arrayContaining(problems.map(({ kind }) => kind)) : [],
    );
  });

  test.each([
    'coreml/silero_vad_palette4.mlpackage',
    'coreml/stateful.mlpackage',
    'executorch/jump_move.pte',
    'geir/autoencoder.om',
    'mindir/lstm_1_6.mindir',
    'paddle/ppocr_cls.pdmodel',
  ])('%s is sound', async (file) => {
    const { model } = await Document.open(corpusPath(file));
    expect(rulesIn(model).filter((rule) => !rule.startsWith('info'))).toEqual([]);
  });
});
