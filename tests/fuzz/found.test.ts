// One small input for each kind of fault that fuzzing has found.
import { expect, test } from 'vitest';
import { Document } from '../../electron/document/document';
import { runInTurns } from '../../electron/document/worker/job-runner';
import { schema } from '../../electron/formats/onnx/messages';
import { bufferSource } from '../../electron/io/byte-source';
import { RawMessage } from '../../electron/io/protobuf/raw-message';
import { finish } from '../../electron/model/job';
import { cutOut, decoded } from '../support/cuts';
import * as mindIr from '../support/mindir';
import { encodeOnnx, onnxBytes, onnxDocument, onnxFile } from '../support/onnx';
import { pirOp, pirText } from '../support/paddle';
import { scratchFile } from '../support/scratch';

const open = (content) => Document.open(scratchFile('model', content));

test('the statistics of a weight with a negative size are refused with that cause', () => {
  const { api } = onnxDocument('weight w: int8[2]', ({ graph }) => {
    graph.initializer[0].dims = [-2];
  });
  expect(() => finish(api.weights.statistics({ value: 0, form: 'stored' }))).toThrow(
    'it has a negative dimension',
  );
});

test('a MindIR list of numbers with one that has no value is no tensor', async () => {
  const values = [{ type: 'INT64', ints: [1] }, { type: 'INT64' }];
  const nodes = [mindIr.constant('k', { type: 'TUPLE', values })];
  const { model } = await open(mindIr.mindIrBytes(mindIr.graph('main', [], nodes, 'k')));
  expect(model.values.find(({ name }) => name === 'k')).toMatchObject({ tensor: undefined });
});

test('an overlay table with thousands of columns is refused', () => {
  const document = onnxDocument('input x; a: y = Relu(x)');
  const file = scratchFile('wide.csv', `name,time\na${',1'.repeat(5000)}\n`);
  expect(() => finish(document.api.attachments.load({ file }))).toThrow('limit of 1,000 columns');
});

test('JSON that is nested beyond the call stack is refused', async () => {
  const nested = `${'{"k":'.repeat(20_000)}1${'}'.repeat(20_000)}`;
  const limit = 'limit of 1,000 levels of nested JSON';
  const program = pirText(pirOp('1.relu', [777], [1])).replace('777', nested);
  await expect(open(program)).rejects.toThrow(limit);

  const file = scratchFile('deep.json', `{"a":${nested}}`);
  const document = onnxDocument('input x; a: y = Relu(x)');
  expect(() => finish(document.api.attachments.load({ file }))).toThrow(limit);
});

test.each(['{}', 'null', '[1]'])('a PIR value with the id %s is refused', async (id) => {
  const program = pirText(pirOp('1.relu', [777], [1])).replace('777', id);
  await expect(open(program)).rejects.toThrow('one of its values has no id');
});

test('an ONNX model is recognised behind thousands of opsets', async () => {
  const opsetImport = Array.from({ length: 2000 }, (_, i) => ({ domain: `d${i}`, version: 1 }));
  const start = encodeOnnx('ModelProto', { irVersion: 10, opsetImport });
  const { model } = await open(Buffer.concat([start, onnxBytes('input x; a: y = Relu(x)')]));
  expect(model.operations.map(({ name }) => name)).toEqual(['a']);
});

test.each([10, undefined])(
  'a cut-out opens with an unknown field, and IR version %s',
  async (irVersion) => {
    const unknown = Buffer.of(0x50, 0);
    const graph = { ...decoded(onnxBytes('input x: float32[2]; a: y = Relu(x); output y')).graph };
    const model = Buffer.concat([
      encodeOnnx('ModelProto', { irVersion, graph }),
      unknown,
      encodeOnnx('ModelProto', { opsetImport: [{ version: 21 }] }),
    ]);
    const part = await cutOut(scratchFile('model.onnx', model), { from: [], to: [] });
    expect(part.includes(unknown)).toBe(true);
    expect((await open(part)).model.operations.map(({ name }) => name)).toEqual(['a']);
  },
);

test('a stored message that cannot be decoded is refused as damaged', () => {
  // The key of an `external_data` entry runs past the entry's end.
  const tensor = RawMessage.of(
    bufferSource(Buffer.of(0x6a, 2, 0x0a, 98)),
    schema,
    'onnx.TensorProto',
  );
  expect(() => tensor.decode(() => true)).toThrow('damaged at byte 0: a TensorProto cannot be');
});

test('an ONNX model is recognised by its opsets if its first node has no operator', async () => {
  const graph = { node: [{ name: 'a', output: ['y'] }] };
  const bytes = encodeOnnx('ModelProto', { irVersion: 10, graph, opsetImport: [{ version: 21 }] });
  expect((await open(bytes)).model.operations.map(({ name }) => name)).toEqual(['a']);
});

test('no noise is made for a weight whose data belies its shape', async () => {
  const file = onnxFile(
    'input x: float32[2]; weight w: float32[2]; y = Add(x, w); output y',
    ({ graph }) => {
      graph.initializer[0].dims = [2 ** 28];
    },
  );
  await expect(cutOut(file, { from: [], to: [] }, true)).rejects.toThrow('“w” cannot be read');
});

test('nor is any for such a Constant', async () => {
  const file = onnxFile(
    'k = Constant(value=float32[2] = [1, 2]); y = Neg(k); output y',
    ({ graph }) => {
      graph.node[0].attribute[0].t.dims = [2 ** 28];
    },
  );
  await expect(cutOut(file, { from: [], to: [] }, true)).rejects.toThrow('“k” cannot be read');
});

test('a size can be freed before a Reshape that lacks its shape', async () => {
  const { api } = onnxDocument('input x: float32[1, 2]; y = Reshape(x); output y');
  const edit = { kind: 'resize', inputs: [{ name: 'x', shape: ['batch', 2] }] } as const;
  const { outcomes } = await runInTurns(api.edits.report([edit]));
  expect(outcomes.map(({ error }) => error)).toEqual([undefined]);
});
