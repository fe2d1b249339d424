import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { geIrFormat } from '../../../electron/formats/geir/format';
import { bufferSource } from '../../../electron/io/byte-source';
import { InputError } from '../../../electron/io/input-error';
import { formatAttribute } from '../../../electron/model/attribute';
import { formatType } from '../../../electron/model/value-type';
import { drawPicture } from '../../support/documents';
import { airBytes, attrs, constant, data, desc, modelOf, netOutput, op } from '../../support/geir';
import { omBytes, onnxDumpText, protoText } from '../../support/geir';
import { elementsOf, factsOf, listing, tensorNamed, warningsOf } from '../../support/inspect';
import { onnxBytes } from '../../support/onnx';
import { bytesField, bytesOf, intField } from '../../support/protobuf';
import { openGeIr } from './open';

/** Large enough to be left in the file. */
const FILTER = Array.from({ length: 2048 }, (_, i) => i / 4 - 100);
const floats = (...values: number[]) => bytesOf(new Float32Array(values));

const network = (filter = constant('w', desc([32, 64, 1, 1]), FILTER)) =>
  modelOf(
    data('x', [-1, 64, 8, 8]),
    filter,
    constant('b', desc([2]), [1, 2]),
    op('conv = Conv2D', ['x:0', 'w:0', 'b:0', '', 'clean:-1'], { strides: [1, 2], offset_x: 0 }),
    op('relu = LeakyRelu', ['conv:0'], { negative_slope: 0.1, mode: 'fast' }),
    op('clean = AtomicAddrClean', [], {}, { outputDesc: [] }),
    netOutput('relu:0'),
  );

function compiled(width: 4 | 8) {
  const filter = constant('w', desc([32, 64, 1, 1], { dataOffset: 4, weightSize: 8224 }));
  const weights = Buffer.concat([floats(7), floats(...FILTER), Buffer.alloc(32)]);
  return omBytes(
    [
      [1, weights],
      [0, airBytes(network(filter))],
    ],
    width,
  );
}

describe.each([
  ['binary', () => airBytes(network())],
  ['a container with a 32-bit table', () => compiled(4)],
  ['a container with a 64-bit table', () => compiled(8)],
  ['a ge_proto dump', () => protoText(network())],
  ['a ge_onnx dump', () => onnxDumpText(network())],
])('%s', (_, content) => {
  test('gives the same model as every other form', async () => {
    const document = await openGeIr(content());
    const { model } = document;
    expect(model.format).toBe('geir');
    expect(listing(document)).toEqual([
      'Data(x: x)',
      'w = Const()',
      'b = Const()',
      'conv:0 = Conv2D(x: x, filter: w, bias: b, offset_w: -)',
      'relu:0 = LeakyRelu(x: conv:0)',
      'AtomicAddrClean()',
      'NetOutput(0: relu:0)',
    ]);
    expect(model.operations[3].controlInputs).toEqual([5]);
    const attributes = model.operations.flatMap((operation) => operation.attributes);
    expect(attributes.map((each) => `${each.name} ${formatAttribute(each, 9)}`)).toEqual([
      'offset_x 0',
      'strides [1, 2]',
      'mode fast',
      'negative_slope 0.1',
    ]);
    expect(
      [...model.inputs, ...model.outputs].map(({ name, type }) => [name, formatType(type)]),
    ).toEqual([
      ['x', 'float32 ?×64×8×8 NCHW on NPU'],
      ['relu:0', 'float32 2 NCHW on NPU'],
    ]);
    expect(elementsOf(document, 'w')).toEqual(FILTER);
    expect(elementsOf(document, 'b')).toEqual([1, 2]);
    expect(warningsOf(document)).toEqual([]);
  });
});

