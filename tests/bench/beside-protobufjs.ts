import fs from 'node:fs';
import { formatBytes } from '../../electron/contract/wording';
import type { Subject } from './models';
import type { Suite } from './suite';
import { cell, table, time, times } from './table';
import { stopwatch } from './trials';

interface BinaryFormat {
  title: string;
  subjects(): Subject[];
  /** Imports the format's reader. Neither side is timed while it loads its code. */
  loadReader(): Promise<unknown>;
  /** Imports the generated decoders, and gives what decodes a whole file with them. */
  loadDecoder(): Promise<(bytes: Buffer) => unknown>;
}

/** A suite that times reading a file into a model beside protobufjs's plain decode of it. */
export function besideProtobufjs({
  title,
  subjects,
  loadReader,
  loadDecoder,
}: BinaryFormat): Suite {
  return {
    cases: {
      async read(file) {
        const { readModel } = await import('../../electron/document/open/read');
        await loadReader();
        const { figures, timed } = stopwatch();
        await timed('total', () => readModel(file));
        return figures;
      },
      async protobufjs(file) {
        const decode = await loadDecoder();
        const { figures, timed } = stopwatch();
        await timed('total', () => decode(fs.readFileSync(file)));
        return figures;
      },
    },

    async run(bench) {
      const rows = [];
      for (const subject of subjects().filter(({ name }) => bench.wants(name))) {
        const { name } = subject;
        const file = subject.file(bench.folder);
        const ours = await bench.measure(name, 'read', file);
        const plain = bench.baselines ? await bench.measure(name, 'protobufjs', file) : undefined;
        rows.push([
          name,
          formatBytes(fs.statSync(file).size),
          ...[ours, plain].flatMap((each) => [
            cell(each, 'total', time),
            cell(each, 'memory', formatBytes),
          ]),
          times(ours.total / plain?.total),
        ]);
      }
      const headings = ['Model', 'Size', 'Read', 'Memory', 'protobufjs', 'Its memory', 'Ratio'];
      return table(title, headings, rows, 'within twice the time of protobufjs’s plain decode');
    },
  };
}
