// Asks of a document what the window asks, so that a reader's nonsense shows wherever it ends up.
import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { THE_MODEL } from '../../electron/contract/element';
import { withAllFolds } from '../../electron/contract/picture/view';
import type { Document } from '../../electron/document/document';
import { InputError } from '../../electron/io/input-error';
import { finish } from '../../electron/model/job';
import { inContext, drawPicture } from '../support/documents';

const ROWS = { start: 0, count: 50 };
const MAX_SELECTED = 24;
/** A small sparse weight may rightly stand for 10¹⁵ zeros. A user would cancel such a job. */
const MAX_STEPS = 4;

/** What the runtime says of a fault of the program, should that be passed on as the input's. */
const RUNTIME_WORDS =
  /Cannot (read|set) propert|Cannot (convert|mix|create|destructure)|is not (a function|iterable)|Invalid (\w+ )*length|allocation failed|out of range\. It|index out of range|outside (of buffer|the) bounds|Maximum call stack|argument must be|\[object \w+\]|native code|\bundefined (bytes|is)|[(“]undefined|NaN (bytes|B\b)/;

export function checkWording(message: string) {
  if (RUNTIME_WORDS.test(message)) throw new Error(`Not in our words: ${message}`);
}

/** Throws again whatever is not a clear refusal. */
export function expectRefusal(error: unknown) {
  if (!(error instanceof InputError)) throw error;
  checkWording(error.message);
}

export function exercise(opened: Document, attachments = []) {
  const { model } = opened;
  for (const { message } of model.warnings) checkWording(message);
  opened.api.tree.rows(opened.api.model.overview().firstTree, ROWS);
  drawPicture(opened);
  const sizes = NO_ASSUMPTIONS;
  const checks = { assumptions: sizes };
  const document = inContext(opened, { attachments, types: sizes, checks, cost: sizes });
  const { api } = document;
  finish(api.types.report(sizes));
  finish(api.measures.cost(sizes));
  drawPicture(document, withAllFolds(api.diagram.firstView(), true));
  const reading = opened.at({ checks: { ...checks, readsWeights: true } });
  const { findings } = (begin(reading, MAX_STEPS + 2 * model.values.length) ?? api).checks;
  for (const { message } of findings(ROWS).rows) checkWording(message);

  api.inspector.select(THE_MODEL, []);
  const lists = { graph: model.graphs, operation: model.operations, value: model.values };
  for (const [kind, list] of Object.entries(lists)) {
    for (const { id } of list.slice(0, MAX_SELECTED))
      document.api.inspector.select({ kind, id }, []);
  }
  readWeights(document);
}

function readWeights({ model, api: { weights } }) {
  const sorting = { column: 'bytes', isDescending: true };
  weights.rows({ filter: '', within: THE_MODEL, sorting }, ROWS);
  weights.byteMap(THE_MODEL);
  for (const { id } of model.values.filter(({ tensor }) => tensor).slice(0, MAX_SELECTED)) {
    for (const form of ['stored', 'dequantized']) {
      try {
        begin(weights.statistics({ value: id, form }), MAX_STEPS);
      } catch (error) {
        expectRefusal(error);
      }
    }
  }
}

function begin(job, steps: number) {
  for (let step = 0; step < steps; step++) {
    const { done, value } = job.next();
    if (done) return value;
  }
  job.return();
}
