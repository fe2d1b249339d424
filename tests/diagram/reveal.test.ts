import { expect, test } from 'vitest';
import { Document } from '../../electron/document/document';
import { op, packageOnDisk, program } from '../support/coreml';
import { drawPicture } from '../support/documents';
import { elementNamed, onnxDocument } from '../support/onnx';
import { outlineOf } from '../support/pictures';

test('a function is revealed by its graph, unless that shows already', async () => {
  const functions = { main: [op('y', 'relu', { x: 'x' })], prefill: [op('y', 'tanh', { x: 'x' })] };
  const document = await Document.open(packageOnDisk(program(functions)));
  const container = (name) => ({
    kind: 'container',
    id: document.model.containers.find((each) => each.name === name).id,
  });
  const { view } = document.api.diagram.reveal(
    container('prefill'),
    document.api.diagram.firstView(),
  );
  expect(outlineOf(drawPicture(document, view))).toBe('tanh');
  expect(document.api.diagram.reveal(container('prefill'), view).view).toBeNull();
  expect(document.api.diagram.reveal(container('program'), view).view).toBeNull();
});

test('a weight that a hidden operation passes on is revealed by the box that takes it', () => {
  const document = onnxDocument(`
    input x: float32[2, 2]; weight w: float32[2, 2]
    read = Identity(w); product: y = MatMul(x, read); output y`);
  const hiding = { ...document.api.diagram.firstView(), showsShapeArithmetic: false };
  const { view, proxies } = document.api.diagram.reveal(elementNamed(document.model, '%w'), hiding);
  expect(view).toBeNull();
  expect(proxies).toEqual([elementNamed(document.model, 'product')]);
});
