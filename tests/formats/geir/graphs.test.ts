import { describe, expect, test } from 'vitest';
import { formatType } from '../../../electron/model/value-type';
import { drawPicture } from '../../support/documents';
import { airBytes, attrs, constant, data, desc, modelOf, netOutput, op } from '../../support/geir';
import { elementsOf, factsOf, listing, warningsOf } from '../../support/inspect';
import { boxTitled, edgesOf, firstPicture, outlineOf } from '../../support/pictures';
import { openGeIr } from './open';

const open = (...ops: object[]) => openGeIr(modelOf(...ops));
const namesOf = ({ model }, ids: number[]) => ids.map((id) => model.values[id].name);

describe('edges', () => {
  test('may come from later operators, and from names with colons', async () => {
    const document = await open(op('y = Relu', ['a:b:1']), op('a:b = Split'));
    expect(listing(document)).toEqual(['y:0 = Relu(x: a:b:1)', 'a:b:0, a:b:1 = Split()']);
  });

  test('from nowhere cost a warning each, not the model', async () => {
    const document = await open(op('y = Add', ['lost:0', 'lost:0', 'gone:-1']));
    expect(warningsOf(document)).toEqual([
      '“lost:0” is read, but nothing in its graph gives it.',
      '“y” waits for “gone”, which is not in its graph.',
    ]);
  });

  test.each(['_input_name', '_input_name_idx'])('are named by the lists of %s', async (list) => {
    const names = { [`${list}_key`]: ['left', 'right', '__input2'], [`${list}_value`]: [1, 0, 2] };
    const document = await open(data('x'), op('y = Custom', ['x:0', '', 'x:0'], names));
    expect(listing(document)[1]).toBe('y:0 = Custom(right: x, left: -, 2: x)');
  });

  test('may form a cycle', async () => {
    const document = await open(
      data('x'),
      op('merge = Merge', ['x:0', 'next:0']),
      op('next = NextIteration', ['merge:0']),
    );
    expect(edgesOf(firstPicture(document))).toEqual([
      'x → Merge',
      'NextIteration → Merge',
      'Merge → NextIteration',
    ]);
  });
});

describe('inputs and outputs', () => {
  const plain = [data('x'), op('y = Relu', ['x:0']), netOutput('y:0')];

  test('stand in the picture for Data and NetOutput', async () => {
    const document = await open(...plain);
    const picture = firstPicture(document);
    expect(edgesOf(picture)).toEqual(['x → Relu', 'Relu → y:0']);
    expect(picture.hidden.terminals).toBe(2);

    const [element, view] = [
      { kind: 'operation', id: 0 } as const,
      document.api.diagram.firstView(),
    ];
    const pill = boxTitled(picture, 'x');
    expect(document.api.diagram.reveal(element, view)).toEqual({
      view: null,
      proxies: [pill.element],
    });
    const { boxes } = document.api.diagram.highlight(
      { kind: 'elements', elements: [element] },
      view,
    );
    expect([...boxes]).toEqual([pill.index]);
  });

  test('leave a box to a NetOutput that waits for something', async () => {
    const document = await open(...plain.slice(0, 2), op('n = NoOp'), netOutput('y:0', 'n:-1'));
    expect(edgesOf(firstPicture(document))).toContain('NoOp → NetOutput');
    expect(document.model.outputs.map(({ name }) => name)).toEqual(['y:0']);
  });

  test('come from the graph’s own list only without a NetOutput', async () => {
    const outputsOf = async (op: object[]) => {
      const { model } = await openGeIr({ graph: [{ name: 'main', output: ['x:0', 'x:0'], op }] });
      return model.outputs.map(({ name }) => name);
    };
    expect(await outputsOf(plain)).toEqual(['y:0']);
    expect(await outputsOf(plain.slice(0, 2))).toEqual(['x:0']);
  });
});

