import { describe, expect, test, vi } from 'vitest';
import { paddle } from '#generated/paddle.js';
import { Document } from '../../../electron/document/document';
import { plainModel, elementsOf, listing, warningsOf } from '../../support/inspect';
import { AFFINE, PROGRAM, feed, fetch, op, programBytes } from '../../support/paddle';
import { runs, variable, weight } from '../../support/paddle';
import { edgesOf, firstPicture } from '../../support/pictures';
import { scratchFile } from '../../support/scratch';
import { PRINTERS } from '../../support/text-encodings';

const open = (...blocks) => Document.open(scratchFile('m.pdmodel', programBytes(...blocks)));
const variables = (names: string) => names.split(' ').map((name) => variable(name));
const namesOf = (items) => items.map(({ name }) => name);

/** The operator that gave each input of an operation, or else how that value came to be. */
function sourcesOf({ model }, operator: string) {
  const { inputs } = model.operations.find((each) => each.operator.name === operator);
  return inputs
    .map((id) => model.values[id])
    .map(({ producer, origin }) => model.operations[producer]?.operator.name ?? origin);
}

async function openOne(operation, more = []) {
  const vars = [...variables('x y'), ...more];
  const document = await open({ vars, ops: [feed('x'), operation, fetch('y')] });
  return { document, operation: document.model.operations[1] };
}

describe('a block', () => {
  test('has its inputs and outputs in the order of their columns', async () => {
    const ops = [feed('b', 1), feed('a', 0), fetch('a', 1), fetch('b', 0)];
    const { model } = await open({ vars: [variable('a', [-1, 3], 'INT64'), variable('b')], ops });
    expect([namesOf(model.inputs), namesOf(model.outputs)]).toEqual([
      ['a', 'b'],
      ['b', 'a'],
    ]);
    expect(model.inputs[0].type).toEqual({
      kind: 'tensor',
      elementType: 'int64',
      shape: [null, 3],
    });
  });

  test('draws neither feed nor fetch', async () => {
    const { document } = await openOne(op('relu', { X: 'x' }, { Out: 'y' }));
    expect(edgesOf(firstPicture(document))).toEqual(['x → relu', 'relu → y']);
  });

  test('joins a read to the latest earlier write', async () => {
    const inPlace = (type: string) => op(type, { X: 'x' }, { Out: 'x' });
    const ops = [feed('x'), inPlace('relu'), inPlace('tanh'), fetch('x')];
    const document = await open({ vars: variables('x'), ops });
    const sources = ['relu', 'tanh', 'fetch'].map((type) => sourcesOf(document, type));
    expect(sources).toEqual([['input'], ['relu'], ['tanh']]);
  });

  test('without a feed takes the variables that nothing writes as its inputs', async () => {
    const document = await open({
      vars: variables('x y'),
      ops: [op('relu', { X: 'x' }, { Out: 'y' })],
    });
    expect([namesOf(document.model.inputs), warningsOf(document)]).toEqual([['x'], []]);
  });

  test('warns of a variable that nothing defines', async () => {
    const { document } = await openOne(op('relu', { X: 'ghost' }, { Out: 'y' }));
    expect(warningsOf(document)).toEqual(['“ghost” is read, but nothing defines it.']);
  });
});

