import { describe, expect, test } from 'vitest';
import { withNoise } from '../../electron/contract/picture/view';
import { drawPicture } from '../support/documents';
import { elementNamed, onnxDocument } from '../support/onnx';
import { boxTitled, edgesOf, firstPicture, outlineOf } from '../support/pictures';

describe('quantization', () => {
  const document = onnxDocument(`
    input x
    weight scale: float32[], zero: uint8[], w: int8[4, 2, 3, 3]
    quantize: q = QuantizeLinear(x, scale, zero)
    d = DequantizeLinear(q, scale, zero)
    real = DequantizeLinear(w, scale)
    y = Conv(d, real)
    output y`);
  const view = document.api.diagram.firstView();

  test('is a badge on its edge or its weight, and is counted', () => {
    const picture = drawPicture(document, view);
    expect(edgesOf(picture)).toEqual(['x → Conv', 'Conv → y']);
    expect(picture.strings[picture.edges.badge[0]]).toBe('QDQ uint8');
    expect(boxTitled(picture, 'Conv')).toMatchObject({ badge: 'DQ int8', details: 'W 4×2×3×3' });
    expect(picture.hidden.quantization).toBe(3);
  });

  test('has boxes when it is switched on', () => {
    const picture = drawPicture(document, withNoise(view, 'showsQuantization', true));
    expect(edgesOf(picture)).toContain('QuantizeLinear → DequantizeLinear');
    expect(boxTitled(picture, 'Conv').badge).toBe('');
    expect(picture.hidden.quantization).toBe(0);
  });

  test('is revealed a pair at a time', () => {
    const shown = document.api.diagram.reveal(elementNamed(document.model, 'quantize'), view).view;
    expect(drawPicture(document, shown).hidden.quantization).toBe(1);
  });

  test('stays drawn where the narrow value is used', () => {
    const text = `input x; weight s: float32[]
      q = QuantizeLinear(x, s); d = DequantizeLinear(q, s); output q, d`;
    expect(outlineOf(firstPicture(onnxDocument(text)))).toBe('QuantizeLinear, DequantizeLinear');
  });
});

describe('shape arithmetic', () => {
  const document = onnxDocument(`
    input x, cache
    one = Constant(value=int64[1] = [1])
    part = Gather(cache, one)
    size = Shape(part)
    target = Concat(size, one)
    y = Reshape(x, target)
    output y`);
  const view = withNoise(document.api.diagram.firstView(), 'showsShapeArithmetic', false);

  test('includes a slice that is taken only for its shape', () => {
    expect(outlineOf(drawPicture(document, view))).toBe('Reshape');
    expect(drawPicture(document, view).hidden).toEqual({
      constants: 1,
      shapeArithmetic: 3,
      quantization: 0,
      terminals: 0,
    });
  });

  test('keeps its constants with it, so that they do not float', () => {
    expect(outlineOf(drawPicture(document, withNoise(view, 'showsConstants', true)))).toBe(
      'Reshape',
    );
  });
});

describe('a weight that no data reaches', () => {
  const embeddings = (position: string) =>
    onnxDocument(`
      input ids
      weight words: float32[10, 4], places: float32[6, 4], head: float32[4, 2]
      /embed/Gather: w = Gather(words, ids)
      ${position}
      /embed/Add: sum = Add(w, p)
      /embed/Norm: e = LayerNormalization(sum)
      /head/MatMul: h = MatMul(e, head)
      /head/Relu: y = Relu(h)
      output y`);

  test('is drawn where it is looked up by the size of the data', () => {
    const document = embeddings(`
      /embed/Shape: size = Shape(ids)
      /embed/Range: steps = Range(size)
      /embed/Gather_1: p = Gather(places, steps)`);
    const view = withNoise(document.api.diagram.firstView(), 'showsShapeArithmetic', false);
    expect(outlineOf(drawPicture(document, view))).toContain(
      'embed [Gather, Gather, Add, LayerNorm]',
    );
  });

  test('counts once for the group that its operations are hidden in', () => {
    const document = embeddings(`
      /embed/Mul: squares = Mul(places, places)
      /embed/MatMul: p = MatMul(squares, words)`);
    const { element } = boxTitled(firstPicture(document), 'embed');
    const { sections } = document.api.inspector.select(element, []).details;
    const rowsOf = (title) => sections.find((each) => each.title === title).rows;
    expect(rowsOf('Size')).toContainEqual({ label: 'Parameters', value: `${10 * 4 + 6 * 4}` });
    expect(rowsOf('Weights').map(({ link }) => link.text)).toEqual(['words', 'places']);
  });
});