describe('a container', () => {
  const graph = airBytes(modelOf(data('x'), netOutput('x:0')));
  const withWeight = (more: object, weights: Buffer) =>
    omBytes([
      [0, airBytes(modelOf(constant('w', desc([2], more))))],
      [1, weights],
    ]);

  test.each([4, 8] as const)(
    'lists a partition of an unknown type as not read (width %i)',
    async (width) => {
      const partitions = [
        [99, Buffer.alloc(5)],
        [2, Buffer.alloc(0)],
        [0, graph],
      ];
      const document = await openGeIr(omBytes(partitions, width));
      expect(listing(document)).toHaveLength(2);
      expect(factsOf(document).Partitions['type 99']).toMatch(/^5 .*, not read$/);
      expect(warningsOf(document)).toEqual([]);
    },
  );

  test('of one partition is not misread at the other width', async () => {
    expect(listing(await openGeIr(omBytes([[0, graph]], 8)))).toHaveLength(2);
  });

  test('finds a weight by merged_offset before data_offset', async () => {
    const more = { dataOffset: 4, attr: attrs({ merged_offset: 8 }) };
    expect(elementsOf(await openGeIr(withWeight(more, floats(1, 2, 3, 4))), 'w')).toEqual([3, 4]);
  });

  test('counts the offsets in an embedded graph from where its weights start', async () => {
    const g = { name: 'inner', op: [constant('w', desc([1], { dataOffset: 4, weightSize: 4 }))] };
    const model = modelOf(op('part = GraphOp', [], { subgraph: { g }, graphop_weight_offset: 8 }));
    const document = await openGeIr(
      omBytes([
        [0, airBytes(model)],
        [1, floats(1, 2, 3, 4)],
      ]),
    );
    expect(elementsOf(document, 'w')).toEqual([4]);
  });

  /** Each model is its graphs and the two numbers in its partition of weights. */
  function several(width: 4 | 8, ...models: [graph: object[], weights: number[]][]) {
    const [first, ...others] = models.map(([graph, weights]) =>
      omBytes(
        [
          [0, airBytes({ graph })],
          [1, floats(...weights)],
        ],
        width,
      ),
    );
    first.writeUInt32LE(0x20000000, 8);
    first.writeUInt32LE(models.length, 156);
    return Buffer.concat([first, ...others.map((bytes) => bytes.subarray(256))]);
  }
  const weighted = (name: string) => ({
    name,
    op: [constant(`${name}.w`, desc([2], { weightSize: 8 }))],
  });

  test.each([4, 8] as const)(
    'shows all its models, each with its own weights (width %i)',
    async (width) => {
      const root = {
        name: 'root',
        op: [op('call = PartitionedCall', [], {}, { subgraphName: ['part'] })],
      };
      const document = await openGeIr(
        several(
          width,
          [
            [root, weighted('part')],
            [0, 0],
          ],
          [[weighted('part')], [1, 2]],
          [[weighted('other')], [3, 4]],
        ),
      );
      expect(document.model.graphs).toMatchObject([
        { name: 'root' },
        { name: 'part', owner: 0 },
        { name: 'other', note: 'model 3' },
      ]);
      expect(['part.w', 'other.w'].map((name) => elementsOf(document, name))).toEqual([
        [1, 2],
        [3, 4],
      ]);
      expect(warningsOf(document)).toEqual([]);
    },
  );

  test('that is cut off before one of its models says so', async () => {
    const bytes = several(4, [[weighted('a')], [1, 2]], [[weighted('b')], [3, 4]]);
    expect(warningsOf(await openGeIr(bytes.subarray(0, -12)))).toEqual([
      "Only 1 of the file's 2 models can be read: the file ends early.",
    ]);
  });

  test('that is cut off in its weights opens, and says so', async () => {
    const document = await openGeIr(
      withWeight({ dataOffset: 8 }, floats(1, 2, 3, 4)).subarray(0, -4),
    );
    expect(warningsOf(document)).toEqual([
      expect.stringMatching(
        /1 weight cannot be read: the partition of weights is missing or too short/,
      ),
      expect.stringMatching(/ends early/),
    ]);
  });

  test.each([
    ['encrypted', omBytes([[0, graph]]).fill(1, 80, 81), /encrypted/],
    ['for another chip', Buffer.concat([Buffer.from('PICO'), Buffer.alloc(300)]), /PICO/],
    ['cut off in its header', omBytes([[0, graph]]).subarray(0, 100), /ends early/],
    ['cut off in its graph', omBytes([[0, graph]]).subarray(0, -9), /ends early/],
    ['without a graph', omBytes([[1, floats(1)]]), /lists no graph/],
    ['of an absurd table', omBytes([[0, graph]]).fill(0xff, 256, 260), /table of partitions/],
  ])('that is %s is refused as such', async (_, bytes, reason) => {
    await expect(openGeIr(bytes)).rejects.toThrow(reason);
  });
});

