import { expect, test } from 'vitest';
import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { ConflictMark } from '../../electron/contract/picture/picture';
import { withAllFolds } from '../../electron/contract/picture/view';
import { drawPicture, inContext } from '../support/documents';
import { elementNamed, onnxDocument } from '../support/onnx';
import { boxTitled, boxesOf } from '../support/pictures';

const inferring = (source: string) => inContext(onnxDocument(source), { types: NO_ASSUMPTIONS });

test('a conflict marks its box or the closed one that hides it, and the first stands out', () => {
  const document = inferring(`input x: float32[2, 3], z: float32[2, 4]
    function local.Block(p, q) { r = Relu(p); s = Add(r, q); output s }
    a = local.Block(x, z); b = Mul(x, z); c = Neg(x); output a, b, c`);
  const marked = (isOpen: boolean) => {
    const picture = drawPicture(document, withAllFolds(document.api.diagram.firstView(), isOpen));
    const marks = boxesOf(picture).map(({ title, index }) => [title, picture.conflicts[index]]);
    return Object.fromEntries(marks.filter(([, mark]) => mark));
  };
  expect(marked(false)).toEqual({ Block: ConflictMark.first, Mul: ConflictMark.later });
  expect(marked(true)).toEqual({ Add: ConflictMark.first, Mul: ConflictMark.later });
});

test.each([
  ['unk__4, 3', { text: 'f32 unk__4×3', conflicts: false }],
  ['5, 3', { text: 'f32 5×3', conflicts: true }],
  ['2, 3', undefined],
])('an operation has the declared %s beside an inferred shape that differs', (shape, declared) => {
  const { api, model } = inferring(
    `input x: float32[2, 3]; act: y = Relu(x); output y: float32[${shape}]`,
  );
  const { sections } = api.inspector.select(elementNamed(model, 'act'), []).details;
  const [row] = sections.find(({ title }) => title === 'Outputs').rows;
  expect([row.value, row.declared]).toEqual(['f32 2×3', declared]);
});

test('neither the picture nor a list has a made-up size, or the largest integer', () => {
  const document = inferring(`input x: float32[n, 3]
    weight from: int64[1] = [1]; weight to: int64[1] = [9223372036854775807]
    s = Shape(x); ones = ConstantOfShape(s); value ones: float32[unk__3, 3]
    a = Add(x, ones); y = Slice(a, from, to, from); output y: float32[unk__4, unk__5]`);
  const picture = drawPicture(document);
  const labels = Array.from(picture.edges.label, (index) => picture.strings[index]);
  expect(boxTitled(picture, 'Slice').details).toContain('ends = [end]');
  expect(labels).toContain('f32 n×2');
  expect([...labels, ...boxesOf(picture).map(({ details }) => details)].join()).not.toMatch(/unk/);
  const { rows } = document.api.model.search({ text: 'is:value y' }, { start: 0, count: 1 });
  expect(rows[0].note).toBe('f32 n×2');
});
