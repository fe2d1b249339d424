// Runs of models in the notation. They need the runtime's worker, which `npm test` builds first.
import { compareTraces } from '../../electron/analysis/run/divergence';
import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { performRun } from '../../electron/document/run/perform';
import { runInTurns } from '../../electron/document/worker/job-runner';
import { cached } from '../../electron/model/memoize';
import { npzFile } from './numpy';
import { onnxDocument, onnxFile, onnxModel } from './onnx';

export const requestWith = (more = {}) => ({ sizes: NO_ASSUMPTIONS, inputs: [], ...more });

export const inputsOf = (tensors: Record<string, object>) => ({
  inputs: [{ file: npzFile('inputs.npz', tensors) }],
});

export const against = (source: string) => ({ against: { kind: 'file', file: onnxFile(source) } });

/** A runtime takes half a second to start, so a model is run once for all its comparisons. */
const runOf = cached((source: string) =>
  runInTurns(performRun({ name: 'model.onnx', model: onnxModel(source) }, requestWith())),
);

/** The operation at which two models part on generated inputs, and the names of paired values. */
export async function compared(source: string, reference: string) {
  const [{ trace }, other] = [await runOf(source), await runOf(reference)];
  const { divergence, values, atOutputs } = await runInTurns(compareTraces(trace, other.trace));
  const names = [...values.values()].map(({ ours, theirs }) => [
    ours.value.name,
    theirs.value.name,
  ]);
  const operation = divergence && trace.model.operations[divergence.operation].name;
  return { operation, atOutputs, counterparts: Object.fromEntries(names) };
}

/** What `netloupe run --json` prints, with the values by name too. */
export async function ran(model, more = {}) {
  const { api } = typeof model === 'string' ? onnxDocument(model) : model;
  const { text } = await runInTurns(api.reports.run('json', requestWith(more), 10));
  const answer = JSON.parse(text);
  return { ...answer, named: Object.fromEntries(answer.values.map((each) => [each.name, each])) };
}
