import fs from 'node:fs';
import path from 'node:path';
import { formatBytes, formatCount } from '../../../electron/contract/wording';
import { besideProtobufjs } from '../beside-protobufjs';
import { DUMPS, OPERATORS_A_LAYER, writeDump, writeNetwork } from '../geir-models';
import { generated } from '../models';
import type { Bench, Suite } from '../suite';
import { cell, speed, table, time } from '../table';

const DUMP_SIZE = 300e6;

const network = (operators: number, numbersAFilter: number) =>
  generated(
    `${formatCount(operators)} operators, filters of ${formatBytes(4 * numbersAFilter)}`,
    (file) => writeNetwork(file, operators / OPERATORS_A_LAYER, numbersAFilter),
    'air',
  );

const binary = besideProtobufjs({
  title: 'Reading GE IR',
  subjects: () => [network(50_000, 64), network(5000, 25_000)],
  loadReader: () => import('../../../electron/formats/geir/read'),
  async loadDecoder() {
    const { geir } = await import('#generated/geir.js');
    return (bytes) => geir.ModelDef.decode(bytes);
  },
});

async function timeDumps(bench: Bench) {
  const rows = [];
  const file = path.join(bench.folder, 'dump.txt');
  for (const kind of Object.keys(DUMPS).filter(bench.wants)) {
    writeDump(file, kind, DUMP_SIZE);
    const { size } = fs.statSync(file);
    const figures = await bench.measure(kind, 'read', file);
    rows.push([
      kind,
      formatBytes(size),
      cell(figures, 'total', time),
      cell(figures, 'total', (ms) => speed(size, ms)),
      cell(figures, 'memory', formatBytes),
    ]);
  }
  return table(
    'Reading GE dumps',
    ['Dump', 'Size', 'Read', 'Speed', 'Memory'],
    rows,
    '50 MB/s or more',
  );
}

export default {
  cases: binary.cases,
  run: async (bench) => [await binary.run(bench), await timeDumps(bench)].join('\n\n'),
} satisfies Suite;
