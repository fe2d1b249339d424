import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { search } from '../../../electron/analysis/search';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { Document } from '../../../electron/document/document';
import { Cuts } from '../../../electron/document/outputs/cuts';
import { writeOutput } from '../../../electron/export/files/write-output';
import { cutterOf } from '../../../electron/export/subgraph/cut';
import { bufferSource } from '../../../electron/io/byte-source';
import { finish } from '../../../electron/model/job';
import { inferTypes } from '../../../electron/semantics/shapes/infer';
import { f32, i64, noise } from '../../support/arrays';
import { cutOut, decoded, expectSameValues, namesOf } from '../../support/cuts';
import { elementNamed, encodeOnnx, onnxBytes, onnxFile, valueNamed } from '../../support/onnx';
import { valuesInRun } from '../../support/onnxruntime';
import { bytesOf } from '../../support/protobuf';
import { scratchFolder } from '../../support/scratch';

const sample = (name) =>
  fileURLToPath(new URL(`../../../resources/samples/${name}`, import.meta.url));

const BERT = sample('bert-1k.onnx');
const TOKENS = {
  input_ids: i64([[1, 5, 9, 2]]),
  attention_mask: i64([[1, 1, 1, 0]]),
  token_type_ids: i64([[0, 0, 1, 1]]),
};
const afterLayer = (index) =>
  `/encoder/layer.${index}/output/LayerNorm/LayerNormalization_output_0`;

const CHAIN = `
  input x: float32[batch, 2]
  weight w1: float32[2] = [1, 2]; weight w2: float32[2] = [3, 4]; weight w3: float32[2] = [5, 6]
  first: a = Mul(x, w1); second: b = Add(a, w2); third: c = Sub(b, w3); fourth: y = Relu(c)
  output y: float32[batch, 2]`;

const LOOP = `
  input x: float32[2]; input times: int64[]
  weight step: float32[2] = [1, 2]; weight unused: float32[2]
  start = Neg(x); far = Exp(x)
  loop: sum = Loop(times, _, start, body={
    input i: int64[]; input go: bool[]; input carried: float32[2]
    again = Identity(go)
    scale: scaled = Mul(carried, far); shift: next = Add(scaled, step)
    output again: bool[]; output next: float32[2]
  })
  y = Abs(sum); output y: float32[2]`;

const selecting =
  (names: string[], margin = 0) =>
  ({ model }) => ({ elements: names.map((name) => elementNamed(model, name)), margin });

const matching =
  (text: string) =>
  ({ model }) => ({ elements: search(model, { text: `is:operation ${text}` }), margin: 0 });

const graphOf = async (source, request) => decoded(await cutOut(onnxFile(source), request)).graph;

describe('a part gives the values that the whole model has there', () => {
  test.each([
    ['two layers, by their ends', { from: [afterLayer(2)], to: [afterLayer(4)] }],
    ['the start', { from: [], to: [afterLayer(0)] }],
    ['the end', { from: [afterLayer(10)], to: [] }],
    ['a selected attention', matching('layer.5/attention')],
  ])('BERT: %s', async (_, request) => {
    const part = await cutOut(BERT, request);
    expect(decoded(part).graph.node.length).toBeLessThan(300);
    await expectSameValues(fs.readFileSync(BERT), part, TOKENS);
  });

  test('U-Net: a decoder step, with its skip connection as a further input', async () => {
    const file = sample('unet-narrow.onnx');
    const part = await cutOut(file, matching('/^\\/(up\\.0|merge\\.0)\\/|^\\/Concat$/'));
    expect(decoded(part).graph.input).toHaveLength(2);
    await expectSameValues(fs.readFileSync(file), part, { input: noise([1, 3, 32, 32]) });
  });

  test('a Loop, with the value that its body captures as an input', async () => {
    const whole = onnxBytes(LOOP, ({ graph }) => (graph.node[2].attribute[0].g.name = 'body'));
    const part = await cutOut(onnxFile(whole), selecting(['loop']));
    const { input, initializer } = decoded(part).graph;
    expect(namesOf(input).sort()).toEqual(['far', 'start', 'times']);
    expect(namesOf(initializer)).toEqual(['step']);
    await expectSameValues(whole, part, { x: f32([0.5, -1]), times: i64(3) });
  });

  test('operations of a Loop’s body, with the weight from outside it', async () => {
    const part = await cutOut(onnxFile(LOOP), selecting(['scale', 'shift']));
    const { next } = await valuesInRun(part, { carried: f32([2, 3]), far: f32([10, 100]) });
    expect(next).toEqual(f32([21, 302]));
  });

  test('a call, with the functions that it reaches and no others', async () => {
    const source = onnxBytes(
      `input x: float32[2]; a = Neg(x); call: b = local.Outer(a); y = local.Other(b); output y
       function local.Outer(p) { q = local.Inner(p); output q }
       function local.Other(p) { q = Abs(p); output q }
       function local.Inner(p) { q = Mul(p, p); output q }`,
      (model) => {
        model.opsetImport.push({ domain: 'local', version: 1 });
        for (const each of model.functions) each.opsetImport = model.opsetImport;
      },
    );
    const part = await cutOut(onnxFile(source), selecting(['call']));
    expect(namesOf(decoded(part).functions)).toEqual(['Outer', 'Inner']);
    await expectSameValues(source, part, { x: f32([2, 3]) });
  });
});

