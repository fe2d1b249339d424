import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { finish } from '../../../electron/model/job';
import { CONTROL_FLOW, block, debugInfo, execuTorchPath, op } from '../../support/coreml';
import { openCoreMl, packageOnDisk, program } from '../../support/coreml';
import { inContext } from '../../support/documents';
import { elementAt, factsOf, resolved, warningsOf } from '../../support/inspect';
import { onnxFile } from '../../support/onnx';
import { scratchFile } from '../../support/scratch';

const MAIN = 'program / main / block';
const CHOICE = `${MAIN} / outer_0 / block[1] / inner_0 / block[1] / choice`;
const TO_CHOICE = ['outer_0', 1, 'inner_0', 1, 'choice'];

describe('a pasted path', () => {
  test('of ten components leads to its operation, with a crumb for each', async () => {
    const document = await Document.open(CONTROL_FLOW);
    const { paths } = resolved(document, execuTorchPath([...TO_CHOICE, 1, 'grown']));
    expect(paths).toEqual([`${CHOICE} / block[1] / grown`]);
    const { crumbs, details } = document.api.inspector.select(elementAt(document, paths[0]), []);
    expect(details.title).toBe('linear');
    expect(crumbs.map(({ tag, label }) => [tag, label].join(' ').trim()).join(', ')).toBe(
      'program, function main, block, op outer_0, block 1, op inner_0, block 1, op choice, block 1, op grown',
    );
  });

  test('that the model lacks gives the deepest part that exists', async () => {
    const document = await Document.open(CONTROL_FLOW);
    expect(resolved(document, execuTorchPath([...TO_CHOICE, 2, 'grown']))).toMatchObject({
      paths: [CHOICE],
      error: `${CHOICE} has no block[2].`,
    });
    expect(resolved(document, execuTorchPath(['y'], 'decode'))).toMatchObject({
      paths: ['program'],
      error: 'program has no function “decode”.',
    });
  });

  test('may name an operation by a later output', async () => {
    const document = await Document.open(CONTROL_FLOW);
    for (const text of [execuTorchPath(['halves_1']), 'halves_1:split', `${MAIN} / halves_1`]) {
      expect(resolved(document, text)).toMatchObject({
        paths: [`${MAIN} / halves_0`],
        error: undefined,
      });
    }
  });

  test('that is malformed says why, and plain words are no path', async () => {
    const document = await Document.open(CONTROL_FLOW);
    expect(resolved(document, '[{"Type": ').error).toMatch(/^The path is not valid JSON/);
    expect(resolved(document, 'grown:conv').error).toBe(
      '“grown” is the output of linear, not of conv.',
    );
    expect(resolved(document, 'nothing:linear').error).toBe(
      'No operation has the output “nothing”.',
    );
    expect(resolved(document, 'grown').paths).toEqual([`${CHOICE} / block[1] / grown`]);
    expect(['grow', 'Conv2D:0', 'a:b', '9999'].map((text) => resolved(document, text))).toEqual(
      Array(4).fill(null),
    );
  });

  test('offers each function that a symbol fits', async () => {
    const body = [op('y', 'relu', { x: 'x' })];
    const document = await openCoreMl(program({ prefill: body, decode: body }));
    expect(resolved(document, 'y:relu')).toMatchObject({
      paths: ['program / decode / block / y', 'program / prefill / block / y'],
      isSet: false,
    });
  });
});

test('every operation of any nesting is found by each of its spellings', async () => {
  const { shape } = fc.letrec((tie) => ({
    shape: fc.array(
      fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.array(tie('shape'), { maxLength: 2 })),
      { minLength: 1, maxLength: 3 },
    ),
  }));
  const holds = fc.asyncProperty(shape, async (outermost) => {
    let count = 0;
    const build = (operations) =>
      operations.map((blocks) =>
        op(`v${count++}`, 'cond', { x: 'x' }, { blocks: blocks.map((each) => block(build(each))) }),
      );
    const { model, paths } = await openCoreMl(program(build(outermost)));
    expect(model.operations).toHaveLength(count);
    for (const { id } of model.operations) {
      const element = { kind: 'operation', id };
      const found = paths
        .spellingsOf(element)
        .map(({ text }) => paths.resolve(text).hits.map((hit) => hit.element));
      expect(found).toEqual(Array(4).fill([element]));
    }
  });
  await fc.assert(holds, { seed: 5, numRuns: 25 });
});

