import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Document } from '../../electron/document/document';
import { runInTurns } from '../../electron/document/worker/job-runner';
import { netloupe, netloupeJson } from '../support/cli';
import {
  MODEL_IN_PACKAGE,
  WEIGHTS_IN_PACKAGE,
  blobFile,
  blobValue,
  constant,
} from '../support/coreml';
import { coreMlBytes, features, op, packageFiles, program } from '../support/coreml';
import { editedCopy, rename } from '../support/edits';
import { onnxFile, onnxWithExternalWeight } from '../support/onnx';
import { scratchFolder } from '../support/scratch';
import { zipOf } from '../support/zip';

const MODEL = `
  input x: float32[1, 2, 3]; weight s: int64[2] = [1, 6]
  a = Relu(x); b = Reshape(a, s); y = Neg(b); output y: float32[1, 6]`;

/** Every file below a folder, with its content. */
const treeOf = (folder: string) =>
  Object.fromEntries(
    fs.readdirSync(folder, { recursive: true }).map((name: string) => {
      const file = path.join(folder, name);
      return [name, fs.statSync(file).isFile() ? fs.readFileSync(file, 'latin1') : null];
    }),
  );

test('makes all kinds of edit, whichever name a flag goes by', () => {
  const copy = path.join(scratchFolder(), 'copy.onnx');
  const { status, stdout } = netloupe(
    ...['edit', onnxFile(MODEL), '-o', copy, '--remove-output', 'y', '--add-output', 'b'],
    ...['--input', 'image=n,2,3', '--rename', 'x=image', '--rename', 'b=y', '--metadata', 'k=a=b'],
  );
  expect(status).toBe(0);
  expect(stdout).toContain('Set “x” to [n, 2, 3]. Repaired 1 reshape.');
  expect(netloupeJson('edit', copy, '--metadata', 'more=1')).toMatchObject({
    interfaces: [
      {
        inputs: [{ name: 'image', shape: ['n', 2, 3] }],
        outputs: [{ name: 'y', shape: ['n', 6] }],
      },
    ],
    metadata: [
      { key: 'k', value: 'a=b' },
      { key: 'more', value: '1' },
    ],
  });
});

test('renames can swap two names, and take one that another gives up', () => {
  const flags = ['x=y', 'y=x', 'a=b', 'b=c'].flatMap((each) => ['--rename', each]);
  const file = onnxFile('input x: float32[1], a: float32[1]; y = Neg(x); b = Abs(a); output y, b');
  expect(netloupeJson('edit', file, ...flags).interfaces).toMatchObject([
    { inputs: [{ name: 'y' }, { name: 'b' }], outputs: [{ name: 'x' }, { name: 'c' }] },
  ]);
});

test('does not write a binary model under the name of a text', () => {
  const copy = path.join(scratchFolder(), 'm.json');
  const { stderr } = netloupe('edit', onnxFile(MODEL), '--rename', 'x=z', '-o', copy);
  expect(stderr).toContain('the copy is an .onnx');
});

test.each([
  [['--rename', 'x=a'], '“a” is taken'],
  [['--rename', 'x'], '--rename x: write it as OLD=NEW'],
  [[], 'give an edit'],
])('refuses %j, and writes nothing', (flags, reason) => {
  const folder = scratchFolder();
  const result = netloupe('edit', onnxFile(MODEL), '-o', path.join(folder, 'm.onnx'), ...flags);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
  expect(fs.readdirSync(folder)).toEqual([]);
});

test('a compiled model says to edit its source', () => {
  const text =
    'program(1.0) { func main<ios17>(tensor<fp32, [4]> x) { tensor<fp32, [4]> y = relu(x = x); } -> (y); }';
  const compiled = path.join(scratchFolder({ 'm.mlmodelc/model.mil': text }), 'm.mlmodelc');
  expect(netloupe('edit', compiled, '--rename', 'x=a').stderr).toContain('edit its source');
});