describe('subgraphs', () => {
  const branch = (name: string, ...op: object[]) => ({ name, op });
  const calling = (head: string, ...subgraphName: string[]) => op(head, [], {}, { subgraphName });

  test('belong to the operator that names them, in its order, with inputs in that of its own', async () => {
    const inputs = [
      data('b', [2], { _parent_node_index: 2 }),
      data('a', [2], { _parent_node_index: 1 }),
    ];
    const document = await openGeIr({
      graph: [
        branch('main', calling('c = If', 'yes', 'no')),
        branch('no'),
        branch('yes', ...inputs),
      ],
    });
    const [yes, no] = document.model.operations[0].subgraphs.map((id) => document.model.graphs[id]);
    expect([yes.name, yes.note, no.name, no.note]).toEqual([
      'yes',
      'then branch',
      'no',
      'else branch',
    ]);
    expect(namesOf(document, yes.inputs)).toEqual(['a', 'b']);
  });

  test('that nothing runs, or that run themselves, are each read once', async () => {
    const document = await openGeIr({
      graph: [
        branch('main', data('x')),
        branch('inner', data('i')),
        branch('outer', calling('call = PartitionedCall', 'inner')),
        branch('again', calling('self = PartitionedCall', 'again')),
      ],
    });
    const owned = document.model.graphs.map(({ name, owner }) => [name, owner >= 0]);
    expect(owned).toEqual([
      ['main', false],
      ['outer', false],
      ['inner', true],
      ['again', false],
    ]);
    expect(warningsOf(document)).toEqual(['“self” also runs “again”, which is shown elsewhere.']);
  });

  test('that the file lacks cost one warning', async () => {
    const document = await open(calling('loop = While', 'cond', 'body'));
    expect(warningsOf(document)).toEqual([expect.stringContaining('lacks 2 subgraphs')]);
  });
});

describe('types', () => {
  test.each([
    [desc([]), 'float32 scalar NCHW on NPU'],
    [desc([-2], { layout: 'ND' }), 'float32 [*] ND on NPU'],
    [desc([0, -1], { dtype: 'DT_BF16', layout: 'FORMAT_RESERVED' }), 'bfloat16 0×? on NPU'],
    [desc([2], { dtype: 'DT_OF_THE_FUTURE', deviceType: '' }), '? 2 NCHW'],
    [desc([], { dtype: 'DT_RESOURCE' }), 'resource'],
    [desc([], { dtype: 'DT_UNDEFINED' }), 'unknown'],
  ])('%# is %s', async (descriptor, text) => {
    const { model } = await open(op('y = Custom', [], {}, { outputDesc: [descriptor] }));
    expect(formatType(model.values[0].type)).toBe(text);
  });

  test('come with the framework’s view of a tiled tensor', async () => {
    const attr = attrs({
      origin_shape: [1, 3, 8, 8],
      origin_format: 'NCHW',
      origin_data_type: 'DT_FLOAT',
    });
    const outputDesc = [desc([1, 1, 8, 8, 16], { dtype: 'DT_FLOAT16', layout: 'NC1HWC0', attr })];
    const document = await open(op('y = TransData', [], {}, { outputDesc }));
    const path = document.api.model.pathOf({ kind: 'value', id: 0 });
    expect(factsOf(document, path)['Before compilation']).toEqual({
      Element: 'float32',
      Shape: '1×3×8×8',
      Layout: 'NCHW',
    });
  });

  test.each([
    [
      ['NPU', 'NPU'],
      ['f32 2 NCHW', 'f32 2 NCHW'],
    ],
    [
      ['CPU', 'NPU'],
      ['f32 2 NCHW @CPU', 'f32 2 NCHW @NPU'],
    ],
  ])('name their devices on edges only if those differ: %s', async ([first, second], labels) => {
    const on = (deviceType: string) => ({ outputDesc: [desc([2], { deviceType })] });
    const document = await open(
      op('x = Data', [], {}, on(first)),
      op('y = Relu', ['x:0'], {}, on(second)),
      netOutput('y:0'),
    );
    const { edges, strings } = firstPicture(document);
    expect(Array.from(edges.label, (label) => strings[label])).toEqual(labels);
  });
});

