import { expect, test } from 'vitest';
import { THE_MODEL } from '../../../electron/contract/element';
import { Document } from '../../../electron/document/document';
import { finish } from '../../../electron/model/job';
import { netloupe, netloupeJson } from '../../support/cli';
import { arrayFeature, coreMlBytes, features, op, openCoreMl } from '../../support/coreml';
import { program, programOf, tensorType } from '../../support/coreml';
import { factsOf } from '../../support/inspect';
import { scratchFile } from '../../support/scratch';

const fileOf = (model: object) => scratchFile('m.mlmodel', coreMlBytes(model));
const relu = op('y', 'relu', { x: 'x' });

const state = { stateType: { wrappedType: tensorType('FLOAT16', [10, 25]) } };
const sizeRanges = [{ lowerBound: 1, upperBound: 9 }];
const STATEFUL = programOf(
  { x: tensorType('FLOAT32', [null]), k0: state, v0: state, k1: state, v1: state },
  [relu],
  { input: [arrayFeature('x', [4], { shapeRange: { sizeRanges } })] },
);

test('summary gives flexible shapes, and folds many states into one row', () => {
  const file = fileOf(STATEFUL);
  const { stdout } = netloupe('summary', file);
  expect(stdout).toContain('  x  float32 ?  allowed: (1…9); default: 4\n');
  expect(stdout).toContain('States\n  4 states  each float16 10×25  2 kB in all\n');
  expect(netloupeJson('summary', file)).toMatchObject({
    functions: ['main'],
    states: ['k0', 'v0', 'k1', 'v1'].map((name) => ({ name, dtype: 'float16', shape: [10, 25] })),
    flexibleShapes: [{ name: 'x', allowed: '(1…9)', default: '4' }],
  });
});

test('the inspector folds them too, until they are asked for in full', async () => {
  const document = await openCoreMl(STATEFUL);
  expect(factsOf(document).States).toEqual({ '4 states': '2 kB in all' });
  const { sections } = document.api.inspector.select(THE_MODEL, ['States']).details;
  expect(sections.find(({ title }) => title === 'States').rows).toHaveLength(4);
});

test('summary lists the functions with their inputs, the default first', () => {
  const file = fileOf(program({ prefill: [relu], step: [relu] }, { defaultFunctionName: 'step' }));
  expect(netloupe('summary', file).stdout).toContain(
    'Functions\n  step     x: f32 4\n  prefill  x: f32 4\n',
  );
});

test.each([false, true])('a program compares with a pipeline that holds it', async (isReversed) => {
  const chain = (type: string, last: string) => {
    const names = ['x', ...Array.from({ length: 19 }, (_, i) => `${type}${i}`), last];
    const operations = names.slice(1).map((name, i) => op(name, type, { x: names[i] }));
    return program(operations, features(['x'], [last]));
  };
  const own = chain('relu', 'y');
  const scaler = { description: features(['y'], ['z']), scaler: {} };
  const pipeline = {
    description: features(['x'], ['other', 'z']),
    pipeline: { models: [chain('tanh', 'other'), own, scaler] },
  };
  const files = [fileOf(own), fileOf(pipeline)];
  if (isReversed) files.reverse();

  const { related, added, removed } = JSON.parse(netloupe('diff', ...files, '--json').stdout);
  const [inPipeline, inProgram] = isReversed ? [removed, added] : [added, removed];
  expect([related, inPipeline.length, inProgram.length]).toEqual([true, 21, 0]);
  const { api } = await Document.compare(files);
  expect(() => finish(api.diagram.draw())).not.toThrow();
});
