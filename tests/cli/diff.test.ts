import fs from 'node:fs';
import { expect, test } from 'vitest';
import { netloupe } from '../support/cli';
import { coreMlBytes, op, program } from '../support/coreml';
import { corpusJson, corpusPath, describeCorpus } from '../support/corpus';
import { onnxFile, onnxWithExternalWeight } from '../support/onnx';
import { scratchFile } from '../support/scratch';

const BEFORE = `input x; weight w: float32[2] = [1, 2]
  mix: a = MatMul(x, w); "=cmd()": b = Relu(a); last: y = Elu(b, alpha=0.1); output y`;
const AFTER = `input x; weight v: float32[2] = [1, 2.5]
  n0: p = MatMul(x, v); n1: q = Tanh(p); n2: y = Elu(q, alpha=0.2); output y`;

test('the differences as JSON, and as a table whose names stay text', () => {
  const files = [onnxFile(BEFORE), onnxFile(AFTER)];
  const { status, stdout } = netloupe('diff', ...files, '--json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    added: ['n1'],
    removed: ['=cmd()'],
    attributes: [{ node: 'last', attribute: 'alpha', a: 0.1, b: 0.2 }],
    weights: [{ name: 'w', node: 'mix', changedElements: 1, largestDifference: 0.5 }],
    rewired: [{ node: 'last', input: 0 }],
  });

  const table = scratchFile('changes.csv', '');
  netloupe('diff', ...files, '-o', table);
  expect(fs.readFileSync(table, 'utf8')).toContain(`"removed","'=cmd()","Relu"`);
  expect(netloupe('diff', ...files, '-o', files[0]).stderr).toContain('never changed');
});

test('other names, and weights within the tolerance, are exit status 0', () => {
  const close = BEFORE.replace('[1, 2]', '[1, 2.001]').replace('mix', 'blend');
  const files = [onnxFile(BEFORE), onnxFile(close)];
  expect(netloupe('diff', ...files).status).toBe(1);
  const { status, stdout } = netloupe('diff', ...files, '--tolerance', '0.01');
  expect([status, stdout.split('\n')[0]]).toEqual([
    0,
    'No differences, apart from any in inner names and provenance. Weights within 0.01 count as equal.',
  ]);
});

test('weights that neither file can give are exit status 1, with the warnings', () => {
  const lacking = () => scratchFile('m.onnx', onnxWithExternalWeight({ location: 'gone.bin' }));
  const { status, stdout, stderr } = netloupe('diff', lacking(), lacking(), '--json');
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { same: false, complete: false }]);
  expect(stderr.match(/^warning: .*gone\.bin/gm)).toHaveLength(2);
});

test('two formats are refused, and an unreadable file is named', () => {
  const other = scratchFile('model.mlmodel', coreMlBytes(program([op('y', 'relu', { x: 'x' })])));
  expect(netloupe('diff', onnxFile(BEFORE), other)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('only models of one format'),
  });
  expect(netloupe('diff', onnxFile(BEFORE), scratchFile('new.onnx', '')).stderr).toContain(
    'new.onnx cannot be opened: it is empty',
  );
});

describeCorpus('real exports', () => {
  test.each(['renamed', 'attribute-and-weight', 'inserted-layer'])('%s', (name) => {
    const { a, b, ...truth } = corpusJson('onnx-analysis/diff', `${name}.diff.json`);
    const files = [a, b].map((file) => corpusPath('onnx-analysis/diff', file));
    expect(JSON.parse(netloupe('diff', ...files, '--json').stdout)).toMatchObject({
      added: truth.added,
      removed: truth.removed,
      attributes: truth.attributes,
      rewired: truth.rewired,
      weights: truth.weights.map(({ name, node }) => ({ name, node })),
    });
  });
});
