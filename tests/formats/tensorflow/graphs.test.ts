import { describe, expect, test } from 'vitest';
import { checkStructure } from '../../../electron/analysis/checks/checks';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { withGroups } from '../../../electron/contract/picture/view';
import { finish } from '../../../electron/model/job';
import { formatType } from '../../../electron/model/value-type';
import { inferTypes } from '../../../electron/semantics/shapes/infer';
import { drawPicture } from '../../support/documents';
import { listing, warningsOf } from '../../support/inspect';
import { boxTitled, boxesOf, edgesOf, firstPicture, outlineOf } from '../../support/pictures';
import { bytesField } from '../../support/protobuf';
import { FLOAT, GRAPH, constant, encoded, graph, node } from '../../support/tensorflow';
import { openBytes, openGraph, placeholder, shape } from '../../support/tensorflow';
import { PRINTERS } from '../../support/text-encodings';

const x = placeholder('x', -1, 4);
const SPLIT = [
  node('y = Sub(parts:1, parts)', { T: FLOAT }),
  node('parts = Split(axis, x)', { T: FLOAT, num_split: { i: 3 } }),
  constant('axis', 'DT_INT32', [], { intVal: [1] }),
  x,
];

const described = (declared) => declared.map(({ name, type }) => `${name}: ${formatType(type)}`);
const findingsOf = ({ model }) =>
  finish(checkStructure(model, finish(inferTypes(model, NO_ASSUMPTIONS)))).map(({ rule }) => rule);

describe('a graph', () => {
  test('has its nodes in any order, with the results that their operators define', async () => {
    const document = await openGraph(SPLIT);
    expect(listing(document)).toEqual([
      'y = Sub(x: parts:1, y: parts)',
      'parts, parts:1, parts:2 = Split(split_dim: axis, value: x)',
      'axis = Const()',
      'Placeholder(0: x)',
    ]);
    expect(described(document.model.inputs)).toEqual(['x: float32 ?×4']);
    expect(described(document.model.outputs)).toEqual(['y: float32 [*]']);
  });

  test.each(Object.keys(PRINTERS))('reads the same as %s', async (form) => {
    const bytes = encoded('GraphDef', graph(SPLIT));
    const document = await openBytes(PRINTERS[form](GRAPH, bytes));
    expect(listing(document)).toEqual(listing(await openGraph(SPLIT)));
    expect(warningsOf(document)).toEqual([]);
  });

  test('is known whatever the order of its fields', async () => {
    const versions = encoded('GraphDef', { versions: { producer: 1000 } });
    const reversed = bytesField(1, bytesField(2, 'NoOp'), bytesField(1, 'init'));
    expect(listing(await openBytes(Buffer.concat([versions, reversed])))).toEqual(['NoOp()']);
  });

  test('is not taken for an ONNX graph, whose nodes start alike', async () => {
    const relu = bytesField(1, bytesField(1, 'x'), bytesField(2, 'y'), bytesField(4, 'Relu'));
    const onnx = Buffer.concat([relu, bytesField(11, bytesField(1, 'x'))]);
    expect((await openBytes(onnx)).model.format).toBe('onnx');
    const placed = await openGraph([{ ...node('x = y()'), device: '/device:GPU:0' }]);
    expect(placed.model.format).toBe('tensorflow');
  });

  test('is refused when it is cut off', async () => {
    const bytes = encoded('GraphDef', graph(SPLIT));
    await expect(openBytes(bytes.subarray(0, -10))).rejects.toThrow(/ends early/);
  });

  test('names the inputs that follow a list', async () => {
    const document = await openGraph([node('y = ConcatV2(x, x, x)', { N: { i: 2 } }), x]);
    expect(listing(document)[0]).toBe('y = ConcatV2(values[0]: x, values[1]: x, axis: x)');
  });

  test('gives an unknown operator the results that are used', async () => {
    const document = await openGraph([node('a = Novel(x)'), node('y = Relu(a:1)'), x]);
    expect(listing(document)[0]).toBe('a, a:1 = Novel(0: x)');
  });

  test('warns of what it refers to but lacks', async () => {
    const document = await openGraph([node('y = AddV2(gone, x:1, ^lost)'), x]);
    expect(warningsOf(document)).toEqual([
      '“gone” is read, but nothing defines it.',
      '“x:1” is read, but nothing defines it.',
      '“y” waits for “lost”, but there is no such node.',
    ]);
  });

  test('may not ask for a billion results', async () => {
    const split = node('y = Split(x, x)', { num_split: { i: 1e9 } });
    await expect(openGraph([split, x])).rejects.toThrow(/“y” has 1,000,000,000 results/);
  });

  test('of the first releases writes an unknown shape as a scalar’s', async () => {
    const inputOf = async (producer) => {
      const bytes = encoded('GraphDef', { node: [placeholder('x')], versions: { producer } });
      return described((await openBytes(bytes)).model.inputs)[0];
    };
    expect([await inputOf(21), await inputOf(22)]).toEqual(['x: float32 [*]', 'x: float32 scalar']);
  });
});