test('an operation without outputs has our path but none of Core ML', async () => {
  const document = await openCoreMl(
    program([op('', 'write_state', { data: 'x' }), op('y', 'relu', { x: 'x' })]),
  );
  const text = `${MAIN} / write_state`;
  expect(document.paths.spellingsOf(elementAt(document, text))).toEqual([{ label: 'text', text }]);
});

describe('debug handles', () => {
  const model = program([op('a', 'relu', { x: 'x' }), op('b', 'tanh', { x: 'a' })]);
  const info = debugInfo({ 'a:relu': [4], 'b:tanh': [5, 4] });
  const [a, b] = [execuTorchPath(['a']), execuTorchPath(['b'])];
  const mapping = JSON.stringify({ version: '7.2', mapping: { 4: [a, b], 5: [b] } });

  test.each([
    ['../m.debug_info.json', info],
    ['../debug_info.json', info],
    ['debug_info.json', info],
    ['executorch_debug_handle_mapping.json', mapping],
  ])('are found in %s', async (file, content) => {
    const document = await Document.open(packageOnDisk(model, { [file]: content }));
    expect(factsOf(document, `${MAIN} / b`).Debugging).toEqual({ 'Debug handles': '4, 5' });
    expect(resolved(document, '4')).toMatchObject({
      paths: [`${MAIN} / a`, `${MAIN} / b`],
      isSet: true,
    });
    expect(resolved(document, 'handle 6').error).toBe('No operation has the debug handle 6.');
  });

  function drop(document, content) {
    const attachment = { file: scratchFile('x.json', content) };
    const { text, tone } = finish(document.api.attachments.load(attachment));
    return { notice: { text, tone }, attached: inContext(document, { attachments: [attachment] }) };
  }

  test('come from a dropped file, whatever its name', async () => {
    const document = await openCoreMl(model);
    const { notice, attached } = drop(document, mapping);
    expect(notice).toEqual({ text: 'Matched all 2 paths in x.json.', tone: 'plain' });
    expect(resolved(attached, '5').paths).toEqual([`${MAIN} / b`]);
    expect(resolved(document, '5')).toBeNull();
  });

  test("of another model say how many paths matched, and do not replace the model's own", async () => {
    const document = await Document.open(packageOnDisk(model, { 'debug_info.json': info }));
    const { notice, attached } = drop(document, debugInfo({ 'a:conv': [1], 'c:relu': [2] }));
    expect(notice).toEqual({
      text: "None of the 2 paths in x.json matched; it may be another model's.",
      tone: 'warning',
    });
    expect(resolved(attached, '5').paths).toEqual([`${MAIN} / b`]);

    const partly = debugInfo({ 'a:relu': [1], 'c:relu': [2], 'd:relu': [3] });
    expect(drop(document, partly).notice.text).toMatch(/^Only 1 of the 3 paths/);
  });

  test("are not taken from a stranger's file that happens to lie beside the package", async () => {
    const stray = debugInfo({ 'a:relu': [1], 'c:relu': [2] });
    const document = await Document.open(packageOnDisk(model, { '../debug_info.json': stray }));
    expect(warningsOf(document)).toEqual([expect.stringMatching(/^Only 1 of the 2 paths/)]);
    expect(resolved(document, '1')).toBeNull();
  });

  test('in a damaged file cost a warning', async () => {
    const document = await Document.open(
      packageOnDisk(model, { 'debug_info.json': info.slice(0, 90) }),
    );
    expect(warningsOf(document)).toEqual([
      expect.stringContaining('debug_info.json is not valid JSON'),
    ]);
  });

  test('a dropped model, manifest or folder is no debug file', async () => {
    const { paths } = await openCoreMl(model);
    const others = [scratchFile('m.onnx', '\b\n'), `${CONTROL_FLOW}/Manifest.json`, CONTROL_FLOW];
    expect(others.filter(fs.existsSync).map((file) => paths.withHandles(file))).toEqual([
      null,
      null,
      null,
    ]);
  });

  test('a model of another format says that it has no such paths', async () => {
    const document = await Document.open(onnxFile('input x: float32[1]; y = Relu(x); output y'));
    expect(drop(document, info).notice.tone).toBe('warning');
    expect(resolved(document, a).error).toBe('No part of this model has a path in JSON.');
  });
});
