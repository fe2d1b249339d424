import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { THE_MODEL } from '../../electron/contract/element';
import { Document } from '../../electron/document/document';
import { runInTurns } from '../../electron/document/worker/job-runner';
import { finish } from '../../electron/model/job';
import { elementNamed, onnxBytes, onnxDocument, onnxFile, valueNamed } from '../support/onnx';

const ALL = { start: 0, count: 100 };
const MODEL = `
  input x
  weight enc.10.w: float32[10, 10]
  weight enc.2.w: int8[4, 5]
  weight head.w: float32[50]
  weight unused: float32[3]
  /enc/a/MatMul: a = MatMul(x, enc.10.w)
  /enc/a/Relu: b = Relu(a)
  /enc/b/Conv: c = Conv(b, enc.2.w)
  /enc/b/Tanh: d = Tanh(c)
  /head/Add: e = Add(d, head.w)
  /head/Mul: y = Mul(e, head.w)
  output y`;

function listed(document, query) {
  const sorting = { column: 'bytes', isDescending: true };
  const { rows } = document.api.weights.rows(
    { filter: '', within: THE_MODEL, sorting, ...query },
    ALL,
  );
  return rows.map(({ name }) => name);
}

describe('the list of weights', () => {
  const document = onnxDocument(MODEL);

  test('sorts by any column, with numbers in names by their size', () => {
    expect(listed(document, {})).toEqual(['enc.10.w', 'head.w', 'enc.2.w', 'unused']);
    const sorting = { column: 'name', isDescending: false };
    expect(listed(document, { sorting })).toEqual(['enc.2.w', 'enc.10.w', 'head.w', 'unused']);
  });

  test('filters in the language of the search, by a weight or by what reads it', () => {
    expect(listed(document, { filter: 'dtype:int8' })).toEqual(['enc.2.w']);
    expect(listed(document, { filter: 'op:Mul' })).toContain('head.w');
  });

  test('the treemap puts each weight once in its group, which narrows the list', () => {
    const map = document.api.weights.byteMap(THE_MODEL);
    expect(map.bytes).toBe(400 + 20 + 200 + 12);
    expect(map.parts.map(({ label, bytes }) => [label, bytes])).toEqual([
      ['enc', 420],
      ['head', 200],
      ['unused', 12],
    ]);
    const within = map.parts[0].element;
    expect(listed(document, { within })).toEqual(['enc.10.w', 'enc.2.w']);
    expect(document.api.weights.byteMap(within).trail.map(({ label }) => label)).toEqual([
      'model.onnx',
      'enc',
    ]);
  });
});

test('an operation shows charts of the weight behind a conversion, in both forms', () => {
  const document = onnxDocument(`
    input x; weight w: int8[3, 3]; weight s: float32[3]
    f = DequantizeLinear(w, s); mix: y = MatMul(x, f); output y`);
  const [inputs] = document.api.inspector.select(elementNamed(document.model, 'mix'), []).details
    .sections;
  expect(inputs.rows[1].tensor.forms).toMatchObject([
    { name: 'w', form: 'stored', type: 'int8 3×3', channelAxis: 1 },
    { name: 'w', form: 'dequantized', type: 'f32 3×3', channelAxis: 1 },
  ]);
});

describe('long work', () => {
  const HEAVY = 'weight w: float32[300000]; y = Relu(w); output y';

  async function open() {
    const file = onnxFile(HEAVY);
    const document = await Document.open(file);
    const tensor = { value: valueNamed(document.model, 'w').id, form: 'stored' } as const;
    return { file, folder: path.dirname(file), document, tensor };
  }

  test('a file that changed since it was opened is not read', async () => {
    const { file, document, tensor } = await open();
    fs.writeFileSync(file, onnxBytes(`${HEAVY}; input more`));
    expect(() => finish(document.api.weights.statistics(tensor))).toThrow(
      'has changed since it was opened',
    );
  });

  test('a save that is called off leaves no half file, and harms no existing one', async () => {
    const { folder, document, tensor } = await open();
    const target = path.join(folder, 'w.npy');
    fs.writeFileSync(target, 'before');
    const job = document.save({ what: 'tensor', kind: 'npy', tensor, slice: [] }, target);
    job.next();
    expect(fs.readdirSync(folder)).toHaveLength(3);

    await expect(runInTurns(job, { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
    expect(fs.readdirSync(folder).sort()).toEqual(['model.onnx', 'w.npy']);
    expect(fs.readFileSync(target, 'utf8')).toBe('before');
  });

  test('the model itself is never written', async () => {
    const { file, document, tensor } = await open();
    const job = document.save({ what: 'tensor', kind: 'npy', tensor, slice: [] }, file);
    expect(() => finish(job)).toThrow('part of the model');
  });

  test('nor is a file that was loaded for it', async () => {
    const { folder, document } = await open();
    const file = path.join(folder, 'operators.h');
    fs.writeFileSync(file, 'Relu');
    finish(document.api.attachments.load({ file, kind: 'supported' }));
    const job = document.save({ what: 'header', kind: 'h' }, file);
    expect(() => finish(job)).toThrow('another input');
    expect(fs.readFileSync(file, 'utf8')).toBe('Relu');
  });
});
