import { expect, test } from 'vitest';
import { THE_MODEL } from '../../electron/contract/element';
import { withAllFolds } from '../../electron/contract/picture/view';
import { Document } from '../../electron/document/document';
import { finish } from '../../electron/model/job';
import { drawPicture, inContext } from '../support/documents';
import { elementNamed, onnxDocument, onnxFile } from '../support/onnx';
import { scratchFile } from '../support/scratch';

const ALL = { start: 0, count: 100 };
const MODEL = `input x: float32[batch, 2]; weight w: float32[2, 1] = [1, 2]; weight unused: float32[1]
  product: a = MatMul(x, w); y = Relu(a); output y`;

const batchOf = (batch: number) => ({ inputs: {}, symbols: { batch } });

function answersIn(opened: Document, context) {
  const document = inContext(opened, context);
  const { model, diagram, inspector, checks, measures, attachments, changes } = document.api;
  return {
    pictures: [undefined, ...measures.choices().map(({ id }) => id)].map((measure) =>
      drawPicture(document, withAllFolds(diagram.firstView(), true), measure),
    ),
    details: [THE_MODEL, elementNamed(opened.model, 'product')].map((each) =>
      inspector.select(each, []),
    ),
    hits: model.search({ text: 'is:value shape:8x1' }, ALL),
    findings: checks.findings(ALL),
    overlays: attachments.overlays(),
    changes: changes?.rows(ALL),
  };
}

/** Each context on a document of its own, and then all on one, forwards and backwards. */
async function expectNoOrder(open: () => Document | Promise<Document>, contexts: object[]) {
  const alone = [];
  for (const context of contexts) alone.push(answersIn(await open(), context));
  const shared = await open();
  const order = [...contexts.keys()];
  for (const index of [...order, ...order.toReversed()]) {
    expect(answersIn(shared, contexts[index])).toEqual(alone[index]);
  }
  return alone;
}

test('an answer depends on its context, and not on what was asked before', async () => {
  const supported = { file: scratchFile('ops.txt', 'MatMul\n') };
  const table = { file: scratchFile('times.csv', 'name,ms\nproduct,3\n') };
  const answers = await expectNoOrder(
    () => onnxDocument(MODEL),
    [
      {},
      { types: batchOf(8) },
      { cost: batchOf(2), checks: { assumptions: batchOf(2) } },
      { attachments: [table], types: batchOf(4), cost: batchOf(4) },
      {
        attachments: [supported],
        checks: { assumptions: batchOf(8), supported, readsWeights: true },
      },
    ],
  );
  expect(answers.map(({ hits }) => hits.total)).toEqual([0, 2, 0, 0, 0]);
  expect(answers.map(({ findings }) => findings.total > 0)).toEqual([
    false,
    false,
    true,
    false,
    true,
  ]);
  expect(answers.map(({ overlays }) => overlays.length)).toEqual([0, 0, 0, 1, 0]);
});

test('so does an answer about two models', async () => {
  const files = [onnxFile(MODEL), onnxFile(MODEL.replace('[1, 2]', '[1, 2.5]'))] as const;
  const answers = await expectNoOrder(
    () => Document.compare(files),
    [
      {},
      { changes: { tolerance: 0, readsWeights: true } },
      { changes: { tolerance: 1, readsWeights: true } },
    ],
  );
  expect(answers.map(({ changes }) => changes.total)).toEqual([0, 1, 0]);
});

test('cost needs no types to have been asked for', () => {
  const { totals } = finish(onnxDocument(MODEL).api.measures.cost(batchOf(8)));
  expect(totals.find(({ id }) => id === 'macs').text).toBe('16');
});