describe('attributes', () => {
  const factsWith = async (attr: object) =>
    factsOf(await open(op('a/y = Cast', [], attr)), 'main / a/y');

  test('of every kind read as what they are', async () => {
    const facts = await factsWith({
      big: [-1n, 2n ** 53n + 1n, -(2n ** 63n)],
      binary: { s: Buffer.from([0xff, 0]) },
      dst_type: 9,
      T: { dt: 1 },
      flag: false,
      nested: { func: { attr: attrs({ scale: 0.1 }) } },
      ranges: { listListInt: { listListI: [{ listI: [1, -1] }] } },
    });
    expect(facts.Attributes).toEqual({
      big: '[-1, 9007199254740993, -9223372036854775808]',
      binary: '2 bytes: ff 00',
      dst_type: 'int64 (9)',
      T: 'float16 (1)',
      flag: 'false',
      'nested.scale': '0.1',
      ranges: '[[1, -1]]',
    });
  });

  test('that are the compiler’s own are listed apart', async () => {
    const facts = await factsWith({
      _engine_type: 'AIcoreEngine',
      'a/y_kernelname': 'te_cast',
      tvm_blockdim: 2,
      truncate: true,
    });
    expect(facts.Attributes).toEqual({ truncate: 'true' });
    expect(facts.Compilation).toEqual({ Engine: 'AIcoreEngine', Kernel: 'te_cast', Stream: '0' });
    expect(facts['Compiler’s attributes'].tvm_blockdim).toBe('2');
  });

  test('that are damaged spoil only themselves', async () => {
    const bytes = airBytes(modelOf(op('y = Relu', [], { broken: 'MARK', fine: 1 })));
    bytes[bytes.indexOf('MARK') - 1] = 0x7f;
    const document = await openGeIr(bytes);
    expect(warningsOf(document)).toEqual([
      expect.stringContaining('“broken” of “y” cannot be read'),
    ]);
    expect(document.model.operations[0].attributes[1]).toMatchObject({ name: 'fine', value: 1 });
  });
});

describe('weights', () => {
  test('may end in padding, or be empty, but not be short', async () => {
    const document = await open(
      constant('padded', desc([2]), [1, 2, 0, 0]),
      constant('empty', desc([0, 3])),
      constant('short', desc([3]), [1]),
    );
    expect(['padded', 'empty'].map((name) => elementsOf(document, name))).toEqual([[1, 2], []]);
    expect(warningsOf(document)).toEqual([expect.stringMatching(/“short”.*4 bytes.*need 12/)]);
  });
});

describe('scopes', () => {
  test.each([
    ['net/conv/Conv2D', {}, ['net', 'conv']],
    ['trans_Cast_0', {}, undefined],
    ['Default/layer1-SequentialCell/0-Block/Add-op3', {}, ['Default', 'layer1', 'Block.0']],
    ['a/b/Absa/b/mul', { _datadump_original_op_names: ['a/b/mul', 'a/b/Abs'] }, ['a', 'b']],
  ])('of %s', async (name, attr, scope) => {
    expect((await open(op(`${name} = Abs`, [], attr))).model.operations[0].scope).toEqual(scope);
  });

  test('take in what the compiler inserts, whatever that waits for', async () => {
    const layer = (name: string, from: string) => [
      op(`${name}/a = Relu`, [from]),
      op(`cast_${name} = Cast`, [`${name}/a:0`, 'clean:-1']),
      op(`send_${name} = Send`, [`${name}/a:-1`], {}, { outputDesc: [] }),
      op(`${name}/b = Neg`, [`cast_${name}:0`]),
      op(`${name} = Abs`, [`${name}/b:0`]),
    ];
    const clean = op('clean = MemSet', [], {}, { outputDesc: [] });
    const document = await open(
      data('x'),
      clean,
      ...layer('down', 'x:0'),
      ...layer('up', 'down:0'),
    );
    const closed = drawPicture(document, {
      ...document.api.diagram.firstView(),
      isAllOpen: false,
      folds: {},
    });
    expect(outlineOf(closed)).toBe('MemSet, down, up');
  });
});

test('an operation that is left to its framework is not hidden if it draws random numbers', async () => {
  const document = await open(
    data('x'),
    constant('shape', desc([1]), [2]),
    op('noise = FrameworkOp', ['shape:0'], { original_type: 'RandomUniform' }),
    op('y = Add', ['x:0', 'noise:0']),
  );
  const picture = drawPicture(document, {
    ...document.api.diagram.firstView(),
    showsShapeArithmetic: false,
  });
  expect(outlineOf(picture)).toBe('FrameworkOp, Add');
});
