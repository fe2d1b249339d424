// Cut-outs, and what they are held against: the whole model, decoded by protobufjs and run.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { Document } from '../../electron/document/document';
import { runInTurns } from '../../electron/document/worker/job-runner';
import { encodeOnnx, onnxType } from './onnx-encoding';
import { valuesInRun } from './onnxruntime';
import { scratchFolder } from './scratch';

/** The bytes of the part. A request may be a function of the open document. */
export async function cutOut(file: string, request, isAnonymous = false) {
  const document = await Document.open(file);
  const asked = typeof request === 'function' ? request(document) : request;
  const target = path.join(scratchFolder(), 'part.onnx');
  const saving = { what: 'cut', kind: 'onnx', request: asked, isAnonymous } as const;
  await runInTurns(document.save(saving, target));
  return fs.readFileSync(target);
}

export const decoded = (bytes: Uint8Array) => onnxType('ModelProto').decode(bytes);

export const namesOf = (items) => items.map(({ name }) => name);

/** Runs the whole model and then the part, on the values that the whole has at its inputs. */
export async function expectSameValues(whole: Buffer, part: Buffer, inputs: object) {
  const { input, output } = decoded(part).graph;
  const tapped = decoded(whole);
  const known = [...namesOf(tapped.graph.output), ...Object.keys(inputs)];
  const taps = namesOf([...input, ...output]).filter((name) => !known.includes(name));
  tapped.graph.output.push(...taps.map((name) => ({ name })));
  const all = {
    ...inputs,
    ...(await valuesInRun(encodeOnnx('ModelProto', { ...tapped }), inputs)),
  };

  const at = (ends) => Object.fromEntries(namesOf(ends).map((name) => [name, all[name]]));
  const results = await valuesInRun(part, at(input));
  expect(results).toEqual(at(output));
  expect(new Set(Object.values(results)[0].values).size).toBeGreaterThan(1);
}
