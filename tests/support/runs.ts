// Runs of models in the notation. They need the runtime's worker, which `npm test` builds first.
import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { runInTurns } from '../../electron/document/worker/job-runner';
import { npzFile } from './numpy';
import { onnxDocument, onnxFile } from './onnx';

export const requestWith = (more = {}) => ({ sizes: NO_ASSUMPTIONS, inputs: [], ...more });

export const inputsOf = (tensors: Record<string, object>) => ({
  inputs: [{ file: npzFile('inputs.npz', tensors) }],
});

export const against = (source: string) => ({ against: { kind: 'file', file: onnxFile(source) } });

/** What `netloupe run --json` prints, with the values by name too. */
export async function ran(model, more = {}) {
  const { api } = typeof model === 'string' ? onnxDocument(model) : model;
  const { text } = await runInTurns(api.reports.run('json', requestWith(more), 10));
  const answer = JSON.parse(text);
  return { ...answer, named: Object.fromEntries(answer.values.map((each) => [each.name, each])) };
}
