import { expect, test } from 'vitest';
import { withGroups } from '../../electron/contract/picture/view';
import { times } from '../support/architectures';
import { drawPicture } from '../support/documents';
import { onnxDocument } from '../support/onnx';
import { boxesOf } from '../support/pictures';

test('a far mask comes by short-named stubs, also to boxes with many near inputs', () => {
  const layer = (i: number) => `
    input k${i}, v${i}, c${i}
    h${i + 1} = Sum(h${i}, /model/mask/Not_output_0, k${i}, v${i}, c${i})`;
  const document = onnxDocument(`
    input h0, mask
    /model/mask/Not_output_0 = Not(mask)
    ${times(20, layer)}
    output h20`);
  const boxes = boxesOf(drawPicture(document, withGroups(document.api.diagram.firstView(), false)));
  const stubs = boxes.filter(({ kind }) => kind === 'stub').map(({ title }) => title);
  // The first eight layers are near enough for an edge.
  expect(stubs).toEqual(Array(12).fill('mask/Not'));
});
