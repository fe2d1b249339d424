import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { transformer } from '../support/architectures';
import { netloupe, netloupeJson } from '../support/cli';
import { onnxFile } from '../support/onnx';
import { scratchFolder } from '../support/scratch';

const labelsOf = ({ boxes }, kind) =>
  boxes.filter((box) => box.kind === kind).map(({ label }) => label);

test('draw gives the first picture, with each fold counted over its copies', () => {
  const { boxes, tucked } = netloupeJson('draw', onnxFile(transformer(4)));
  expect(boxes.find(({ repeat, kind }) => repeat > 1 && kind === 'group')).toMatchObject({
    label: 'layers.0–3 ×4',
    repeat: 4,
    operations: 4 * 14,
  });
  expect(tucked).toBe(4);
});

test('--flat has no groups, and --expand-all has them all open', () => {
  const file = onnxFile(transformer(4));
  const [flat, expanded] = ['--flat', '--expand-all'].map((flag) =>
    netloupeJson('draw', file, flag),
  );
  expect(labelsOf(flat, 'group')).toEqual([]);
  expect(labelsOf(expanded, 'group')).toContain('layers.3');
  expect([flat, expanded].map((each) => labelsOf(each, 'operation').length)).toEqual([59, 59]);
});

test.each([['x.bmp'], ['x.json'], ['x.png', '--json']])(
  'draw refuses to write %s',
  (name, ...flags) => {
    const target = path.join(scratchFolder(), name);
    const { status, stderr } = netloupe(
      'draw',
      onnxFile('input x; y = Relu(x); output y'),
      '-o',
      target,
      ...flags,
    );
    expect([status, fs.existsSync(target)]).toEqual([2, false]);
    expect(stderr).toContain('so name the file');
  },
);

test("a model's text stays text in the SVG", () => {
  const { stdout } = netloupe('draw', onnxFile('input "<b>&"; y = Relu("<b>&"); output y'));
  expect(stdout).toContain('>&lt;b&gt;&amp;</text>');
});
