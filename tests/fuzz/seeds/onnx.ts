import { SYMBOLIC } from '../../formats/onnx/shapes/runtime-cases';
import { onnxBytes, onnxWithExternalWeight } from '../../support/onnx';
import { onnxType } from '../../support/onnx-encoding';
import { sketchBytes } from '../../support/shapes';
import { SAVINGS } from '../../support/text-encodings';
import { float32 } from '../../support/weight-files';
import { inEachEncoding, type Seed } from './seed';

const GRAPH = `input x: float32[n, 2, 4, 4], c: bool[], list: sequence<int64[2]>
  weight w: float32[2, 2, 1, 1] = [1, 2, 3, 4], q: int8[2, 2] = [1, 2, 3, 4], s: float32[2] = [1, 2]
  /block/conv: a = Conv(x, w, _, pads=[0, 0, 0, 0], auto_pad="NOTSET") with namespace="net/block"
  d = DequantizeLinear(q, s, axis=0)
  k = Constant(value=int64[2] = [0, -1])
  /block/flat: b = Reshape(a, k)
  y = If(c, then_branch={ t = local.Scale(b, by=0.5); output t }, else_branch={ output b })
  output y: float32[n, 32], d
  function local.Scale(p, by=2.0) { r = Elu(p, alpha=@by); output r }`;

const MODEL = onnxBytes(GRAPH, ({ graph }) => {
  const values = { name: 'sparse', dataType: 1, dims: [1], floatData: [5] };
  const indices = { dataType: 7, dims: [1, 2], int64Data: [1, 0] };
  graph.sparseInitializer = [{ values, indices, dims: [2, 2] }];
  graph.initializer.push({ name: 'words', dataType: 8, dims: [1], stringData: [Buffer.from('a')] });
});

/** Weights of this size are left in the file. */
const HEAVY = onnxBytes('y = Add(raw, listed); output y', ({ graph }) => {
  graph.initializer = [
    { name: 'raw', dataType: 1, dims: [1100], rawData: Buffer.alloc(4400, 'weight') },
    { name: 'listed', dataType: 7, dims: [450], int64Data: Array(450).fill(-1) },
  ];
});

const SYNTAX = `<ir_version: 10, opset_import: ["" : 21], metadata_props: ["note": "a \\"1\\""]>
main (float[N, 3] "x:0", bool c, seq(map(int64, float[2])) s) => (float y)
  <float[3] w = {1, 2.5, -3e2}, int64[2] n = {-9223372036854775808, 1}> {
  ["a/b"] m = Clip ("x:0", , w)
  k = Constant <value = string[1] {"a"}> ()
  y = If (c) <then_branch = then () => (r) { r = Transpose <perm = [1, 0]> (m) },
              else_branch: graph = else () => (r) { r = my.F <k: float = 2> (m) }>
}
<domain: "my">
F <k> (p) => (q) { q = Elu <alpha: float = @k> (p) }`;

export const WITH_SIDE_FILE = {
  'model.onnx': onnxWithExternalWeight({ location: 'w.bin', offset: '4', length: '8' }),
  'w.bin': float32(9, 1, 2),
};

export const ONNX_SEEDS: Seed[] = [
  ...inEachEncoding('ONNX', onnxType('ModelProto'), MODEL),
  ...inEachEncoding('ONNX weights', onnxType('ModelProto'), HEAVY),
  { name: 'ONNX side file', files: WITH_SIDE_FILE },
  { name: 'ONNX syntax', files: { model: SYNTAX } },
  {
    name: 'ONNX syntax in UTF-16',
    files: { model: SYNTAX },
    pack: ({ model }) => ({ model: SAVINGS['UTF-16 LE'](model.toString()) }),
  },
  ...Object.entries(SYMBOLIC).map(([family, sketches]) => {
    const models = sketches.map((sketch) => ({ model: sketchBytes(sketch) }));
    return { name: `ONNX operators: ${family}`, files: models[0], variants: models };
  }),
];
