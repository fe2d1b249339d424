import { describe, expect, test } from 'vitest';
import { withAllFolds } from '../../electron/contract/picture/view';
import { experts, times, transformer, unet, withoutNames } from '../support/architectures';
import { drawPicture } from '../support/documents';
import { onnxDocument } from '../support/onnx';
import { boxTitled, boxesOf, edgesOf, firstPicture, outlineOf } from '../support/pictures';

const pictureOf = (text: string, edit?) => firstPicture(onnxDocument(text, edit));

/** The number of members and of operations in each stack of the first picture. */
const stacksOf = (text: string) =>
  boxesOf(pictureOf(text))
    .filter(({ kind, repeat }) => kind === 'group' && repeat > 1)
    .map(({ repeat, operations }) => [repeat, operations]);

function collapsed(text: string) {
  const document = onnxDocument(text);
  return outlineOf(drawPicture(document, withAllFolds(document.api.diagram.firstView(), false)));
}

describe('a transformer', () => {
  test('opens as one layer between its ends, without the wrapper or the shared mask', () => {
    expect(outlineOf(pictureOf(transformer(6)))).toBe(
      'Embedding, Log, layers.0–5 ×6 [LayerNorm, attn, Add, MLP, Add], Linear',
    );
  });

  test('has its caches bundled, and its edges at the member that shows', () => {
    expect(edgesOf(pictureOf(transformer(6))).sort()).toEqual(
      [
        'ids → Embedding',
        'mask → Log',
        'Embedding → LayerNorm',
        'Embedding → Add',
        'LayerNorm → attn',
        'Log → attn',
        'past.0–5 ×6 → attn',
        'attn → present.0–5 ×6',
        'attn → Add',
        'Add → MLP',
        'Add → Add',
        'MLP → Add',
        'Add → layers.0–5 ×6',
        'layers.0–5 ×6 → Linear',
        'Linear → logits',
      ].sort(),
    );
  });

  test('gives the parameters of a group, and the widths of a block', () => {
    const picture = pictureOf(transformer(6));
    expect(boxTitled(picture, 'attn').details).toBe('7 ops · 128 params');
    expect(boxTitled(picture, 'MLP').details).toBe('8 → 16 · GELU');
  });

  const whole = transformer(6);
  test.each([
    ['without names', withoutNames(whole)],
    ['without names and backwards', withoutNames(whole).split('\n').reverse().join('\n')],
    ['with a name missing', whole.replace('/model/layers.3/mlp/Gelu: ', '')],
    [
      'with dots in its names',
      whole.replace(/\/\S+:/g, (name) => name.slice(1).replaceAll('/', '.')),
    ],
    [
      'with underscores',
      whole.replace(/\/\S+:/g, (name) => name.replace('/model/', '').replace(/[/.]/g, '_')),
    ],
  ])('folds the same %s', (_, text) => {
    expect(stacksOf(text)).toEqual([[6, 6 * 14]]);
  });

  test('of two layers folds too', () => {
    expect(stacksOf(transformer(2))).toEqual([[2, 2 * 14]]);
  });

  test('folds by its wiring where its names mislead', () => {
    const misnamed = transformer(12).replace(
      /layers\.(\d+)\/mlp\/(Gelu|down|Dropout)/g,
      (all, layer, rest) =>
        ['Gelu', 'down', 'Dropout'][layer % 3] === rest && layer % 5 > 0
          ? `fused.${layer}/${rest}`
          : all,
    );
    expect(stacksOf(misnamed)).toEqual([[12, 12 * 14]]);
  });
});

test.each([
  ['with', unet(4)],
  ['without', withoutNames(unet(4))],
])('a U-Net %s names keeps its skips, and so does not fold', (_, text) => {
  expect(stacksOf(text)).toEqual([]);
});

test('parallel branches fold from four, which spares q, k and v', () => {
  expect(collapsed(experts(4))).toBe('experts.0–3 ×4, Sum');
  expect(collapsed(experts(3))).toBe('experts.0, experts.1, experts.2, Sum');
});

test('a stack between a Split and a Concat has one edge in and one out', () => {
  const each = (letter) => Array.from({ length: 9 }, (_, i) => `${letter}${i}`);
  const text = `input x; ${each('p')} = Split(x); ${times(9, (i) => `r${i} = Relu(p${i})`)}
    y = Concat(${each('r')}); output y`;
  const edges = edgesOf(pictureOf(text));
  expect(edges.sort()).toEqual(['Concat → y', 'Relu → Concat', 'Split → Relu', 'x → Split']);
});

test('calls fold by what their functions do, and a model that is one call opens', () => {
  const layer = (i) =>
    `function local.Layer${i}(p) { q = ${i === 0 ? 'Abs' : 'Relu'}(p); output q }`;
  const text = `${times(9, layer)}
    function local.Net(h0) { ${times(9, (i) => `h${i + 1} = local.Layer${i}(h${i})`)}; output h9 }
    input x; y = local.Net(x); output y`;
  expect(outlineOf(pictureOf(text))).toBe('Net [Layer0, Layer1–8 ×8 [Layer1]]');
});

test('layers that take turns reading two masks fold in pairs', () => {
  const layer = (i) =>
    `a${i} = Add(h${i}, m${i % 2}); b${i} = Softmax(a${i}); h${i + 1} = Relu(b${i})`;
  const text = `input h0, mask; m0 = Abs(mask); m1 = Neg(mask); ${times(16, layer)}; output h16`;
  expect(stacksOf(text)).toEqual([[8, 48]]);
});

test('a module that another one interrupts is split, so that edges still lead down', () => {
  const text = `input x
    /a/1: p = Relu(x); /a/2: q = Tanh(p)
    /b/1: r = Abs(q);  /b/2: s = Neg(r); /b/3: t = Exp(s)
    /a/3: u = Sin(t);  /a/4: v = Cos(u)
    output v`;
  expect(collapsed(text)).toBe('a, b, a');
});

test('a graph with a cycle is grouped, and keeps the edge that closes it', () => {
  const text = `input x; /a/1: p = Add(x, r); /a/2: q = Tanh(p); /a/3: r = Abs(q); output r`;
  expect(edgesOf(pictureOf(text))).toContain('Abs → Add');
});

test('a long chain without repeats or names is cut into few blocks', () => {
  const operators = ['Relu', 'Tanh', 'Abs', 'Neg', 'Exp', 'Sin', 'Cos'];
  const operatorAt = (i) => operators[Math.floor(1000 * Math.abs(Math.sin(i * i))) % 7];
  const text = `input v0\n${times(900, (i) => `v${i + 1} = ${operatorAt(i)}(v${i})`)}\noutput v900`;
  expect(pictureOf(text).boxes.count).toBeLessThanOrEqual(45);
});

test('many inputs are bundled by name, and then as the rest', () => {
  const numbered = Array.from({ length: 20 }, (_, i) => `feature_${i}`);
  const others = [...'abcdefghijklmnop'];
  const text = `input ${[...numbered, ...others]}; y = Concat(${[...numbered, ...others]}); output y`;
  const inputs = boxesOf(pictureOf(text)).filter(({ kind }) => kind === 'input');
  expect(inputs.map(({ title }) => title)).toEqual([
    'feature_0–19 ×20',
    ...'abcde',
    '11 more inputs',
  ]);
});
