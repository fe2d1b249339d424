import fs from 'node:fs';
import { expect, test } from 'vitest';
import { netloupe, netloupeJson } from '../support/cli';
import { onnxFile } from '../support/onnx';
import { scratchFile } from '../support/scratch';

const MODEL = `
  input x, c
  weight conv.weight: float32[4, 1, 3, 3]
  conv: a = Conv(x, conv.weight, group=4)
  y = If(c, then_branch={ t = Relu(a); output t })
`;

test('find prints the operator, path and type of each hit', () => {
  expect(netloupe('find', onnxFile(MODEL), 'conv')).toEqual({
    status: 0,
    stdout: 'Conv      main / conv\n(weight)  main / %conv.weight  float32 4×1×3×3\n',
    stderr: '',
  });
});

test('find writes CSV, in which a name stays text', () => {
  const target = scratchFile('hits.csv', '');
  netloupe('find', onnxFile('input x; "=SUM(A1)": y = Relu(x)'), 'op:Relu', '-o', target);
  expect(fs.readFileSync(target, 'utf8')).toMatch(
    /^\ufeff"Name",.*\n"'=SUM\(A1\)","operation","Relu",,"main/,
  );
});

test('find takes the whole search language, in one argument or several', () => {
  expect(netloupeJson('find', onnxFile(MODEL), 'attr:group>1 >', 'Relu')).toMatchObject([
    { name: 'conv', operator: 'Conv', path: 'main / conv' },
    { name: '', operator: 'Relu', path: 'main / If / then_branch / Relu' },
  ]);
});

test('finding nothing is no failure', () => {
  const file = onnxFile(MODEL);
  expect(netloupe('find', file, '--', '-op:*')).toEqual({
    status: 0,
    stdout: '',
    stderr: 'Nothing matches.\n',
  });
  expect(netloupeJson('find', file, 'softmax')).toEqual([]);
});

test('a bad query is wrong usage', () => {
  expect(netloupe('find', onnxFile(MODEL), 'rank=four')).toEqual({
    status: 2,
    stdout: '',
    stderr: 'netloupe: cannot search: in “rank=four”, “four” is not a number\n',
  });
});

test('find gives up on a pattern that never ends', () => {
  const file = onnxFile(`input x; ${'a'.repeat(60)}_: y = Relu(x)`);
  expect(netloupe('find', file, '/^(a+)+$/')).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/^netloupe: cannot search: the pattern takes too long/),
  });
});