test('attributes are sorted, and internal ones are kept apart', async () => {
  const attr = {
    strides: { list: { i: [1, 2] } },
    T: { type: 'DT_QUINT8' },
    off: { b: false },
    padding: { s: Buffer.from('SAME') },
    size: { shape: shape(-1, 3) },
    _class: { list: { s: [Buffer.from('loc:@w')] } },
  };
  const [operation] = (await openGraph([node('y = Novel()', attr)])).model.operations;
  expect(operation.attributes.map(({ name, value }) => [name, value])).toEqual([
    ['T', 'quint8'],
    ['off', false],
    ['padding', 'SAME'],
    ['size', '?×3'],
    ['strides', [1, 2]],
  ]);
  expect(operation.properties).toEqual([
    { title: 'Internal attributes', properties: [{ name: '_class', value: '["loc:@w"]' }] },
  ]);
});

test('a node is in the scope of its own name, unless that only supplies it', async () => {
  const { model } = await openGraph([
    node('a/dropout/mul = Mul(x, x)'),
    node('a/dropout = Neg(a/dropout/mul)'),
    node('a/Abs/Enter = Enter(a/dropout)'),
    node('a/Abs = Abs(a/Abs/Enter)'),
    x,
  ]);
  const scopes = model.operations.map(({ scope }) => scope.join('/'));
  expect(scopes).toEqual(['a/dropout', 'a/dropout', 'a', 'a', '']);
});

describe('a control input', () => {
  test('is an edge of its own', async () => {
    const document = await openGraph([node('check = Assert(x)'), node('y = Relu(x, ^check)'), x]);
    const picture = firstPicture(document);
    const controls = edgesOf(picture).filter((_, i) => picture.edges.isControl[i]);
    expect(controls).toEqual(['Assert → Relu']);
  });

  test('by which a frozen graph waits for its weights takes no box', async () => {
    const layers = Array.from({ length: 12 }, (_, i) => [
      constant(`w${i}`, 'DT_FLOAT', [4, 4]),
      node(`read${i} = Identity(w${i})`, { T: FLOAT }),
      node(`h${i + 1} = MatMul(h${i}, read${i})`),
    ]);
    const document = await openGraph([
      placeholder('h0', 1, 4),
      ...layers.flat(),
      node('all = NoOp(^read0, ^read11)'),
      node('y = Identity(h12, ^all)'),
    ]);
    const picture = drawPicture(document, withGroups(document.api.diagram.firstView(), false));
    expect(outlineOf(picture)).toBe(`${'MatMul, '.repeat(12)}Identity`);
    expect(boxTitled(picture, 'MatMul').details).toBe('b 4×4');
  });
});

describe('a loop of TensorFlow 1', () => {
  const carried = (name: string, start: string, step: string) => [
    node(`${name}/enter = Enter(${start})`),
    node(`${name}/merge = Merge(${name}/enter, ${name}/next)`, { N: { i: 2 } }),
    node(`${name}/switch = Switch(${name}/merge, go)`),
    node(`${name}/step = ${step}(${name}/switch:1)`),
    node(`${name}/next = NextIteration(${name}/step)`),
    node(`${name}/exit = Exit(${name}/switch)`),
  ];
  const LOOP = [
    x,
    placeholder('limit'),
    node('less = Less(i/merge, limit)'),
    node('go = LoopCond(less)'),
    ...carried('i', 'limit', 'Neg'),
    ...carried('h', 'x', 'Tanh'),
  ];

  test('is no fault, although another cycle is', async () => {
    expect(findingsOf(await openGraph(LOOP))).toEqual([]);
    const knot = await openGraph([node('a = AddV2(x, b)'), node('b = Neg(a)'), x]);
    expect(findingsOf(knot)).toEqual(['cycle']);
  });

  test('runs upwards only from each NextIteration', async () => {
    const document = await openGraph(LOOP);
    const picture = drawPicture(document, withGroups(document.api.diagram.firstView(), false));
    const { from, to } = picture.edges;
    const boxes = boxesOf(picture);
    const upwards = edgesOf(picture).filter((_, i) => boxes[from[i]].y > boxes[to[i]].y);
    expect(upwards).toEqual(['NextIteration → Merge', 'NextIteration → Merge']);
  });
});
