import { expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { plainModel, elementsOf, listing, warningsOf } from '../../support/inspect';
import { pirOp, pirParameter, pirRegion, pirText, pirType, typed } from '../../support/paddle';
import { edgesOf, firstPicture, outlineOf } from '../../support/pictures';
import { scratchFile } from '../../support/scratch';

const openText = (text: string | Buffer) => Document.open(scratchFile('m.json', text));
const open = (...ops) => openText(pirText(...ops));

const X = pirOp('1.data', [], [1], { name: 'x' });
const fetched = (id: number) => pirOp('1.fetch', [id], [99], { name: 'y' });
const RELU = [X, pirOp('1.relu', [1], [2]), fetched(2)];

test('data and fetch name the inputs and outputs, and have no boxes', async () => {
  const document = await open(...RELU);
  const type = { kind: 'tensor', elementType: 'float32', shape: [null, 2] };
  expect(document.model.inputs).toMatchObject([{ name: 'x', type }]);
  expect(document.model.outputs).toEqual([{ name: 'y', type: { ...type, isHint: true } }]);
  expect(edgesOf(firstPicture(document))).toEqual(['x → relu', 'relu → y']);
});

test('operands are named, also of the variant that works in place', async () => {
  const norm = pirOp('1.batch_norm_', [1, 2, 0, 2, 0], [3]);
  const document = await open(X, pirParameter(2, 'w'), norm);
  expect(listing(document)[2]).toBe('%3 = batch_norm_(x: x, mean: w, variance: -, scale: w)');
});

test('the two operators called split are told apart', async () => {
  const { model } = await open(X, pirOp('1.split', [1], [2]), pirOp('0.split', [2], [3, 4]));
  const [, cutting, unpacking] = model.operations.map(({ operator }) => operator);
  expect([cutting.name, unpacking.name]).toEqual(['split', 'split']);
  expect([cutting.inputs[0].name, unpacking.inputs[0].name]).toEqual(['x', 'list']);
});

test('a constant operand is a setting, with every digit', async () => {
  const value = typed('array', [typed('i64', -1), typed('i64', 'LARGEST')]);
  const sizes = pirOp('1.full_int_array', [], [[2, pirType([2], 'i64')]], { value });
  const text = pirText(
    X,
    sizes,
    pirOp('1.reshape', [1, 2], [3], { note: '12345678901234567890 a' }),
  );
  const document = await openText(text.replace('"LARGEST"', '9223372036854775807'));
  expect(elementsOf(document, '%2')).toEqual([-1n, 2n ** 63n - 1n]);
  expect(document.model.operations[2]).toMatchObject({
    firstConstantOperand: 1,
    attributes: [{ value: '12345678901234567890 a' }],
  });
});

test('a number that JSON cannot hold is read from its spelling', async () => {
  const value = { '#': '0.a_f64', VD: '-INF' };
  const document = await open(pirOp('1.full', [], [[1, pirType([2])]], { value }));
  expect(elementsOf(document, '%1')).toEqual([-Infinity, -Infinity]);
});

test('regions are subgraphs that may read outer values', async () => {
  const body = pirRegion([pirOp('1.add', [-1, 1], [3]), pirOp('2.yield', [1, 3], [])], [-1]);
  const document = await open(
    X,
    pirOp('1.while', [1, 1], [2], {}, { regions: [body] }),
    fetched(2),
  );
  const { graphs, values } = document.model;
  expect(listing(document, 1)[0]).toBe('%3 = add(x: %arg1, y: x)');
  expect(graphs[1].name).toBe('body');
  expect(graphs[1].outputs.map((id) => values[id].name)).toEqual(['x', '%3']);
});

test('layers are scopes, and the first of several gets its number', async () => {
  const layer = (id: number, name: string) => [
    pirOp('1.relu', [id - 1], [id], { struct_name: `/Net/${name}/ReLU/` }),
    pirOp('1.tanh', [id], [id + 1], { struct_name: `/Net/${name}/` }),
  ];
  const layers = [...layer(2, 'Block'), ...layer(4, 'Block_1'), ...layer(6, 'Block_2')];
  const document = await open(X, ...layers, fetched(7));
  expect(document.model.operations[1]).toMatchObject({
    scope: ['Net', 'Block_0', 'ReLU'],
    attributes: [],
  });
  expect(outlineOf(firstPicture(document))).toBe(
    'Block_0 [relu, tanh], Block_1 [relu, tanh], Block_2 [relu, tanh]',
  );
});

test('a traceback is no attribute', async () => {
  const op_callstack = typed('array', [typed('str', 'net.py'), typed('str', 'layer.py')]);
  const { model } = await open(X, pirOp('1.relu', [1], [2], { op_callstack }));
  expect(model.operations[1].attributes).toEqual([]);
  expect(model.operations[1].readDefinedAt()).toBe('net.py\nlayer.py');
});

test('a missing value or type costs a warning at most', async () => {
  const odd = { ...pirOp('1.relu', [5], [], { axis: { '#': '0.a_i32' } }), O: [{ '%': 2 }] };
  const document = await open(odd);
  expect(document.model.values.map(({ type }) => type)).toEqual([undefined, undefined]);
  expect(warningsOf(document)).toEqual([
    '“%5” is read, but nothing defines it.',
    'The attribute “axis” of relu cannot be read: it has no value.',
  ]);
});

test('it may be indented, reordered and in UTF-16', async () => {
  const { base_code, program } = JSON.parse(pirText(...RELU));
  const text = `\ufeff${JSON.stringify({ program, base_code }, null, '\t')}`;
  const document = await openText(Buffer.from(text, 'utf16le'));
  expect(listing(document)).toEqual(listing(await open(...RELU)));
});

test('comments and last commas change nothing', async () => {
  const ops = [...RELU, pirOp('1.print', [2], [], { message: '// a,]' })];
  const { model } = await openText(`// Edited\n${pirText(...ops).replace(/}$/, ',}')}`);
  expect(plainModel(model)).toEqual(plainModel((await open(...ops)).model));
});

test('a syntax error is given by line and column', async () => {
  const text = '{"base_code": {"magic": "pir"},\n "program": {"regions" []}}';
  await expect(openText(text)).rejects.toThrow(/line 2, column 24/);
});
