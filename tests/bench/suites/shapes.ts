import { formatCount } from '../../../electron/contract/wording';
import { GROWING, realModels } from '../models';
import type { Bench, Suite } from '../suite';
import { cell, table, time, times } from '../table';

async function infer(file: string) {
  const { readModel } = await import('../../../electron/document/open/read');
  const { inferTypes } = await import('../../../electron/semantics/shapes/infer');
  const { NO_ASSUMPTIONS } = await import('../../../electron/contract/assumptions');
  const { finish } = await import('../../../electron/model/job');
  // Otherwise, loading the reader would count as reading.
  await import('../../../electron/formats/onnx/read');

  const start = performance.now();
  const { model } = await readModel(file);
  const read = performance.now();
  let [lastPause, longestStep] = [read, 0];
  finish(inferTypes(model, NO_ASSUMPTIONS), () => {
    longestStep = Math.max(longestStep, performance.now() - lastPause);
    lastPause = performance.now();
  });
  const [reading, inference] = [read - start, performance.now() - read];
  const operations = model.operations.length;
  return { operations, reading, inference, ratio: inference / reading, longestStep };
}

async function run(bench: Bench) {
  const rows = [];
  for (const subject of [...realModels().slice(-2), GROWING[1]].filter(({ name }) =>
    bench.wants(name),
  )) {
    const figures = await bench.measure(subject.name, 'infer', subject.file(bench.folder));
    rows.push([
      subject.name,
      cell(figures, 'operations', formatCount),
      cell(figures, 'reading', time),
      cell(figures, 'inference', time),
      cell(figures, 'ratio', times),
      cell(figures, 'longestStep', time),
    ]);
  }
  return table(
    'Shape inference',
    ['Model', 'Operations', 'Read', 'Infer', 'Against reading', 'Longest step'],
    rows,
    'at most 3 times the reading',
  );
}

export default { cases: { infer }, run } satisfies Suite;
