import { describe, expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { formatType } from '../../../electron/model/value-type';
import { drawPicture } from '../../support/documents';
import { plainModel, elementsOf, listing, warningsOf } from '../../support/inspect';
import { MODEL, constant, graph, integers, mindIrBytes, node } from '../../support/mindir';
import { parameter, primitive, shaped, texts } from '../../support/mindir';
import { boxTitled, edgesOf } from '../../support/pictures';
import { scratchFile } from '../../support/scratch';
import { PRINTERS } from '../../support/text-encodings';

const openBytes = (bytes) => Document.open(scratchFile('download', bytes));
const open = (nodes, more = {}) => openBytes(mindIrBytes(graph('main', ['x'], nodes, 'y'), more));

async function withAttribute(attribute: object) {
  const { model } = await open([node('y', 'Custom', ['x'], { attribute: [attribute] })]);
  return { operation: model.operations[0], type: model.values.at(-1).type };
}

describe('a primitive', () => {
  test('gives its nodes their operator, attributes and the names of their inputs', async () => {
    const attributes = { input_names: texts('data'), size: integers(3, 3) };
    const document = await open([node('y', 'REF::Novel:4', ['x'])], {
      primitives: [primitive('Novel:4', attributes)],
    });
    expect(listing(document)).toEqual(['y = Novel(data: x)']);
    expect(document.model.operations[0].attributes).toMatchObject([
      { name: 'size', value: [3, 3] },
    ]);
  });

  test('is known behind a prefix', async () => {
    const primitives = [primitive('S-Prim-ReLU:1')];
    const { model } = await open([node('y', 'REF::S-Prim-ReLU:1', ['x'])], { primitives });
    expect(model.operations[0].operator).toMatchObject({ name: 'S-Prim-ReLU', kind: 'activation' });
  });

  test('takes constant inputs as settings', async () => {
    const document = await open([constant('c', integers(1, -1)), node('y', 'Reshape', ['x', 'c'])]);
    expect(document.model.operations[1].firstConstantOperand).toBe(1);
    expect(elementsOf(document, 'c')).toEqual([1n, -1n]);
  });

  test('shows a loaded weight in its own box', async () => {
    const nodes = [
      constant('u', { type: 'UMONAD' }),
      node('loaded', 'Load', ['w', 'u']),
      node('y', 'MatMul', ['x', 'loaded']),
    ];
    const main = graph('main', ['x'], nodes, 'y', { parameter: [parameter('w', [1, 2], [2, 1])] });
    const document = await openBytes(mindIrBytes(main));
    const picture = drawPicture(document, {
      ...document.api.diagram.firstView(),
      showsShapeArithmetic: false,
    });
    expect(edgesOf(picture)).toEqual(['x → MatMul', 'MatMul → y']);
    expect(boxTitled(picture, 'MatMul').details).toBe('y 2×1');
  });
});

test.each([
  ['Default/layer1-SequentialCell/0-Block/ReLU-op7', ['layer1', 'Block_0']],
  ['Gradients/Default/gradReLU/ReLU-op1', ['Gradients', 'Default', 'gradReLU']],
  ['659', undefined],
])('the scoped name %s gives the scope %o', async (domain, scope) => {
  const { model } = await open([node('y', 'ReLU', ['x'], { domain })]);
  expect(model.operations[0].scope).toEqual(scope);
});

const FLOATS = [{ dataType: 1, dims: [4] }];

test.each([
  [shaped([-1, 0]), 'float32 ?×0'],
  [shaped([-2]), 'float32 [*]'],
  [shaped([0], 'SCALAR'), 'float32 scalar'],
  [{ name: 'shape', type: 'TUPLE', values: [shaped([1]), shaped([2])] }, '(f32 1, f32 2)'],
  [{ refAttrName: 'shape:shape1,', tensors: FLOATS }, 'float32 4'],
  [{ refAttrName: 'shape:Tuple[shape1,],', tensors: FLOATS }, '(f32 4)'],
  [{ refAttrName: 'shape:UMonadType,' }, 'monad'],
])('the result type %j is %s', async (attribute, text) => {
  const { operation, type } = await withAttribute(attribute);
  expect([formatType(type), operation.attributes]).toEqual([text, []]);
});

test.each([
  [{ type: 'BOOL', i: 0 }, false],
  [{ type: 'UINT64', i: -1 }, 2n ** 64n - 1n],
  [integers('9007199254740993', -1), [2n ** 53n + 1n, -1]],
  [{ type: 'TENSORS', tensors: [{ name: 'value0', dataType: 10 }] }, 'float16'],
  [{ type: 'INT64', ints: [3], refAttrName: 'scalar:Tuple[value1,],' }, [3]],
  [
    { type: 'INT64', ints: [1, 2, 3], refAttrName: 'scalar:Tuple[Tuple[value1,value2,],value3,],' },
    [[1, 2], 3],
  ],
])('the attribute %j is %o', async (attribute, value) => {
  const { operation } = await withAttribute({ name: 'a', ...attribute });
  expect(operation.attributes[0].value).toEqual(value);
});

test('an old operator may have a shape of its own', async () => {
  const refAttrName = 'scalar:Tuple[value1,value2,],';
  const { operation, type } = await withAttribute({ name: 'shape', ints: [2, 3], refAttrName });
  expect(operation.attributes).toMatchObject([{ name: 'shape', value: [2, 3] }]);
  expect(formatType(type)).toBe('float32 ?×2');
});

describe('functions', () => {
  // One branch reads a value of the main graph, by way of a function that calls itself.
  const functions = [
    graph('then', [], [node('t', 'REF::loop')], 't'),
    graph('else', [], [], 'x'),
    graph('loop', [], [node('l', 'Neg', ['h']), node('again', 'REF::loop')], 'again'),
  ];
  const nodes = [
    node('h', 'ReLU', ['x']),
    node('chosen', 'Switch', ['x', 'then', 'else']),
    node('y', 'REF::chosen', ['x']),
  ];

  test('are passed, picked and called, with edges for what they capture', async () => {
    const document = await open(nodes, { functions });
    expect(listing(document)).toEqual([
      'h = ReLU(x: x)',
      'then = function(captured: h)',
      'else = function(captured: x)',
      'chosen = Switch(condition: x, then: then, else: else)',
      'y = call(function: chosen, 0: x)',
    ]);
    expect(warningsOf(document)).toEqual([]);
  });

  test('are counted as the file lists them, and a recursive one opens once', async () => {
    const document = await open(nodes, { functions });
    expect(document.api.model.overview().operations).toBe(6);
    const expanded = drawPicture(document, {
      ...document.api.diagram.firstView(),
      isAllOpen: true,
    });
    expect(boxTitled(expanded, 'Neg').kind).toBe('operation');
  });

  test.each(Object.entries(PRINTERS))('are the same in %s', async (_, print) => {
    const weight = parameter(
      'w',
      Array.from({ length: 5000 }, (_, i) => i),
    );
    const bytes = mindIrBytes(graph('main', ['x'], nodes, 'y', { parameter: [weight] }), {
      functions,
    });
    const [binary, text] = await Promise.all([bytes, print(MODEL, bytes)].map(openBytes));
    expect(plainModel(text.model)).toEqual(plainModel(binary.model));
    expect(elementsOf(text, 'w').at(-1)).toBe(4999);
  });
});

test('a name that nothing defines costs a warning', async () => {
  const document = await open([node('y', 'ReLU', ['ghost'])]);
  expect(warningsOf(document)).toEqual(['“ghost” is read, but nothing defines it.']);
});

test.each([
  ['an encrypted MindIR model (AES-GCM)', Buffer.from('d85e3a7f00', 'hex')],
  ['an encrypted MindIR model (SM4-CBC)', Buffer.from('da5e3a7f00', 'hex')],
  ['it ends early', mindIrBytes(graph('main', ['x'], [], 'x')).subarray(0, -5)],
])('a refusal names its cause: %s', async (reason, bytes) => {
  await expect(openBytes(bytes)).rejects.toThrow(reason);
});
