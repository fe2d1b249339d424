// Renaming an input of a model that is far larger than the memory which that may take.
import fs from 'node:fs';
import path from 'node:path';
import { formatBytes } from '../../../electron/contract/wording';
import { heavyOnnx, writeSparse } from '../../support/heavy-onnx';
import type { Suite } from '../suite';
import { cell, table, time } from '../table';
import { peakMemory, stopwatch } from '../trials';

const [WEIGHTS, BYTES_EACH] = [30, 1e8];

export default {
  cases: {
    async rename(file) {
      const { Document } = await import('../../../electron/document/document');
      const { runInTurns } = await import('../../../electron/document/worker/job-runner');
      const { figures, timed } = stopwatch();
      const edits = [{ kind: 'rename', from: 'x0', to: 'image' }] as const;
      await timed('total', async () => {
        const document = await Document.open(file);
        await runInTurns(document.save({ what: 'edited', kind: 'onnx', edits }, `${file}.copy`));
      });
      fs.rmSync(`${file}.copy`);
      return { ...figures, resident: peakMemory() };
    },
  },

  async run(bench) {
    const name = 'Renaming an input of 3 GB';
    if (!bench.wants(name)) return '';
    const file = path.join(bench.folder, 'sparse.onnx');
    writeSparse(file, heavyOnnx(WEIGHTS, BYTES_EACH));
    const figures = await bench.measure(name, 'rename', file);
    const row = [name, cell(figures, 'total', time), cell(figures, 'resident', formatBytes)];
    const headings = ['', 'Open, check and save', 'Memory of the whole process'];
    return table('Editing', headings, [row], 'under 200 MB');
  },
} satisfies Suite;
