import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CoreMlPath } from '../../../electron/formats/coreml/paths/path';
import * as spellings from '../../../electron/formats/coreml/paths/spellings';

const { parseJsonPath, toCoremltools, toExecuTorch, parseDebugSymbol, printDebugSymbol } =
  spellings;
const parse = (json) => parseJsonPath(JSON.stringify(json));
const SEEDED = { seed: 3, numRuns: 300 };

const awkward = fc.constantFrom(
  'block',
  'block[0]',
  'program',
  'a / b',
  '%x',
  'y#2',
  '"',
  'a:b',
  ' ',
);
const name = fc.oneof(awkward, fc.string({ minLength: 1, unit: 'binary' }));
const named = (type) => name.map((text) => ({ type, name: text }));
const nested = fc.tuple(
  fc.nat(3).map((index) => ({ type: 'block', index })),
  named('operation'),
);

const inProgram = fc
  .tuple(named('function'), named('operation'), fc.array(nested, { maxLength: 3 }))
  .map(([own, first, rest]) => [
    { type: 'program' },
    own,
    { type: 'block', index: -1 },
    first,
    ...rest.flat(),
  ]);
const inNetwork = named('layer').map((layer) => [{ type: 'network' }, layer]);
const inPipelines = fc
  .tuple(fc.array(named('model'), { maxLength: 2 }), fc.oneof(inProgram, inNetwork))
  .map(([models, rest]) => [...models.flatMap((model) => [{ type: 'pipeline' }, model]), ...rest]);

/** Any prefix of a path is a path. */
const pathsOf = (components) =>
  fc.tuple(components, fc.nat(20)).map(([all, length]) => new CoreMlPath(all.slice(0, length + 1)));

describe('every spelling reads back as the path that was written', () => {
  test.each([
    ['our text', inPipelines, (path) => CoreMlPath.fromText(String(path))],
    ['coremltools', inPipelines, (path) => parse(toCoremltools(path))],
    ['ExecuTorch', inProgram, (path) => parse(toExecuTorch(path))],
  ])('%s', (_, components, roundTrip) => {
    const holds = fc.property(pathsOf(components), (path) => {
      expect(roundTrip(path).components).toEqual(path.components);
    });
    fc.assert(holds, SEEDED);
  });

  test('a debug symbol', () => {
    const symbol = fc.record({
      output: name,
      operator: fc.constantFrom('conv', 'while_loop', 'relu6'),
    });
    const holds = fc.property(symbol, (each) => {
      expect(parseDebugSymbol(printDebugSymbol(each))).toEqual(each);
    });
    fc.assert(holds, SEEDED);
  });
});

test('paths have equal texts exactly when their components are equal', () => {
  const holds = fc.property(pathsOf(inPipelines), pathsOf(inPipelines), (a, b) => {
    const isSame = JSON.stringify(a.components) === JSON.stringify(b.components);
    expect(String(a) === String(b)).toBe(isSame);
    expect(String(parse(toCoremltools(a)))).toBe(String(a));
  });
  fc.assert(holds, SEEDED);
});

const PROGRAM = { Type: 'Program' };
const MAIN = { Type: 'Function', Name: 'main' };
const BODY = { Type: 'Block' };
const Y = { Type: 'Operation', Output: 'y' };

test('an absent block index is -1, and further keys are ignored', () => {
  const exported = parse([PROGRAM, MAIN, BODY, { ...Y, Operator: 'relu' }]);
  expect(exported).toEqual(parse([PROGRAM, MAIN, { ...BODY, Index: -1 }, Y]));
  expect(String(exported)).toBe('program / main / block / y');
});

test('a path knows its parent and its output', () => {
  const path = parse([PROGRAM, MAIN, BODY, Y]);
  expect([path.outputName, path.parent.outputName]).toEqual(['y', undefined]);
  expect(String(path.parent)).toBe('program / main / block');
  expect(parse([PROGRAM]).parent).toBeUndefined();
});

test.each([
  [[], 'The path has no components.'],
  [[PROGRAM, { Name: 'main' }], 'Component 2 of the path has no Type.'],
  [[{ Type: 7 }], 'Component 1 of the path has 7 as its Type, which must be a string.'],
  [[PROGRAM, { Type: 'function' }], 'Component 2 of the path has the unknown Type “function”'],
  [[PROGRAM, { Type: 'Function' }], 'Component 2 of the path has no Name.'],
  [[PROGRAM, MAIN, BODY, { ...Y, Output: '' }], 'Component 4 of the path has no Output.'],
  [[PROGRAM, MAIN, { ...BODY, Index: '1' }], 'Component 3 of the path has "1" as its Index'],
  [[PROGRAM, MAIN, { ...BODY, Index: -2 }], 'Component 3 of the path has -2 as its Index'],
  [[PROGRAM, 'main'], 'Component 2 of the path is not an object.'],
  [[MAIN], 'Component 1 of the path is out of order: a function must follow a program'],
  [
    [PROGRAM, MAIN, { ...BODY, Index: 0 }],
    'a nested block must follow an operation, not a function',
  ],
  [
    [PROGRAM, MAIN, BODY, Y, BODY],
    "Component 5 of the path is out of order: a function's own block",
  ],
  [
    { components: [{ program: {} }, { func: {} }] },
    'Component 2 of the path has the unknown key “func”.',
  ],
  [{ Type: 'Program' }, 'A path in JSON is a list, or an object with a list of “components”.'],
])('%j is refused', (json, message) => {
  expect(() => parse(json)).toThrow(message);
});

describe("coremltools' writers", () => {
  const data = (key, fields) => ({ [key]: { data: fields } });

  test('double the pipeline', () => {
    const components = [
      { pipeline: {} },
      { pipeline: {} },
      data('pipelineModel', { name: 'model0' }),
    ];
    expect(String(parse({ components }))).toBe('pipeline / model0');
  });

  test('keep the earlier blocks of an operation, in the entries of a compute plan', () => {
    const components = [
      { program: {} },
      data('programFunction', { name: 'main' }),
      { programBlock: {} },
      data('programOperation', { outputName: 'loop' }),
      data('programBlock', { index: 0 }),
      data('programBlock', { index: 1 }),
    ];
    expect(String(parse({ path: { components } }))).toBe(
      'program / main / block / loop / block[1]',
    );
  });

  test('print with single quotes', () => {
    expect(String(parseJsonPath("{'components': [{'neuralNetwork': {}}]}"))).toBe('neuralNetwork');
  });
});
