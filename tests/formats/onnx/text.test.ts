import { describe, expect, test } from 'vitest';
import { readModel } from '../../../electron/document/open/read';
import { onnxFormat } from '../../../electron/formats/onnx/format';
import { decodeSyntax } from '../../../electron/formats/onnx/syntax/model';
import { bufferSource } from '../../../electron/io/byte-source';
import { plainModel, elementsOf, tensorNamed, warningsOf } from '../../support/inspect';
import { encodeOnnx, onnxModel } from '../../support/onnx';
import { onnxType } from '../../support/onnx-encoding';
import { scratchFile } from '../../support/scratch';
import { PRINTERS, SAVINGS } from '../../support/text-encodings';

const sourceOf = (text) => bufferSource(Buffer.from(text));
const open = (content) => readModel(scratchFile('meaningless', content));

const floats = (...sizes) => ({
  tensorType: {
    elemType: 1,
    shape: { dim: sizes.map((size) => ({ [size > 0 ? 'dimValue' : 'dimParam']: size })) },
  },
});
const WEIGHT = Array.from({ length: 3000 }, (_, i) => i / 8);
const branch = (name: string, node: object) => ({
  name: `${name}_branch`,
  type: 'GRAPH',
  g: { name, node: [{ input: ['m'], output: ['r'], ...node }], output: [{ name: 'r' }] },
});

const BINARY = encodeOnnx('ModelProto', {
  irVersion: 10,
  opsetImport: [{ domain: '', version: 21 }],
  metadataProps: [{ key: 'note', value: 'größe "1"' }],
  graph: {
    name: 'main',
    input: [{ name: 'x:0', type: floats('N', 3000) }, { name: 'c' }],
    output: [{ name: 'y', type: floats() }],
    initializer: [
      { name: 'w', dataType: 1, dims: [3000], floatData: WEIGHT },
      { name: 'n', dataType: 7, dims: [2], int64Data: ['-9223372036854775808', 1] },
    ],
    node: [
      { name: 'a/b', opType: 'Clip', input: ['x:0', '', 'w'], output: ['m'] },
      {
        opType: 'If',
        input: ['c'],
        output: ['y'],
        attribute: [
          branch('then', { opType: 'Relu' }),
          branch('else', {
            opType: 'F',
            domain: 'my.own',
            attribute: [{ name: 'k', type: 'FLOAT', f: 2 }],
          }),
        ],
      },
    ],
  },
  functions: [
    {
      name: 'F',
      domain: 'my.own',
      attribute: ['k'],
      input: ['p'],
      output: ['q'],
      node: [
        {
          opType: 'Elu',
          input: ['p'],
          output: ['q'],
          attribute: [{ name: 'alpha', type: 'FLOAT', refAttrName: 'k' }],
        },
      ],
    },
  ],
});

const SYNTAX = `<ir_version: 10, opset_import: ["" : 21], metadata_props: ["note": "größe \\"1\\""]>
main (float[N, 3000] "x:0", c) => (float y)
  <float[3000] w = {${WEIGHT}}, int64[2] n = {-9223372036854775808, 1}> {
  ["a/b"] m = Clip ("x:0", , w)
  y = If (c) <then_branch = then () => (r) { r = Relu (m) },
              else_branch: graph = else () => (r) { r = my.own.F <k: float = 2> (m) }>
}
<domain: "my.own">
F <k> (p) => (q) { q = Elu <alpha: float = @k> (p) }
`;

const FORMS = {
  'protobuf text': PRINTERS.text(onnxType('ModelProto'), BINARY),
  JSON: PRINTERS.json(onnxType('ModelProto'), BINARY),
  'ONNX’s syntax': SYNTAX,
};

describe.each(Object.entries(FORMS))('a model in %s', (_, text) => {
  test.each([['nothing', Buffer.from], ...Object.entries(SAVINGS)])(
    'is the same as in binary, with %s',
    async (_, save) => {
      const document = await open(save(text));
      expect(elementsOf(document, 'w')).toEqual(WEIGHT);
      expect(plainModel(document.model)).toEqual(plainModel(onnxModel(BINARY)));
    },
  );

  test('that is cut off says so', async () => {
    await expect(open(text.slice(0, text.length / 2))).rejects.toThrow('it ends early, at line');
  });
});

