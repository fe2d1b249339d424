import { describe, expect, test } from 'vitest';
import { onnxModel } from '../../../support/onnx';
import { typesInRuns } from '../../../support/onnxruntime';
import { evaluate, inferred, sketchBytes } from '../../../support/shapes';
import { CONCRETE, DATA_DEPENDENT, SYMBOLIC } from './runtime-cases';

/** Odd and even, and on both sides of the sizes that the cases slice and pad to. */
const RUNS = [
  { n: 1, h: 13, w: 10, one: 1 },
  { n: 3, h: 18, w: 23, one: 1 },
];

const withSizes = (type, symbols) => ({
  elementType: type?.elementType,
  shape: type?.shape?.map((size) => evaluate(size, symbols)),
});

/** For each output in each run: its real type, and ours with and without being told the sizes. */
async function compare(sketch: string) {
  const bytes = sketchBytes(sketch);
  const model = onnxModel(bytes);
  const feeds = RUNS.map((symbols) =>
    Object.fromEntries(model.inputs.map(({ name, type }) => [name, withSizes(type, symbols)])),
  );
  const runs = await typesInRuns(bytes, feeds);
  const open = inferred(model);
  return RUNS.flatMap((symbols, run) => {
    const told = inferred(model, { symbols });
    expect([...open.conflicts, ...told.conflicts]).toEqual([]);
    return model.graphs[model.mainGraph].outputs.map((id) => ({
      name: model.values[id].name,
      real: runs[run][model.values[id].name],
      symbolic: withSizes(open.typeOf(id), symbols),
      concrete: withSizes(told.typeOf(id), {}),
    }));
  });
}

/** The real type, without the sizes that ours leaves open. */
const asFarAs = (ours, real) => ({
  ...real,
  shape: real.shape.map((size, axis) => (ours.shape?.[axis] === null ? null : size)),
});

describe.each(Object.entries(SYMBOLIC))('as in onnxruntime: %s', (_, sketches) => {
  test.each(sketches)('%s', async (sketch) => {
    for (const { name, real, symbolic, concrete } of await compare(sketch)) {
      expect(concrete, name).toEqual(real);
      expect(symbolic, name).toEqual(real);
    }
  });
});

test.each(CONCRETE)('is exact once sizes are given, and not wrong before: %s', async (sketch) => {
  for (const { name, real, symbolic, concrete } of await compare(sketch)) {
    expect(concrete, name).toEqual(real);
    if (symbolic.shape) expect(symbolic, name).toEqual(asFarAs(symbolic, real));
  }
});

test.each(DATA_DEPENDENT)('leaves open only sizes: %s', async (sketch) => {
  const outputs = await compare(sketch);
  expect(outputs.find(({ name }) => name === 'y').concrete.shape).toContain(null);
  for (const { name, real, symbolic, concrete } of outputs) {
    expect(concrete, name).toEqual(asFarAs(concrete, real));
    expect(symbolic, name).toEqual(asFarAs(symbolic, real));
  }
});