describe('an operation', () => {
  test('has its slots in the usual order, and reads the statistics that it overwrites', async () => {
    const { document, operation } = await openOne(
      op(
        'batch_norm',
        { X: 'x', Mean: 'm', Bias: 'b', MomentumTensor: '' },
        { Y: 'y', MeanOut: 'm' },
      ),
      [weight('m'), weight('b')],
    );
    expect(listing(document)[1]).toBe('y, m = batch_norm(X: x, Bias: b, Mean: m)');
    expect(namesOf(operation.operator.outputs)).toEqual(['Y', 'MeanOut']);
    expect(sourcesOf(document, 'batch_norm')).toEqual(['input', 'weight', 'weight']);
  });

  test('numbers the variables of a list', async () => {
    const { operation } = await openOne(op('custom', { Aux: 'x', X: 'x x' }, { Out: 'y z' }));
    expect(operation.inputNames).toEqual(['X[0]', 'X[1]', 'Aux']);
    expect(namesOf(operation.operator.outputs)).toEqual(['Out[0]', 'Out[1]']);
  });

  test('has typed attributes, apart from its bookkeeping', async () => {
    const ends = { type: 'LONGS', longs: ['9223372036854775807', -1] };
    const attributes = { out_dtype: 3, ends, op_role: 0, op_namescope: '/head/fc/', alpha: 0.5 };
    const { operation } = await openOne(op('cast', { X: 'x' }, { Out: 'y' }, attributes));
    expect(operation.attributes).toMatchObject([
      { name: 'alpha', value: 0.5, isFloat32: true },
      { name: 'ends', value: [2n ** 63n - 1n, -1] },
      { name: 'out_dtype', value: 3, meaning: 'int64' },
    ]);
    expect(operation.scope).toEqual(['head', 'fc']);
    expect(namesOf(operation.properties[0].properties)).toEqual(['op_namescope', 'op_role']);
  });

  test('keeps an attribute of an unknown type to itself', async () => {
    const { document } = await openOne(op('relu', { X: 'x' }, { Out: 'y' }, { odd: { type: 99 } }));
    expect(warningsOf(document)).toEqual([expect.stringContaining('“odd” of y cannot be read')]);
  });

  test.each([2, 400])('decodes a traceback of %i lines only when asked', async (length) => {
    const lines = Array.from({ length }, (_, i) => `  File "net.py", line ${i}, in forward`);
    const decode = vi.spyOn(paddle.OpDesc.Attr, 'decode');
    const decodedLines = () => decode.mock.results.flatMap(({ value }) => value.strings);
    const { operation } = await openOne(
      op('relu', { X: 'x' }, { Out: 'y' }, { op_callstack: lines }),
    );
    expect([operation.attributes, decodedLines()]).toEqual([[], []]);
    expect(operation.readDefinedAt()).toBe(lines.join('\n'));
    expect(decodedLines()).toEqual(lines);
    decode.mockRestore();
  });

  test.each([
    ['fill_constant', 'INT64', { value: 0.5, str_value: '9007199254740993' }, [2n ** 53n + 1n]],
    ['fill_constant', 'FP32', { value: 1.5, str_value: '' }, [1.5]],
    ['fill_constant', 'FP32', { value: 0.5, str_value: '-inf' }, [-Infinity]],
    ['assign_value', 'INT32', { fp32_values: [], int32_values: [3, 4] }, [3, 4]],
  ])('%s of %s holds %o', async (type, dataType, attributes, [first, second = first]) => {
    const constant = op(type, {}, { Out: 'c' }, attributes);
    const document = await open({ vars: [variable('c', [2], dataType)], ops: [constant] });
    expect(elementsOf(document, 'c')).toEqual([first, second]);
  });

  test('is no constant if its value is an input', async () => {
    const filled = op('fill_constant', { ValueTensor: 'x' }, { Out: 'c' }, { value: 0.5 });
    const { document, operation } = await openOne(filled, [variable('c', [2])]);
    expect(operation.operator.trait).toBeUndefined();
    expect(document.model.values[operation.outputs[0]].tensor).toBeUndefined();
  });
});