describe('what a part holds', () => {
  test('new inputs have their inferred types, and only the weights in use come along', async () => {
    const { input, initializer, node } = await graphOf(CHAIN, { from: ['a'], to: ['b'] });
    expect(namesOf(node)).toEqual(['second']);
    expect(namesOf(initializer)).toEqual(['w2']);
    expect(input[0].toJSON()).toEqual({
      name: 'a',
      type: {
        tensorType: { elemType: 1, shape: { dim: [{ dimParam: 'batch' }, { dimValue: '2' }] } },
      },
    });
  });

  test('a margin grows the selection both ways', async () => {
    const { node } = await graphOf(CHAIN, selecting(['second'], 1));
    expect(namesOf(node)).toEqual(['first', 'second', 'third']);
  });

  test('nodes, weights and the model’s own fields keep their bytes, unknown fields too', async () => {
    const unknownField = Buffer.from([0xf8, 0x3f, 0x07]);
    const whole = onnxBytes(CHAIN, (model) => {
      model.docString = 'the whole';
      model.graph.node[1].docString = 'adds';
      model.graph.initializer[1] = { name: 'w2', dataType: 1, dims: [2], floatData: [3, 4] };
    });
    const part = await cutOut(
      onnxFile(Buffer.concat([whole, unknownField])),
      selecting(['second']),
    );

    const { graph } = decoded(whole);
    expect(part.includes(encodeOnnx('NodeProto', graph.node[1]))).toBe(true);
    expect(part.includes(encodeOnnx('TensorProto', graph.initializer[1]))).toBe(true);
    expect(part.includes(unknownField)).toBe(true);
    expect(decoded(part).docString).toBe('the whole');
  });

  test('a weight in a data file is brought in', async () => {
    const model = onnxBytes(CHAIN, ({ graph }) => {
      const externalData = [
        { key: 'location', value: 'w.bin' },
        { key: 'offset', value: '4' },
        { key: 'length', value: '8' },
      ];
      Object.assign(graph.initializer[1], {
        rawData: null,
        dataLocation: 'EXTERNAL',
        externalData,
      });
    });
    const data = bytesOf(Float32Array.of(0, 30, 40, 0));
    const folder = scratchFolder({ 'm.onnx': model, 'w.bin': data });
    const part = await cutOut(path.join(folder, 'm.onnx'), selecting(['second']));
    expect(await valuesInRun(part, { a: f32([[1, 2]]) })).toEqual({ b: f32([[31, 42]]) });
  });

  test('past the largest size, weights go to a data file', async () => {
    const values = noise([600]).values;
    const bytes = onnxBytes(`
      input x: float32[600]; weight w: float32[600] = [${values.map((each) => each.toExponential())}]
      y = Add(x, w); output y`);
    const { model, paths } = await Document.open(onnxFile(bytes));
    const part = new Cuts(model, paths).plan(
      { from: [], to: [] },
      finish(inferTypes(model, NO_ASSUMPTIONS)),
    );
    const target = path.join(scratchFolder(), 'part.onnx');
    const cut = cutterOf(model, bufferSource(bytes), model.source.folder, 2000);
    finish(
      writeOutput(target, { modelFiles: (name) => cut(part, false, name), mayReplace: () => true }),
    );

    expect(fs.statSync(target).size).toBeLessThan(2000);
    const { tensor } = valueNamed((await Document.open(target)).model, 'w');
    expect([...tensor.read(0, 600)]).toEqual(values);
  });

  test('a model saved as text is cut like its binary form', async () => {
    const text =
      '<ir_version: 10, opset_import: ["" : 21]> g (float[2] x) => (float[2] y) { a = Neg(x) y = Abs(a) }';
    const file = path.join(scratchFolder({ 'm.onnxtxt': text }), 'm.onnxtxt');
    const part = await cutOut(file, { from: [], to: ['a'] });
    expect(await valuesInRun(part, { x: f32([1, -2]) })).toEqual({ a: f32([-1, 2]) });
  });
});