describe('weights in a side file', () => {
  const FILES = {
    'm.onnx': onnxWithExternalWeight({ location: 'data/w.bin' }),
    'data/w.bin': '12345678',
  };
  const EDITS = [rename('y', 'z')];
  const original = () => path.join(scratchFolder(FILES), 'm.onnx');

  test('are shared in the same folder, and copied to another, also twice', async () => {
    const file = original();
    await editedCopy(file, EDITS, `${file}.copy`);
    const names = ['data', 'data/w.bin', 'm.onnx'];
    expect(Object.keys(treeOf(path.dirname(file))).sort()).toEqual([...names, 'm.onnx.copy']);
    const copy = await editedCopy(file, EDITS, await editedCopy(file, EDITS));
    expect(Object.keys(treeOf(path.dirname(copy))).sort()).toEqual(names);
    expect(treeOf(path.dirname(copy))['data/w.bin']).toBe('12345678');
  });

  test('never take the place of other weights, nor the copy that of the original', async () => {
    const [file, folder] = [original(), scratchFolder({ 'data/w.bin': '87654321' })];
    const before = [treeOf(folder), treeOf(path.dirname(file))];
    await expect(editedCopy(file, EDITS, path.join(folder, 'm.onnx'))).rejects.toThrow(
      'other content',
    );
    await expect(editedCopy(file, EDITS, file)).rejects.toThrow('never changed');
    expect([treeOf(folder), treeOf(path.dirname(file))]).toEqual(before);
  });

  test('leave nothing behind if they change before they are copied', async () => {
    const [file, folder] = [original(), scratchFolder()];
    const document = await Document.open(file);
    await runInTurns(document.api.edits.report(EDITS));
    fs.appendFileSync(path.join(path.dirname(file), 'data/w.bin'), 'more');
    const saving = document.save(
      { what: 'edited', kind: 'onnx', edits: EDITS },
      path.join(folder, 'm.onnx'),
    );
    await expect(runInTurns(saving)).rejects.toThrow('has changed since it was opened');
    expect(treeOf(folder)).toEqual({});
  });
});

describe('a package', () => {
  const modelWith = (y: string) =>
    program(
      [constant('w', blobValue('FLOAT32', [4])), op(y, 'add', { x: 'x', y: 'w' })],
      features(['x'], [y]),
    );
  const OTHERS = {
    [WEIGHTS_IN_PACKAGE]: blobFile(2, Buffer.alloc(16, 1)),
    'Data/notes.txt': 'mine',
  };
  const filesWith = (y: string) => packageFiles(modelWith(y), OTHERS);
  const original = () => path.join(scratchFolder(filesWith('y')), 'm.mlpackage');

  test('is copied whole, from a folder or a zip, and replaces an earlier copy', async () => {
    const copy = await editedCopy(original(), [rename('y', 'first')]);
    const zipped = path.join(scratchFolder({ 'm.zip': zipOf(filesWith('y')) }), 'm.zip');
    await editedCopy(zipped, [rename('y', 'z')], copy);
    expect(treeOf(path.dirname(copy))).toEqual(treeOf(scratchFolder(filesWith('z'))));
  });

  test('replaces neither itself nor a folder of other things', async () => {
    const [file, other] = [
      original(),
      scratchFolder({ ...packageFiles(modelWith('y'), {}, '.'), 'mine.txt': '' }),
    ];
    const edits = [rename('y', 'z')];
    await expect(editedCopy(file, edits, file)).rejects.toThrow('never changed');
    await expect(editedCopy(file, edits, path.join(file, 'inner.mlpackage'))).rejects.toThrow(
      'never changed',
    );
    await expect(editedCopy(file, edits, other)).rejects.toThrow('another kind');
    expect(fs.readFileSync(path.join(file, MODEL_IN_PACKAGE))).toEqual(coreMlBytes(modelWith('y')));
    expect(netloupe('edit', file, '--rename', 'y=z', '-o', `${other}/m.mlmodel`).stderr).toContain(
      'an .mlpackage',
    );
  });

  test('a program outside one takes its weights along', async () => {
    const files = {
      'm.mlmodel': coreMlBytes(modelWith('y')),
      'weights/weight.bin': OTHERS[WEIGHTS_IN_PACKAGE],
    };
    const copy = await editedCopy(path.join(scratchFolder(files), 'm.mlmodel'), [rename('y', 'z')]);
    expect(treeOf(path.dirname(copy))).toEqual(
      treeOf(scratchFolder({ ...files, 'm.mlmodel': coreMlBytes(modelWith('z')) })),
    );
  });
});