describe('a sub-block', () => {
  test('of a loop carries what it writes, and captures what it only reads', async () => {
    const loop = op('while', { Condition: 'go', X: 'x i' }, { Out: 'i go' }, runs(1));
    const start = op('fill_constant', {}, { Out: 'i' }, { value: 0.5 });
    const document = await open(
      { vars: variables('x i go'), ops: [feed('x'), feed('go', 1), start, loop, fetch('i')] },
      {
        vars: [{ name: 'untyped' }],
        ops: [
          op('increment', { X: 'i' }, { Out: 'untyped' }),
          op('assign', { X: 'untyped' }, { Out: 'i' }),
          op('less_than', { X: 'i', Y: 'x' }, { Out: 'go' }),
        ],
      },
    );
    const { graphs, values } = document.model;
    expect(sourcesOf(document, 'while')).toEqual(['input', 'fill_constant']);
    expect(sourcesOf(document, 'increment')).toEqual(['input']);
    expect(sourcesOf(document, 'less_than')).toEqual(['assign', 'input']);
    expect(sourcesOf(document, 'fetch')).toEqual(['while']);
    expect(graphs[1].outputs.map((id) => values[id].name)).toEqual(['i', 'go']);
    expect(values.find(({ name }) => name === 'untyped').type).toBeUndefined();
    expect(warningsOf(document)).toEqual([]);
  });

  test('of a branch may leave a variable as it was', async () => {
    const branch = op('conditional_block', { Cond: 'x', Input: 'x' }, { Out: 'y' }, runs(1));
    const before = op('relu', { X: 'x' }, { Out: 'y' });
    const document = await open(
      { vars: variables('x y'), ops: [feed('x'), before, branch, fetch('y')] },
      { ops: [op('tanh', { X: 'x' }, { Out: 'y' })] },
    );
    expect(listing(document)[2]).toBe('y = conditional_block(Cond: x, if skipped: y)');
    expect(sourcesOf(document, 'conditional_block')).toEqual(['input', 'relu']);
  });

  test.each([
    [0, 'while runs block 0, which is run from elsewhere.'],
    [7, 'while runs block 7, which the program lacks.'],
  ])('numbered %i costs a warning', async (index, warning) => {
    const { document } = await openOne(op('while', { Condition: 'x' }, { Out: 'y' }, runs(index)));
    expect(warningsOf(document)).toEqual([warning]);
  });

  test('of a recurrence is given its own variables', async () => {
    const steps = op('recurrent', { inputs: 'x' }, { outputs: 'y' }, runs(1));
    const document = await open(
      { vars: variables('x y'), ops: [feed('x'), steps, fetch('y')] },
      { vars: variables('state h'), ops: [op('tanh', { X: 'state' }, { Out: 'h' })] },
    );
    expect([sourcesOf(document, 'tanh'), warningsOf(document)]).toEqual([['input'], []]);
  });

  test('that nothing runs is still a graph', async () => {
    const document = await open(AFFINE, { ops: [op('relu', { X: 'x' }, { Out: 'z' })] });
    expect(listing(document, 1)).toEqual(['z = relu(X: x)']);
  });
});

describe('a program as text', () => {
  const traced = op('scale', { X: 'y' }, { Out: 'y' }, { scale: 0.5, op_callstack: ['net.py'] });
  const bytes = programBytes({ ...AFFINE, ops: [...AFFINE.ops, traced] });
  async function contentOf(content) {
    const { model } = await Document.open(scratchFile('download', content));
    const traces = model.operations.map(({ readDefinedAt }) => readDefinedAt?.());
    return JSON.stringify([plainModel(model), traces]);
  }

  test.each(Object.entries(PRINTERS))('in %s is the same model', async (_, print) => {
    expect(await contentOf(print(PROGRAM, bytes))).toBe(await contentOf(bytes));
  });

  test('may have the names of before Paddle 3', async () => {
    const old = PRINTERS.text(PROGRAM, bytes)
      .replaceAll('dense_tensor', 'lod_tensor')
      .replaceAll('DENSE_TENSOR', 'LOD_TENSOR');
    expect(await contentOf(old)).toBe(await contentOf(bytes));
  });
});

test('a program that is cut off is named as such', async () => {
  const file = scratchFile('m.pdmodel', programBytes(AFFINE).subarray(0, 100));
  await expect(Document.open(file)).rejects.toThrow('it ends early');
});
