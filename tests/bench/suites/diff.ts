import fs from 'node:fs';
import path from 'node:path';
import { formatCount } from '../../../electron/contract/wording';
import { encodeOnnx } from '../../support/onnx-encoding';
import { realModels } from '../models';
import type { Bench, Suite } from '../suite';
import { cell, table, time, times } from '../table';

/** Every name is new, each 500th operation has an Identity after it, and each Softmax another axis. */
async function writeEditedCopy(file: string, target: string) {
  const { onnx } = await import('#generated/onnx.js');
  const model = onnx.ModelProto.decode(fs.readFileSync(file));
  const { graph } = model;
  const names = new Map(
    graph.node.flatMap(({ output }) => output).map((name, i) => [name, `${i}`]),
  );
  const rename = (name) => names.get(name) ?? name;
  for (const info of [...graph.output, ...graph.valueInfo]) info.name = rename(info.name);
  graph.node = graph.node.flatMap((node, index) => {
    const [input, output] = [node.input.map(rename), node.output.map(rename)];
    const attribute =
      node.opType === 'Softmax' ? [{ name: 'axis', type: 2, i: 1 }] : node.attribute;
    const copy = { ...node, name: `node_${index}`, input, output, attribute };
    if (index % 500 > 0 || node.opType === 'Constant') return copy;
    const inserted = { opType: 'Identity', input: [`${index}_in`], output: [output[0]] };
    return [{ ...copy, output: output.with(0, inserted.input[0]) }, inserted];
  });
  fs.writeFileSync(target, encodeOnnx('ModelProto', model));
}

async function compare(earlier: string, later: string) {
  const { readModel } = await import('../../../electron/document/open/read');
  const { Comparison } = await import('../../../electron/analysis/diff/comparison');
  const { listChanges } = await import('../../../electron/analysis/diff/changes');
  const { finish } = await import('../../../electron/model/job');
  // Otherwise, loading the reader would count as reading.
  await import('../../../electron/formats/onnx/read');

  const start = performance.now();
  const models = [(await readModel(earlier)).model, (await readModel(later)).model] as const;
  const read = performance.now();
  const comparison = finish(new Comparison(models, [0, 0]).withWeightsRead());
  const changes = listChanges(comparison).length;
  const [reading, comparing] = [read - start, performance.now() - read];
  const [removed, added] = comparison.unpaired.map(({ length }) => length);
  return { reading, comparing, ratio: (reading + comparing) / reading, changes, added, removed };
}

async function run(bench: Bench) {
  const rows = [];
  for (const { name, file } of realModels().slice(-2)) {
    if (!bench.wants(name)) continue;
    const [original, edited] = [file(bench.folder), path.join(bench.folder, `edited-${name}`)];
    await writeEditedCopy(original, edited);
    const figures = await bench.measure(name, 'compare', original, edited);
    rows.push([
      name,
      ...['added', 'removed', 'changes'].map((key) => cell(figures, key, formatCount)),
      cell(figures, 'reading', time),
      cell(figures, 'comparing', time),
      cell(figures, 'ratio', times),
    ]);
  }
  return table(
    'Against an edited copy',
    ['Model', 'Added', 'Removed', 'Listed', 'Read both', 'Compare', 'All against reading'],
    rows,
    'at most 3 times the reading of both',
  );
}

export default { cases: { compare }, run } satisfies Suite;
