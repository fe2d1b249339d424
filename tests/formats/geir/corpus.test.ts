import { expect, test } from 'vitest';
import { withAllFolds } from '../../../electron/contract/picture/view';
import { Document } from '../../../electron/document/document';
import { formatType } from '../../../electron/model/value-type';
import { corpusPath, corpusRecords, describeCorpus } from '../../support/corpus';
import { drawPicture } from '../../support/documents';
import { elementsOf, listing, tensorNamed, warningsOf } from '../../support/inspect';
import { boxesOf } from '../../support/pictures';
import { overlap } from '../../support/rectangles';

const records = corpusRecords('geir');
const typed = ({ name, type }) => ({ name, dtype: type.elementType, shape: type.shape });

describeCorpus('real GE IR models', () => {
  test.each(records.filter(({ error }) => !error))('$file', async (record) => {
    const document = await Document.open(record.path);
    const { model } = document;
    const operators = {};
    for (const { operator } of model.operations)
      operators[operator.name] = (operators[operator.name] ?? 0) + 1;
    expect(operators).toEqual(record.operators);
    expect(model.inputs.map(typed)).toEqual(record.inputs);
    expect(model.outputs.map(typed)).toEqual(record.outputs);
    expect(warningsOf(document)).toEqual([]);
    expect(model.operations.filter(({ operator }) => !operator.summary)).toEqual([]);

    for (const { name, dtype, shape, first, min, max, mean } of record.tensors ?? []) {
      expect(tensorNamed(document, name)).toMatchObject({ elementType: dtype, shape });
      const elements = elementsOf(document, name).map(Number);
      expect(elements.slice(0, first.length)).toEqual(first);
      expect(elements.reduce((a, b) => Math.min(a, b))).toBe(min);
      expect(elements.reduce((a, b) => Math.max(a, b))).toBe(max);
      expect(elements.reduce((a, b) => a + b) / elements.length).toBeCloseTo(mean, 6);
    }

    const view = document.api.diagram.firstView();
    expect(drawPicture(document, view).boxes.count).toBeLessThanOrEqual(60);
    const boxes = boxesOf(drawPicture(document, withAllFolds(view, true)));
    const clash = (a, b) => a.index < b.index && a.parent === b.parent && overlap(a, b);
    expect(boxes.filter((a) => boxes.some((b) => clash(a, b)))).toEqual([]);
  });

  test('one graph reads alike from its binary file and both of its dumps', async () => {
    const [binary, ...dumps] = await Promise.all(
      [
        'after_infershape.air',
        'ge_proto_00008_after_infershape.txt',
        'ge_onnx_00008_graph_0_after_infershape.pbtxt',
      ].map((name) => Document.open(corpusPath('geir', name))),
    );
    // The ONNX-like dump drops the names of ports.
    const wiring = (document) => listing(document).map((line) => line.replace(/\w+: /g, ''));
    const types = ({ model }) =>
      model.values.map(({ name, type }) => `${name} ${formatType(type)}`);
    for (const dump of dumps) {
      expect(wiring(dump)).toEqual(wiring(binary));
      expect(types(dump)).toEqual(types(binary));
    }
  });

  test('every control edge of a dump is drawn', async () => {
    const document = await Document.open(
      corpusPath('geir', 'ge_proto_00001_AfterInsertEventNodes.txt'),
    );
    const { edges } = drawPicture(document, {
      ...document.api.diagram.firstView(),
      showsGroups: false,
    });
    expect(edges.isControl.filter(Boolean)).toHaveLength(187);
  });
});
