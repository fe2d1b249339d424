import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readModel } from '../../../../electron/document/open/read';
import { InputError } from '../../../../electron/io/input-error';
import { changed, storeRows } from '../../../../electron/model/copy';
import { corpusJson, corpusPath, describeCorpus, hasCorpus } from '../../../support/corpus';
import { evaluate, inferred } from '../../../support/shapes';

const files = hasCorpus ? fs.readdirSync(corpusPath(), { recursive: true, encoding: 'utf8' }) : [];

/** Its 1×2 input is padded by a row and a column, and its output is declared as 1×4. */
const MISDECLARED = 'onnx/external-pads.onnx';
/** Its Cast gives float32, and its output is declared as float16. */
const STALE = 'faults/answers/cast_stale.onnx';

/** The model as it would be if it stored types only for weights and the inputs of its graphs. */
function withoutStoredTypes(model) {
  const isKept = ({ tensor, origin }) => tensor || origin === 'input';
  const values = model.values.map((value) =>
    isKept(value) ? value : changed(value, { type: undefined }),
  );
  return { ...model, ...storeRows(model.operations, values) };
}

function contradict(a, b) {
  if (!a || !b || a.kind === 'optional' || b.kind === 'optional') return false;
  if (a.kind !== b.kind) return true;
  if (a.kind !== 'tensor') return contradict(a.element ?? a.value, b.element ?? b.value);
  if (a.elementType && b.elementType && a.elementType !== b.elementType) return true;
  if (!a.shape || !b.shape) return false;
  const differs = (size, axis) =>
    [size, b.shape[axis]].every(Number.isInteger) && size !== b.shape[axis];
  return a.shape.length !== b.shape.length || a.shape.some(differs);
}

describeCorpus('real models', () => {
  test.each(files.filter((file) => file.endsWith('.shapes.json')))(
    '%s: every value has the type that it had in each run, by formula and by sizes',
    async (file) => {
      const { model } = await readModel(corpusPath(file.replace('.shapes.json', '.onnx')));
      const open = inferred(model);
      for (const { dims, inputs, values } of corpusJson(file).runs) {
        const results = model.values.filter(({ name }) => name in values);
        for (const { typeOf } of [open, inferred(model, { inputs })]) {
          const ours = results.map(({ id, name }) => {
            const { elementType, shape } = typeOf(id);
            return [name, { dtype: elementType, shape: shape.map((size) => evaluate(size, dims)) }];
          });
          expect(Object.fromEntries(ours)).toEqual(values);
        }
      }
    },
  );

  test('inference finds no conflict, and contradicts no stored type that it is not shown', async () => {
    const [conflicting, contradicted] = [new Set(), new Set()];
    let confirmed = 0;
    for (const file of files.filter((each) => each.endsWith('.onnx'))) {
      const read = await readModel(corpusPath(file)).catch((error) => {
        if (!(error instanceof InputError)) throw error;
      });
      if (!read) continue;
      const bare = withoutStoredTypes(read.model);
      const { typeOf, conflicts } = inferred(bare);
      const stored = read.model.values.filter(({ id, type }) => type && !bare.values[id].type);
      if (conflicts.length + inferred(read.model).conflicts.length > 0) conflicting.add(file);
      for (const { id, name, type } of stored) {
        if (contradict(type, typeOf(id))) contradicted.add(`${file}: ${name}`);
      }
      confirmed += stored.filter(({ id }) => typeOf(id)?.shape).length;
    }
    expect([...conflicting]).toEqual([MISDECLARED, STALE]);
    expect([...contradicted]).toEqual([`${MISDECLARED}: Y`, `${STALE}: y`]);
    expect(confirmed).toBeGreaterThan(1000);
  });
});
