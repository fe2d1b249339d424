import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DIALECTS } from '../../../../electron/formats/onnx/mapping';
import { byOperator } from '../../../../electron/semantics/mapping';
import signatures from '../../../../resources/operators/onnx-signatures.json';
import { onnxModel } from '../../../support/onnx';
import { inferSketch, inferred, sketchBytes } from '../../../support/shapes';
import { SYMBOLIC } from './runtime-cases';

test('every standard operator has a rule', () => {
  const standard = Object.entries(signatures)
    .filter(([, versions]) => versions.some((version) => !version.runtime))
    .map(([key]) => key.split(':'));
  expect(standard.length).toBeGreaterThan(200);
  const lacking = standard.filter(
    ([domain, name]) =>
      !byOperator({ ...DIALECTS[domain].rows, ...DIALECTS[domain].rules }).has(name),
  );
  expect(lacking).toEqual([]);
});

describe('what onnxruntime-web cannot run has the type that its specification gives', () => {
  test.each([
    ['@6 Add(f32[n,3,h,w], f32[3], broadcast=1, axis=1)', 'float32 n×3×h×w'],
    ['@1 Cast(f32[n], to="DOUBLE")', 'float64 n'],
    ['@1 Concat(f32[n,2], f32[n,3])', 'float32 n×5'],
    ['@1 Pad(f32[n,2], paddings=[0, 1, 0, 1])', 'float32 n×4'],
    ['@1 Reshape(f32[n,6], shape=[0, 2, 3])', 'float32 n×2×3'],
    ['@1 Tile(f32[n,2], #3, #1)', 'float32 n×6'],
    ['@1 Upsample(f32[n,3,4,5], height_scale=2.0, width_scale=3.0)', 'float32 n×3×8×15'],
    ['@6 Gemm(f32[n,2,3,3], f32[5,18], f32[5], transB=1, broadcast=1)', 'float32 n×5'],
    ['@9 _, y = Dropout(f32[n])', 'float32 n'],
    ['@26 BitCast(f32[n], to=6)', 'int32 n'],
    ['@27 _, y = CausalConvWithState(f32[n,8,h], f32[8,1,4])', 'float32 n×8×3'],
    [
      '@27 LinearAttention(f32[n,h,32], f32[n,h,16], f32[n,h,12], q_num_heads=4, kv_num_heads=2)',
      'float32 n×h×24',
    ],
    ['LSTM(f32[n,h,3], f32[1,16,3], f32[1,16,4], layout=1)', 'float32 n×h×1×4'],
    ['ImageDecoder(u8[n])', 'uint8 ?×?×3'],
    ['Optional(f32[n])', 'optional<float32 n>'],
    ['o = Optional(f32[n]); y = OptionalGetElement(o)', 'float32 n'],
    [
      'ai.onnx.ml.ZipMap(f32[n,2], classlabels_strings=["a", "b"])',
      'sequence<map<string, float32 [*]>>',
    ],
    [
      '_, y = ai.onnx.preview.training.Momentum(f32[], i64[], f32[n], f32[h], f32[n], f32[h], f32[n], f32[h])',
      'float32 h',
    ],
    ['com.microsoft.BiasSplitGelu(f32[n,h,8], f32[8])', 'float32 n×h×4'],
    [
      'com.microsoft.nchwc.ReorderOutput(f32[n,16,h,w], channels=10, channels_last=1)',
      'float32 n×h×w×10',
    ],
  ])('%s', (sketch, type) => {
    expect(inferSketch(sketch).type()).toBe(type);
  });
});

