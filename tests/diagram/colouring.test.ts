import { expect, test } from 'vitest';
import { withAllFolds, withFold } from '../../electron/contract/picture/view';
import { finish } from '../../electron/model/job';
import { LAYERS } from '../e2e/models';
import { drawPicture, inContext } from '../support/documents';
import { onnxDocument } from '../support/onnx';
import { scratchFile } from '../support/scratch';

function withFile(source, name, content) {
  const [opened, attachment] = [onnxDocument(source), { file: scratchFile(name, content) }];
  const { measure } = finish(opened.api.attachments.load(attachment));
  const document = inContext(opened, { attachments: [attachment] });
  return { document, measure, closed: withAllFolds(document.api.diagram.firstView(), false) };
}

test.each([
  ['ms', 9],
  ['SNR', 4],
])('a stack that is coloured by %s opens at its worst member', (column, worst) => {
  const table = `name,${column}\n/layers.0/Add,20\n/layers.4/Add,3\n/layers.9/mix/Elu,50\n`;
  const { document, measure, closed } = withFile(LAYERS, 'table.csv', table);
  const turned = finish(document.api.diagram.worstMembers(closed, measure));
  const { boxes, strings } = drawPicture(document, turned);
  const opened = withFold(turned, strings[boxes.foldKey[boxes.repeat.indexOf(12)]], true);
  expect([...drawPicture(document, opened).stacks.values()]).toMatchObject([{ member: worst }]);
  expect(finish(document.api.diagram.worstMembers(turned, measure))).toBeNull();
});

test.each([
  ['Neg Reshape Shape Abs', '1 of 3 unsupported'],
  ['Neg Reshape Tanh Abs', '1 hidden unsupported'],
])('a badge counts the operations that its box does, with %s supported', (supported, figure) => {
  const source = `input x; /head/Neg: a = Neg(x); /head/Shape: s = Shape(a)
    /head/Reshape: b = Reshape(a, s); /head/Tanh: c = Tanh(b); /end/Abs: y = Abs(c); output y`;
  const { document, measure, closed } = withFile(
    source,
    'ops.txt',
    supported.replaceAll(' ', '\n'),
  );
  const { boxes, strings, shading } = drawPicture(document, closed, measure);
  const box = boxes.title.indexOf(strings.indexOf('head'));
  expect([strings[boxes.details[box]], strings[shading.figure[box]]]).toEqual(['3 ops', figure]);
});
