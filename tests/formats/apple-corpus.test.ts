import { expect, test } from 'vitest';
import { countOperators } from '../../electron/analysis/operator-counts';
import { Document } from '../../electron/document/document';
import { NONE } from '../../electron/model/model';
import { elementCount } from '../../electron/model/tensor/tensor';
import { corpusJson, corpusPath, corpusRecords, describeCorpus } from '../support/corpus';
import { warningsOf } from '../support/inspect';

const records = corpusRecords('coreml', 'executorch');
const sound = records.filter(({ error }) => !error);

const tally = ({ operators }) =>
  Object.fromEntries(operators.map(({ name, count }) => [name, count]));

function declared({ name, type }) {
  const { elementType, shape } = type?.kind === 'tensor' ? type : {};
  return { name, dtype: elementType ?? null, shape: shape ?? null };
}

/** Names repeat between functions, so any tensor of the name may be the recorded one. */
function expectWeight(model, { name, dtype, shape, first, min, max, mean }, relative) {
  const tolerance = relative * Math.max(Math.abs(min), Math.abs(max));
  const wanted = [...first, min, max, mean].map(Number);
  const errors = model.values
    .filter(({ name: own, tensor }) => own === name && `${tensor?.shape}` === `${shape}`)
    .filter(({ tensor }) => tensor.elementType === dtype)
    .map(({ tensor }) => {
      const all = Array.from(tensor.read(0, elementCount(shape)), Number);
      const fold = (combine) => all.reduce((a, b) => combine(a, b));
      const got = [
        ...all.slice(0, first.length),
        fold(Math.min),
        fold(Math.max),
        fold((a, b) => a + b) / all.length,
      ];
      return Math.max(...got.map((each, i) => Math.abs(each - wanted[i])));
    });
  expect(Math.min(...errors), name).toBeLessThanOrEqual(tolerance);
}

describeCorpus('real Core ML and ExecuTorch files', () => {
  test.each(sound)('$file is as its own tools read it', async (record) => {
    const document = await Document.open(record.path);
    const { model, paths } = document;
    const { own, delegated } = countOperators(model);
    expect(warningsOf(document)).toEqual([]);
    expect(tally(own)).toEqual(record.operators);
    expect(record.inputs).toMatchObject(model.inputs.map(declared));
    expect(record.outputs).toMatchObject(model.outputs.map(declared));
    for (const weight of record.tensors ?? []) expectWeight(model, weight, 1e-5);
    for (const weight of record.decoded ?? []) expectWeight(model, weight, 2e-3);

    // Methods that share a package each run one function of it.
    const embedded = (record.delegates ?? []).map((each) => each.model ?? each);
    const counts = embedded.map(
      ({ operations = 0, functions }) => operations / (functions?.length ?? 1),
    );
    expect(delegated.operations).toBe(counts.reduce((a, b) => a + b, 0));

    for (const { path, operator } of [record, ...embedded].flatMap((each) => each.paths ?? [])) {
      const { hits, error } = paths.resolve(JSON.stringify(path));
      expect([error, hits[0].note]).toEqual([undefined, operator]);
    }
    for (const { id } of model.operations) {
      const element = { kind: 'operation', id };
      const missed = paths
        .spellingsOf(element)
        .filter(
          ({ text }) =>
            !paths
              .resolve(text)
              .hits.some((hit) => hit.element.id === id && hit.element.kind === 'operation'),
        );
      if (missed.length > 0) expect.fail(`${missed[0].text} does not lead to its operation`);
    }
  });

  test.each(records.filter(({ error }) => error))('$file is refused', async ({ path }) => {
    await expect(Document.open(path)).rejects.toThrow(/ends early/);
  });

  test.each(['coreml/style_candy.mlpackage', 'executorch/style_candy_coreml.pte'])(
    'all 250 exported paths lead to their operations and handles in %s',
    async (file) => {
      const { paths } = await Document.open(corpusPath(file));
      const info = corpusJson('coreml', 'style_candy.debug_info.json');
      const exported = Object.entries(info.debugSymbolToOperationPath);
      expect(exported).toHaveLength(250);
      for (const [symbol, path] of exported) {
        const { hits, error } = paths.resolve(JSON.stringify(path));
        expect([error, ...hits.map(({ label, note }) => `${label}:${note}`)]).toEqual([
          undefined,
          symbol,
        ]);
        expect(new Set(paths.handlesOf(hits[0].element))).toEqual(
          new Set(info.debugSymbolToHandles[symbol]),
        );
      }
    },
  );

  test('a compiled program has the operations and the constants of its source', async () => {
    const [source, compiled] = await Promise.all(
      ['mlpackage', 'mlmodelc'].map(async (form) => {
        const { model, paths } = await Document.open(
          corpusPath('coreml', `silero_vad_256ms_int8.${form}`),
        );
        return model.operations.map(({ id, inputs, outputs, attributes }) => {
          const { tensor, type } = model.values[outputs[0]];
          const start = tensor && [...tensor.read(0, Math.min(8, elementCount(tensor.shape)))];
          const names = inputs.map((input) => model.values[input].name);
          return JSON.stringify([
            paths.textOf({ kind: 'operation', id }),
            names,
            attributes,
            type,
            start,
          ]);
        });
      }),
    );
    expect(compiled).toEqual(source);
  });

  test('views that the exporter left out do not break a network apart', async () => {
    const { model } = await Document.open(corpusPath('executorch', 'keyword_spotting.pte'));
    let value = model.values[model.graphs[model.mainGraph].outputs[0]];
    while (value.producer !== NONE)
      value = model.values[model.operations[value.producer].inputs[0]];
    expect(value.origin).toBe('input');
  });
});