describe('protobuf text and JSON', () => {
  test.each([
    ['node { op_type: "Relu" input: "x" output: "y" } input { name: "x" }', 'ONNX · lone graph'],
    ['{"dims": ["1"], "dataType": 1, "floatData": [2]}', 'ONNX · lone tensor'],
    ['{"graph": {"initializer": [{"dataType": 1, "floatData": [2]}]}}', 'ONNX'],
  ])('%s is known by its fields', async (text, label) => {
    expect((await open(text)).model.formatLabel).toBe(label);
  });

  test.each([
    'ir_version: 6 producer_name: "GE" graph { node { op_type: "ge:Data" } }',
    'node { name: "x" op: "Placeholder" }',
    'name: "net" layer { type: "ReLU" }',
    '{"name": "package", "data_type": "text"}',
    'run(() => (1))',
  ])('%s is not ONNX', (text) => {
    expect(onnxFormat.matches({ name: 'model.onnx', file: sourceOf(text) })).toBe(false);
  });

  test('that leaves out tensor_type warns with the line and column', async () => {
    const text = 'ir_version: 3\ngraph {\n  input { name: "x" type { elem_type: 1 } }\n}';
    expect(warningsOf(await open(text))).toEqual([
      'The unknown field “elem_type” of TypeProto was skipped at line 3, column 28.',
    ]);
  });

  test('keep every digit of an int64', async () => {
    const values = [-1n, 2n ** 53n + 1n, 2n ** 63n - 1n, -(2n ** 63n)];
    const document = await open(`name: "w" data_type: 7 dims: 4 int64_data: [${values}]`);
    expect(elementsOf(document, 'w')).toEqual(values);
  });

  test('may name element types, and have fields of later versions', async () => {
    const document = await open(`ir_version: 3
      graph { initializer { name: "w" data_type: INT64 int64_data: 4 colour: 1 } }`);
    expect(tensorNamed(document, 'w').elementType).toBe('int64');
    expect(warningsOf(document)).toEqual([
      'The unknown field “colour” of TensorProto was skipped at line 2, column 70.',
    ]);
  });
});

