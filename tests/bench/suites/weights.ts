// The statistics of a large tensor, beside only reading its bytes.
import fs from 'node:fs';
import path from 'node:path';
import { formatBytes } from '../../../electron/contract/wording';
import { onnxBytes } from '../../support/onnx';
import type { Suite } from '../suite';
import { cell, table, time, times } from '../table';
import { stopwatch } from '../trials';

const BLOCK = 1 << 20;
const BLOCKS = 256;

/** A bell curve, as trained weights have, in a side file. */
function writeModel(folder: string) {
  const bell = () => (Math.random() + Math.random() + Math.random() - 1.5) / 25;
  const block = new Uint8Array(Float32Array.from({ length: BLOCK }, bell).buffer);
  const data = path.join(folder, 'weights.bin');
  for (let i = 0; i < BLOCKS; i++) fs.appendFileSync(data, block);

  const model = path.join(folder, 'heavy.onnx');
  const bytes = onnxBytes('weight w: float32[1]; output w', ({ graph }) =>
    Object.assign(graph.initializer[0], {
      dims: [BLOCKS, BLOCK],
      rawData: null,
      dataLocation: 'EXTERNAL',
      externalData: [{ key: 'location', value: path.basename(data) }],
    }),
  );
  fs.writeFileSync(model, bytes);
  return { model, data };
}

export default {
  cases: {
    async statistics(file) {
      const { Document } = await import('../../../electron/document/document');
      const { finish } = await import('../../../electron/model/job');
      const document = await Document.open(file);
      const { figures, timed } = stopwatch();
      await timed('total', () =>
        finish(document.api.weights.statistics({ value: 0, form: 'stored' })),
      );
      return figures;
    },

    async whole(file) {
      const { figures, timed } = stopwatch();
      await timed('total', () => fs.readFileSync(file));
      return figures;
    },

    async stream(file) {
      const { figures, timed } = stopwatch();
      await timed('total', () =>
        fs.createReadStream(file, { highWaterMark: BLOCK }).forEach(() => {}),
      );
      return figures;
    },
  },

  async run(bench) {
    const name = '1 GB of float32';
    if (!bench.wants(name)) return '';
    const { model, data } = writeModel(bench.folder);
    const ours = await bench.measure(name, 'statistics', model);
    const rows = [
      [
        'Statistics and histogram',
        cell(ours, 'total', time),
        '',
        cell(ours, 'memory', formatBytes),
      ],
    ];
    for (const [label, caseName] of [
      ['readFileSync', 'whole'],
      ['A read stream', 'stream'],
    ]) {
      const plain = await bench.measure(name, caseName, data);
      rows.push([
        label,
        cell(plain, 'total', time),
        times(ours.total / plain.total),
        cell(plain, 'memory', formatBytes),
      ]);
    }
    fs.rmSync(data);
    const target = 'at most 4 times a plain read, in under 200 MB';
    return table(`Statistics of ${name}`, ['', 'Time', 'Ours to it', 'Memory'], rows, target);
  },
} satisfies Suite;