describe('nothing is guessed', () => {
  test.each([
    ['com.example.Relu(f32[n])', 'unknown'],
    ['Add(f32[n], f32[h])', 'float32 (max(h, n))'],
    ['Add(f32[n], f32[past])', 'float32 ?'],
    ['Add(f32[?], f32[?])', 'float32 ?'],
    ['Add(f32["None"], f32["None"])', 'float32 ?'],
    ['Slice(f32[n], <0>, <512>)', 'float32 (min(n, 512))'],
    ['Slice(f32[n], <-1>, <9223372036854775807>)', 'float32 1'],
    ['Slice(f32[past], <-1>, <9223372036854775807>)', 'float32 (min(past, 1))'],
    [
      'x = Neg(f32[n]); a = Slice(x, <-3>, <2147483647>); c = Slice(x, <0>, <-3>); y = Concat(a, c, axis=0)',
      'float32 n',
    ],
    ['Squeeze(f32[n,1])', 'float32 [*]'],
    ['Reshape(f32[n,4], i64[2])', 'float32 ?×?'],
    ['Reshape(f32[n,4], i64[h])', 'float32 [*]'],
    ['s = Shape(f32[n]); t = Sub(s, #2); y = Reshape(f32[h,6], t)', 'float32 (6*h)'],
    ['t = Cast(<300>, to=2); u = Cast(t, to=7); y = ConstantOfShape(u)', 'float32 ?'],
    ['t = Div(<4>, <0>); y = ConstantOfShape(t)', 'float32 ?'],
    ['t = RandomUniformLike(<1.0>); u = Cast(t, to=7); y = ConstantOfShape(u)', 'float32 ?'],
  ])('%s', (sketch, type) => {
    const found = inferSketch(sketch);
    expect([found.type(), found.conflicts]).toEqual([type, []]);
  });

  test('but a size that depends on data is known to be itself', () => {
    const sketch =
      'a = NonZero(f32[n,h]); s = Shape(a, start=1); t = Concat(s, <-1>, axis=0); y = Reshape(a, t)';
    expect(inferSketch(sketch).type()).toBe('int64 ?×2');
  });
});

describe('a malformed operation costs only its own outputs', () => {
  test.each([
    'Relu()',
    'Conv(f32[1,1,4], _)',
    'Conv(f32[1,1,4], f32[1,1,2], strides=[0])',
    'MaxPool(f32[1,1,4])',
    'Concat(f32[2], axis="last")',
    'Transpose(f32[2,3], perm=[0, 0])',
    'Slice(f32[4], <0>, <4>, <0>, <0>)',
    'Einsum(f32[2], equation="i,j->k")',
    'If(b[])',
    'Flatten(f32[2,3], axis=@nothing)',
  ])('%s', (call) => {
    const { type, conflicts } = inferSketch(`${call}; z = Relu(f32[n])`);
    expect([type(), type('z'), conflicts]).toEqual(['unknown', 'float32 n', []]);
  });

  test('a tensor that cannot be read still has its shape', () => {
    const truncate = ({ graph }) => (graph.initializer[0].rawData = Buffer.alloc(3));
    expect(inferSketch('Reshape(f32[6], <2,3>)', {}, truncate).type()).toBe('float32 ?×?');
  });

  test('whatever its numbers are changed to, every size is a count, a formula or unknown', () => {
    const numbers = fc.constantFrom('0', '-1', '1', '-7', '5', '1000000', '4611686018427387904');
    const sketches = fc.constantFrom(...Object.values(SYMBOLIC).flat());
    const property = fc.property(
      sketches,
      fc.infiniteStream(fc.option(numbers, { freq: 2 })),
      (sketch, changes) => {
        const change = (number) => changes.next().value ?? number;
        const changed = sketch.replace(
          /<[-\d,]+>|#-?\d+(?![.\d])|\w=(-?\d+(?![.\d])|\[[-\d, ]+\])/g,
          (text) => text.replace(/(?<![\w])-?\d+/g, change),
        );
        const model = onnxModel(sketchBytes(changed));
        const { typeOf, conflicts } = inferred(model);
        const sizes = model.values.flatMap(({ id }) => typeOf(id)?.shape ?? []);
        const isSound = (size) =>
          typeof size === 'number'
            ? Number.isSafeInteger(size) && size >= 0 && !Object.is(size, -0)
            : size !== undefined;
        expect(
          sizes.filter((size) => !isSound(size)),
          changed,
        ).toEqual([]);
        expect(JSON.stringify([sizes, conflicts]), changed).not.toMatch(/NaN|Infinity|undefined/);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
