// How fast a text that is nearly all weights is read, and whether memory grows with them.
import fs from 'node:fs';
import path from 'node:path';
import { formatBytes } from '../../../electron/contract/wording';
import type { Suite } from '../suite';
import { cell, speed, table, time } from '../table';
import { SPELLINGS, writeDump } from '../text-dumps';
import { stopwatch } from '../trials';

const SIZES = [100e6, 400e6];

export default {
  cases: {
    async read(file) {
      const { readModel } = await import('../../../electron/document/open/read');
      const { figures, timed } = stopwatch();
      await timed('total', () => readModel(file));
      return figures;
    },
  },

  async run(bench) {
    const rows = [];
    const file = path.join(bench.folder, 'dump.txt');
    for (const spelling of Object.keys(SPELLINGS)) {
      for (const wanted of SIZES) {
        const name = `${spelling}, ${wanted / 1e6} MB`;
        if (!bench.wants(name)) continue;
        writeDump(file, spelling, wanted);
        const { size } = fs.statSync(file);
        const figures = await bench.measure(name, 'read', file);
        rows.push([
          name,
          cell(figures, 'total', time),
          cell(figures, 'total', (ms) => speed(size, ms)),
          cell(figures, 'memory', formatBytes),
        ]);
      }
    }
    const target = '50 MB/s or more, in memory that does not grow with the weights';
    return table('Reading text', ['Weights', 'Read', 'Speed', 'Memory'], rows, target);
  },
} satisfies Suite;
