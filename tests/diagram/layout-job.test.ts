import { expect, test } from 'vitest';
import { withAllFolds } from '../../electron/contract/picture/view';
import { PictureDraft } from '../../electron/diagram/draft';
import { LIMITS } from '../../electron/io/limits';
import { finish } from '../../electron/model/job';
import { transformerOnnx } from '../bench/transformer';
import { drawPicture } from '../support/documents';
import { onnxDocument } from '../support/onnx';

const MODEL = transformerOnnx(60);
const allOpen = (document) => withAllFolds(document.api.diagram.firstView(), true);

test('a layout reports progress that never goes back', () => {
  const document = onnxDocument(MODEL);
  const fractions = [...document.api.diagram.draw(allOpen(document))];
  const falls = fractions.filter((each, i) => !(each >= (fractions[i - 1] ?? 0) - 1e-9));
  expect(falls).toEqual([]);
  expect(fractions.at(-1)).toBeGreaterThan(0.9);
  expect(fractions.at(-1)).toBeLessThanOrEqual(1);
});

test.each([0.01, 0.3, 0.6, 0.9])('a layout that pauses at %f disturbs no other', (fraction) => {
  const [document, undisturbed] = [onnxDocument(MODEL), onnxDocument(MODEL)];
  const view = allOpen(document);
  const [cancelled, paused] = [document.api.diagram.draw(view), document.api.diagram.draw(view)];
  for (const job of [cancelled, paused]) while (job.next().value < fraction);
  expect(() => cancelled.throw(new Error('cancelled'))).toThrow('cancelled');
  expect(drawPicture(document)).toEqual(drawPicture(undisturbed));
  expect(finish(paused)).toEqual(drawPicture(undisturbed, view));
});

test('a picture of too many boxes is refused while it is composed', () => {
  const draft = new PictureDraft();
  const box = { kind: 'stub', parent: -1, element: { kind: 'value', id: 0 }, title: '' } as const;
  draft.boxes.length = LIMITS.pictureBoxes.max - 1;
  draft.addBox(box);
  expect(() => draft.addBox(box)).toThrow(
    "this view exceeds Netloupe's limit of 500,000 boxes in one picture; leave more of it folded",
  );
});
