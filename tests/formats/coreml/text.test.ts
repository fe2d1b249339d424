import fs from 'node:fs';
import path from 'node:path';
import protobuf from 'protobufjs/light.js';
import { expect, test } from 'vitest';
import descriptor from '#generated/coreml.json';
import { Document } from '../../../electron/document/document';
import { CONTROL_FLOW, MODEL_IN_PACKAGE } from '../../support/coreml';
import { listing, warningsOf } from '../../support/inspect';
import { scratchFile } from '../../support/scratch';
import { PRINTERS } from '../../support/text-encodings';

const MODEL = protobuf.Root.fromJSON(descriptor).lookupType('coreml.Model');
const open = (content) => Document.open(scratchFile('meaningless', content));
const listings = (document) => document.model.graphs.map(({ id }) => listing(document, id));

test.each(Object.entries(PRINTERS))('a model as %s is the same as in binary', async (_, print) => {
  const bytes = fs.readFileSync(path.join(CONTROL_FLOW, MODEL_IN_PACKAGE));
  const [binary, text] = [await open(bytes), await open(print(MODEL, bytes))];
  expect(listings(text)).toEqual(listings(binary));
  expect(text.model.properties).toEqual(binary.model.properties);
  expect(warningsOf(text)).toEqual(warningsOf(binary));
});

test('JSON’s objects are read as the maps that the schema keeps as lists', async () => {
  const relu = {
    type: 'relu',
    inputs: { x: { arguments: [{ name: 'a' }] } },
    outputs: [{ name: 'b' }],
    mood: 1,
  };
  const main = {
    inputs: [{ name: 'a' }],
    opset: 'CoreML7',
    blockSpecializations: { CoreML7: { operations: [relu], outputs: ['b'] } },
  };
  const model = { specificationVersion: 8, description: {}, mlProgram: { functions: { main } } };
  const document = await open(JSON.stringify(model));
  expect(listings(document).flat()).toEqual(['b = relu(x: a)']);
  const column = JSON.stringify(model).indexOf('"mood"') + 1;
  expect(warningsOf(document)).toEqual([
    `The unknown field “mood” of Operation was skipped at line 1, column ${column}.`,
  ]);
});