describe('a dump', () => {
  const bare = modelOf(
    constant('kept', desc([3, 3])),
    op('dropped = Const', [], {}, { outputDesc: [desc([3])] }),
    op('y = MatMul', ['kept:0', 'dropped:0']),
  );

  test.each([protoText, onnxDumpText])(
    'without data keeps the types, and gives no warning (%#)',
    async (write) => {
      const document = await openGeIr(write(bare));
      expect(['kept', 'dropped'].map((name) => tensorNamed(document, name).shape)).toEqual([
        [3, 3],
        [3],
      ]);
      expect(() => elementsOf(document, 'kept')).toThrow('the file leaves its data out');
      expect(warningsOf(document)).toEqual([]);
      expect(factsOf(document).Model.Weights).toBe('the file leaves out the data of 2 constants');
    },
  );

  test('in ONNX style has each subgraph in a node of its own', async () => {
    const model = { graph: [...bare.graph, { name: 'body', op: [data('i'), netOutput('i:0')] }] };
    const { graphs, operations } = (await openGeIr(onnxDumpText(model))).model;
    expect([graphs[1].name, operations[graphs[1].owner].operator.name]).toEqual([
      'body',
      'subgraph',
    ]);
  });

  test('with a field from a newer toolkit opens with a warning', async () => {
    const document = await openGeIr(protoText(modelOf(op('y = Relu', [], {}, { novelty: 1 }))));
    expect(warningsOf(document)).toEqual([expect.stringContaining('novelty')]);
  });

  test('is in a series with the dumps of its kind', () => {
    const names = [
      'ge_proto_00008_after_infershape.txt',
      'ge_proto_00000120_graph_1_Build.txt',
      'ge_onnx_00008_graph_0_after_infershape.pbtxt',
      'ge_proto_notes.txt',
      'model_00001.air',
    ];
    expect(names.map((name) => geIrFormat.placeInSeries(name))).toEqual([
      { series: 'ge_proto', position: 8 },
      { series: 'ge_proto', position: 120 },
      { series: 'ge_onnx', position: 8 },
      undefined,
      undefined,
    ]);
  });
});

describe('other formats with a graph in field 7', () => {
  const node = bytesField(1, bytesField(1, 'x'), bytesField(2, 'y'), bytesField(4, 'Relu'));
  const output = bytesField(6, bytesField(1, 'y'), bytesField(2, intField(2, 1)));

  test.each([
    ['ONNX', onnxBytes('input x; y = Relu(x); output y')],
    ['ONNX without a version', bytesField(7, node)],
    [
      'MindIR',
      Buffer.concat([bytesField(1, '0.1.1'), bytesField(2, 'MindSpore'), bytesField(7, node)]),
    ],
    ['MindIR with only a node and an output', bytesField(7, node, output)],
    ['MindIR with only an output', bytesField(7, output)],
    ['ONNX text', Buffer.from('producer_name: "GEM" graph { node { op_type: "Relu" } }')],
  ])('are not claimed: %s', (_, bytes) => {
    expect(geIrFormat.matches({ name: 'model.air', file: bufferSource(bytes) })).toBe(false);
  });
});

test('a binary file that is cut off says so', async () => {
  await expect(openGeIr(airBytes(network()).subarray(0, 3000))).rejects.toThrow(/ends early/);
});

test('a file with any few bytes changed opens and draws, or is refused with a cause', async () => {
  const small = constant('w', desc([2]), [1, 2]);
  const whole = omBytes([[0, airBytes(network(small))]]);
  const changes = fc.array(fc.tuple(fc.integer({ min: 256, max: whole.length - 1 }), fc.nat(255)), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.asyncProperty(changes, async (pairs) => {
    const bytes = Buffer.from(whole);
    for (const [offset, byte] of pairs) bytes[offset] = byte;
    try {
      expect(drawPicture(await openGeIr(bytes)).width).toBeGreaterThan(0);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('an offline model’s numbered attributes get their names and texts back', async () => {
  const names = Array.from({ length: 129 }, (_, i) => `name${i}`);
  const tables = {
    attr_name_enum: names,
    attr_value_enum: ['SAME', 'VALID'],
    attrs_use_string_value: names.map((_, i) => i > 0),
  };
  const numbered = { '\0\x01': 1, '\0\x02': 1, '\0\x02\x02': [1, 0] };
  const content = { ...modelOf(op('y = Custom', [], numbered)), attr: attrs(tables) };
  const { model } = await openGeIr(omBytes([[0, airBytes(content)]]));
  expect(model.operations[0].attributes).toMatchObject([
    { name: 'name0', value: 1 },
    { name: 'name1', value: 'VALID' },
    { name: 'name128', value: ['VALID', 'SAME'] },
  ]);
});