describe('an anonymous part', () => {
  test('has none of the names, descriptions or weights', async () => {
    const secret = [0.123, 4.567, 8.901];
    const file = onnxFile(
      `input secret_x: float32[secret_size, 3]; weight secret_w: float32[3] = [${secret}]
       secret_node: secret_y = Mul(secret_x, secret_w) with secret_key="secret"
       secret_c = Constant(value=float32[3] = [${secret}])
       secret_z = secret.SecretBlock(secret_y, secret_c); output secret_z
       function secret.SecretBlock(secret_p, secret_r) { secret_q = Add(secret_p, secret_r); output secret_q }`,
      (model) => {
        model.opsetImport.push({ domain: 'secret', version: 1 });
        model.functions[0].opsetImport = [{ version: 21 }];
        Object.assign(model, { docString: 'secret', domain: 'secret' });
        model.graph.name = 'secret';
      },
    );
    const part = await cutOut(file, { from: [], to: [] }, true);
    expect(part.toString('latin1')).not.toMatch(/secret/i);
    expect(part.includes(bytesOf(Float32Array.of(secret[1])))).toBe(false);
    const [input] = namesOf(decoded(part).graph.input);
    const [result] = Object.values(await valuesInRun(part, { [input]: noise([2, 3]) }));
    expect(result.shape).toEqual([2, 3]);
  });

  test('keeps the scales of a Resize', async () => {
    const file = onnxFile(`
      input x: float32[1, 1, 10, 10]; weight scales: float32[4] = [1, 1, 0.31, 0.31]
      y = Resize(x, _, scales); output y`);
    const part = await cutOut(file, { from: [], to: [] }, true);
    const [input] = namesOf(decoded(part).graph.input);
    const [result] = Object.values(await valuesInRun(part, { [input]: noise([1, 1, 10, 10]) }));
    expect(result.shape).toEqual([1, 1, 3, 3]);
  });

  test('of BERT still runs, since its sizes and axes are kept', async () => {
    const part = await cutOut(BERT, { from: [], to: [afterLayer(0)] }, true);
    const inputs = namesOf(decoded(part).graph.input).map((name) => [name, i64([[1, 1, 0]])]);
    const [result] = Object.values(await valuesInRun(part, Object.fromEntries(inputs)));
    expect(result.shape).toEqual([1, 3, 16]);
    expect(result.values.every(Number.isFinite)).toBe(true);
  });
});

test.each([
  [CHAIN, { from: ['nothing'], to: [] }, 'the model has no value “nothing”'],
  [CHAIN, { from: ['b'], to: ['b'] }, 'the part holds no operation'],
  [LOOP, { from: [], to: ['start', 'next'] }, 'a part must lie in one graph'],
  [
    'input x: float32[2]; a = custom.Op(x); y = Relu(a); output y',
    { from: ['a'], to: [] },
    '“a” would be an input, and its type is not known',
  ],
  [
    'input x: float32[2]; a, b = Split(x, num_outputs=2); y = Add(a, b); output y',
    { from: ['a'], to: [] },
    'the part needs another result of Split',
  ],
])('a part that could not run is refused, case %#', async (source, request, reason) => {
  await expect(cutOut(onnxFile(source), request)).rejects.toThrow(reason);
});