describe('ONNX’s syntax', () => {
  const ModelProto = onnxType('ModelProto');
  const options = { longs: Number, enums: String, bytes: Array };
  const parse = (text: string) =>
    ModelProto.toObject(ModelProto.fromObject(decodeSyntax(sourceOf(text)).message), options);
  const nodeOf = (text: string) => parse(`g () => () { ${text} }`).graph.node[0];

  test.each([
    ['int8[] v', { tensorType: { elemType: 3 } }],
    [
      'bool[?, "a + b", -1] v',
      {
        tensorType: { elemType: 9, shape: { dim: [{}, { dimParam: 'a + b' }, { dimValue: -1 }] } },
      },
    ],
    [
      'seq(optional(float[])) v',
      {
        sequenceType: { elemType: { optionalType: { elemType: { tensorType: { elemType: 1 } } } } },
      },
    ],
    [
      'map(string, double[]) v',
      { mapType: { keyType: 8, valueType: { tensorType: { elemType: 11 } } } },
    ],
    [
      'sparse_tensor(float[2]) v',
      { sparseTensorType: { elemType: 1, shape: { dim: [{ dimValue: 2 }] } } },
    ],
    ['opaque(a.b, c) v', { opaqueType: { domain: 'a.b', name: 'c' } }],
    ['map', undefined],
  ])('reads the type of %s', (text, type) => {
    expect(parse(`g (${text}) => () {}`).graph.input[0].type).toEqual(type);
  });

  test.each([
    ['= Print ()', { opType: 'Print' }],
    [
      ', b = a.b.Op:v2 (, x, "",)',
      { output: ['', 'b'], domain: 'a.b', opType: 'Op', overload: 'v2', input: ['', 'x', ''] },
    ],
    [
      '/a/Conv_output_0 = Conv (input.1, onnx::Conv_2, 3)',
      { output: ['/a/Conv_output_0'], opType: 'Conv', input: ['input.1', 'onnx::Conv_2', '3'] },
    ],
  ])('reads the node %s', (text, node) => {
    expect(nodeOf(text)).toEqual(node);
  });

  test.each([
    ['= -3', { type: 'INT', i: -3 }],
    ['= -inf', { type: 'FLOAT', f: -Infinity }],
    ['= [1e0, 2]', { type: 'FLOATS', floats: [1, 2] }],
    [': ints = []', { type: 'INTS' }],
    [
      '= ["\\n\\\\", "#\r\n"]',
      {
        type: 'STRINGS',
        strings: [
          [110, 92],
          [35, 10],
        ],
      },
    ],
    ['= @"a b"', { refAttrName: 'a b' }],
    [': ints = @b', { type: 'INTS', refAttrName: 'b' }],
    ['= float[]', { type: 'TYPE_PROTO', tp: { tensorType: { elemType: 1 } } }],
    [
      '= float16 one = {15360}',
      { type: 'TENSOR', t: { dataType: 10, name: 'one', int32Data: [15360] } },
    ],
    [
      '= [string[1] {"a"}, uint32 {7}]',
      {
        type: 'TENSORS',
        tensors: [
          { dataType: 8, dims: [1], stringData: [[97]] },
          { dataType: 12, uint64Data: [7] },
        ],
      },
    ],
    [': tensor = int4[2] t...', { type: 'TENSOR', t: { dataType: 22, dims: [2], name: 't' } }],
    [
      '= float["location": "w.bin"]',
      {
        type: 'TENSOR',
        t: {
          dataType: 1,
          dataLocation: 'EXTERNAL',
          externalData: [{ key: 'location', value: 'w.bin' }],
        },
      },
    ],
    ['= ["a b" () => () {}]', { type: 'GRAPHS', graphs: [{ name: 'a b' }] }],
    [': sparse_tensor =', { type: 'SPARSE_TENSOR' }],
  ])('reads the attribute a%j', (text, fields) => {
    expect(nodeOf(`y = Op <a${text}> ()`).attribute).toEqual([{ name: 'a', ...fields }]);
  });

  test('reads a function on its own, with defaults and types', () => {
    const [definition] = parse(
      '<overload: "v2"> F <a, b: int = 1> (float[] x) => (y) <bool[] z> {}',
    ).functions;
    expect(definition).toMatchObject({
      overload: 'v2',
      attribute: ['a'],
      attributeProto: [{ name: 'b', i: 1 }],
      input: ['x'],
      valueInfo: [{ name: 'x' }, { name: 'z' }],
    });
  });

  test('keeps a weight whose data was not printed, and an input’s default', async () => {
    const document = await open('g (float k = {2}) => () <bool[2] a = ..., float16[2] b = > {}');
    expect(elementsOf(document, 'k')).toEqual([2]);
    const errors = ['a', 'b'].map((name) => tensorNamed(document, name).error);
    expect(errors).toEqual(Array(2).fill('the file holds no data for it'));
  });

  test('warns of an unknown key in the header', async () => {
    const document = await open('<ir_version: 10,\nmood: ["a": 1]> g () => () {}');
    expect(warningsOf(document)).toEqual([
      'The unknown field “mood” of ModelProto was skipped at line 2, column 1.',
    ]);
  });

  test.each([
    [
      'g (flaot[2] x) => () {}',
      'column 4: expected a type such as float or int64, but found “flaot”',
    ],
    ['g (x) -> () {}', 'column 7: expected “=>”, but found “-”'],
    ['g () => () { y = Relu x) }', 'column 23: expected “(”, but found “x”'],
    ['g () => () { y = F <a = [1, 2.5]> () }', 'column 29: expected an integer, but found “2.5”'],
    [
      'g () => () <float[N] w = {1}> {}',
      'column 13: expected a tensor type whose sizes are all numbers',
    ],
  ])('says what is wrong with %s', (text, message) => {
    expect(() => parse(text)).toThrow(`it has a syntax error at line 1, ${message}`);
  });

  test('refuses endless nesting', () => {
    expect(() => parse('g () => () { = If <a = '.repeat(5000))).toThrow(
      'levels of nested messages',
    );
    expect(() => parse(`g (${'seq('.repeat(50_000)}`)).toThrow('levels of nested messages');
  });
});
