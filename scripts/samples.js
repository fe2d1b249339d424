// Writes the sample transformer.mlpackage anew. Its weights are random, from a fixed seed.
import fs from 'node:fs';
import path from 'node:path';
import protobuf from 'protobufjs';
import { decoderFunction } from './samples/decoder.js';
import { WeightFile } from './samples/program.js';
import { ROOT } from './setup/process.js';

const PACKAGE = path.join(ROOT, 'resources/samples/transformer.mlpackage');
const MODEL_ID = '0b7c1f0e-5a43-4d1c-9a55-3f6a1c0d7e01';
const WEIGHTS_ID = '0b7c1f0e-5a43-4d1c-9a55-3f6a1c0d7e02';

const weights = new WeightFile();
const functions = [decoderFunction('prefill', 16, weights), decoderFunction('extend', 1, weights)];
const model = {
  specificationVersion: 9,
  description: {
    functions: functions.map(({ description }) => description),
    defaultFunctionName: 'prefill',
    metadata: { shortDescription: 'A transformer decoder with random weights.' },
  },
  mlProgram: {
    version: 1,
    functions: functions.map((each) => ({ key: each.description.name, value: each.function })),
  },
};

/** @param {string} name @param {string} description */
function manifestItem(name, description) {
  return { author: 'com.apple.CoreML', description, name, path: `com.apple.CoreML/${name}` };
}

const manifest = {
  fileFormatVersion: '1.0.0',
  itemInfoEntries: {
    [MODEL_ID]: manifestItem('model.mlmodel', 'CoreML Model Specification'),
    [WEIGHTS_ID]: manifestItem('weights', 'CoreML Model Weights'),
  },
  rootModelIdentifier: MODEL_ID,
};

const schema = protobuf.loadSync(path.join(ROOT, 'proto/coreml/model.proto'));
const Model = schema.lookupType('coreml.Model');
const data = path.join(PACKAGE, 'Data/com.apple.CoreML');
fs.mkdirSync(path.join(data, 'weights'), { recursive: true });
fs.writeFileSync(path.join(PACKAGE, 'Manifest.json'), `${JSON.stringify(manifest, null, 4)}\n`);
fs.writeFileSync(path.join(data, 'model.mlmodel'), Model.encode(Model.fromObject(model)).finish());
fs.writeFileSync(path.join(data, 'weights/weight.bin'), weights.bytes);
