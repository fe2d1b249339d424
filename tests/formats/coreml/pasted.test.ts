import { beforeEach, describe, expect, test } from 'vitest';
import type { Document } from '../../../electron/document/document';
import { features, literal, op, openCoreMl, program, wired } from '../../support/coreml';
import { resolved } from '../../support/inspect';
import { overlayOf, painted } from '../../support/overlays';

const named = (name: string) => ({
  attributes: { name: literal('STRING', [], { strings: [name] }) },
});
const MAIN = 'program / main / block';
const MODEL = program({
  main: [
    op('pad', 'pad', { x: 'x' }),
    op('var_14', 'conv', { x: 'pad' }, named('op_14')),
    op('input', 'relu', { x: 'var_14' }),
    op('', 'write_state', { data: 'input' }, named('cache/update.1')),
    op('y', 'tanh', { x: 'input' }, named('op_20')),
  ],
  other: [op('y', 'sigmoid', { x: 'x' }, named('op_20'))],
});

let document: Document;
beforeEach(async () => {
  document = await openCoreMl(MODEL);
});

const find = (text: string) =>
  document.api.model
    .search({ text }, { start: 0, count: 9 })
    .rows.map(({ element }) => document.api.model.pathOf(element));
const failureIn = (name: string) =>
  `Error: Unable to parse ML Program: in operation ${name}: Required param 'pad' is missing`;
const printed = (...components: string[]) =>
  `ModelStructurePath(components=(${components.map((each) => `ModelStructurePath.${each}`).join(', ')}))`;
const IN_MAIN = ['Program()', "Program.Function(name='main')", 'Program.Block(index=-1)'];
const Y = printed(...IN_MAIN, "Program.Operation(output_name='y')");

test.each([
  ['op_14', 'var_14'],
  ['"op_14"', 'var_14'],
  ['cache/update.1', 'write_state'],
  [failureIn('op_14'), 'var_14'],
  [failureIn('input'), 'input'],
  [failureIn('cache/update.1'), 'write_state'],
  ["Input 'input' for parameter 'x' does not resolve", 'input'],
  ["Error in function 'main', operation op_20: bad type", 'y'],
  [Y, 'y'],
  [`The first that differs is ${Y}, by 0.5`, 'y'],
  [Y.replaceAll(', ', ',\n    '), 'y'],
])('%s', (text, step) => {
  expect(resolved(document, text)).toEqual({ paths: [`${MAIN} / ${step}`], isSet: false });
  expect(find(text)).toEqual([`${MAIN} / ${step}`]);
});

test('a name that several functions have leads to each', () => {
  expect(resolved(document, failureIn('op_20')).paths).toEqual([
    `${MAIN} / y`,
    'program / other / block / y',
  ]);
  expect(find("MIL program input, 'x', not found in Core ML model inputs")).toEqual([
    `${MAIN} / %x`,
    'program / other / block / %x',
  ]);
});

test('a query looks in the name attribute too', () => {
  expect(find('op_1')).toEqual([`${MAIN} / var_14`]);
  expect(find('name:update')).toEqual([`${MAIN} / write_state`]);
});

test('a table may use the name attribute, quotes and printed paths', () => {
  const table = { op_14: 1, "'input'": 2, 'cache/update.1': 3, [Y]: 4 };
  const { model } = document;
  expect(painted(model, overlayOf(model, table))).toEqual({
    var_14: 1,
    input: 2,
    write_state: 3,
    y: 4,
  });
});

describe('a printed path', () => {
  test('says what is missing or wrong', () => {
    expect(resolved(document, printed(...IN_MAIN, "Program.Operation(output_name='z')"))).toEqual({
      paths: [MAIN],
      isSet: false,
      error: `${MAIN} has no operation with the output “z”.`,
    });
    expect(resolved(document, printed('Program()', "Program.Method(name='y')")).error).toBe(
      'Component 2 of the path has the unknown class “Program.Method”.',
    );
  });

  test('leads into pipelines and networks', async () => {
    const description = features(['x'], ["it's"]);
    const layers = [wired("x -> it's", { softmax: {} })];
    const pipeline = await openCoreMl({
      description,
      pipeline: { models: [{ description, neuralNetwork: { layers } }], names: ['first'] },
    });
    const text = printed(
      'Pipeline()',
      "Pipeline.Model(name='first')",
      'NeuralNetwork()',
      `NeuralNetwork.Layer(name="it's")`,
    );
    expect(resolved(pipeline, text).paths).toEqual(["pipeline / first / neuralNetwork / it's"]);
  });
});
