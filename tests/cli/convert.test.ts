import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { onnx } from '#generated/onnx.js';
import { f32, mapped, noise } from '../support/arrays';
import { netloupe } from '../support/cli';
import { onnxBytes } from '../support/onnx';
import { AFFINE, feed, fetch, op, programBytes, record, variable } from '../support/paddle';
import { expectOutputs, paddle } from '../support/paddle-conversion';
import { scratchFolder } from '../support/scratch';

const WEIGHTS = Buffer.concat([record([7]), record([1, 2])]);
const MODEL = { 'm.pdmodel': programBytes(AFFINE), 'm.pdiparams': WEIGHTS };
const CUSTOM = {
  'm.pdmodel': programBytes({
    vars: [variable('x')],
    ops: [
      feed('x'),
      ...['gap', 'relu', 'gap', 'lstm'].map((type) => op(type, { X: 'x' }, { Out: 'x' })),
      fetch('x'),
    ],
  }),
};

/** Converts the first of the files. An option that looks like a file's name lies beside them. */
function convert(files: object, ...options: string[]) {
  const folder = scratchFolder(files);
  const args = [Object.keys(files)[0], ...options].map((each) =>
    /^(\w+\.\w+|__model__)$/.test(each) ? path.join(folder, each) : each,
  );
  const run = netloupe('convert', ...args);
  const read = (name) => fs.readFileSync(path.join(folder, name));
  return { ...run, read, added: fs.readdirSync(folder).filter((name) => !(name in files)) };
}

test.each([
  [[], 17],
  [['--opset', '13'], 13],
])(
  'with %j writes a model of opset %i, with its weights and an open batch',
  async (options, opset) => {
    const { status, added, read } = convert(MODEL, '-o', 'm.onnx', ...options);
    expect([status, added]).toEqual([0, ['m.onnx']]);
    expect(Number(onnx.ModelProto.decode(read('m.onnx')).opsetImport[0].version)).toBe(opset);
    const x = f32([
      [0, 0],
      [10, 20],
    ]);
    await expectOutputs(
      read('m.onnx'),
      { x },
      {
        y: f32([
          [8, 9],
          [18, 29],
        ]),
      },
    );
  },
);

test('--any-size opens the height and the width', async () => {
  const [declared, other] = [noise([1, 3, 2, 2]), noise([1, 3, 4, 5])];
  const { files } = paddle('abs', { X: declared }, {}, declared);
  const run = (...options) =>
    expectOutputs(
      convert(files, '-o', 'm.onnx', ...options).read('m.onnx'),
      { X0: other },
      { newOut0: mapped(other, Math.abs) },
    );
  await run('--any-size');
  await expect(run()).rejects.toThrow('invalid dimensions');
});

test('--report counts what cannot be converted', () => {
  const { status, stdout } = convert(CUSTOM, '--report', '--json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    convertible: false,
    unsupported: { gap: 2, lstm: 1 },
  });
});

test('--report needs no weights', () => {
  const { status, stdout } = convert({ 'm.pdmodel': MODEL['m.pdmodel'] }, '--report', '--json');
  expect([status, JSON.parse(stdout)]).toEqual([
    0,
    { convertible: true, opset: 17, unsupported: {}, reasons: [] },
  ]);
});

test('a model with an obstacle is refused whole, and an earlier file stays', () => {
  const { status, stderr, added, read } = convert({ ...CUSTOM, 'm.onnx': 'old' }, '-o', 'm.onnx');
  expect([status, added, `${read('m.onnx')}`]).toEqual([1, [], 'old']);
  expect(stderr).toMatch(/3 operations cannot be converted.*\n +gap +2 .*\n +lstm +1 /);
});

test.each(Object.keys(MODEL))('never overwrites %s', (name) => {
  const { status, stderr, read } = convert(MODEL, '-o', name);
  expect([status, read(name)]).toEqual([2, MODEL[name]]);
  expect(stderr).toContain('it is part of the model');
});

test.each([
  ['“m.pdiparams” does not exist', { 'm.pdmodel': MODEL['m.pdmodel'] }, ['-o', 'x.onnx']],
  ['there is no conversion from ONNX', { 'm.onnx': onnxBytes('input x; output x') }, ['--report']],
  ['from 13 to 21', MODEL, ['-o', 'x.onnx', '--opset', '12']],
  ['name the ONNX file with -o', MODEL, []],
])('writes nothing and says: %s', (message, files, options) => {
  const { status, stderr, added } = convert(files, ...options);
  expect([status, added]).toEqual([2, []]);
  expect(stderr.trimEnd().split('\n').at(-1)).toContain(message);
});
