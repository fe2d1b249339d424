// The targets for large models, each a ratio to a baseline that is measured in turns with it.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { formatBytes } from '../../../electron/contract/wording';
import { realModels } from '../models';
import type { Bench, Suite } from '../suite';
import { cell, table, time, times } from '../table';
import { OPERATIONS_A_LAYER, transformerOnnx } from '../transformer';
import type { Figures } from '../trials';
import { clickingAndUnfolding, coldStart, inWindow, opening } from '../window';

const CLI = 'out/main/cli.js';
const BERT = path.resolve('resources/samples/bert-1k.onnx');

/** protobufjs decodes a whole file into objects, and nothing more is done. */
const PLAIN_DECODE = `require('protobufjs').loadSync('proto/onnx.proto').lookupType('ModelProto')
  .decode(require('node:fs').readFileSync(process.argv[1]))`;

const BLANK_WINDOW = `const { app, BrowserWindow } = require('electron');
  app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 900 })
    .loadURL('data:text/html,<html data-state=ready>.'))`;

/** Preloaded into a Node process, to write its resource usage to descriptor 3. */
const REPORT_USAGE = `data:text/javascript,import fs from 'node:fs';
  process.on('exit', () => fs.writeSync(3, JSON.stringify(process.resourceUsage())))`;

type Side = () => Figures | Promise<Figures>;

interface Comparison {
  name: string;
  usesWindow: boolean;
  /** The greatest ratio that is wanted, by figure. One that is null is only shown. */
  targets: Record<string, number | null>;
  /** Makes the files, and gives the measurement and its baseline. */
  prepare(bench: Bench): [Side, Side];
}

const COMPARISONS: Comparison[] = [
  {
    name: 'draw --json of a million, against plain decode',
    usesWindow: false,
    targets: { time: 1.25, memory: 0.75, processor: null },
    prepare(bench) {
      const file = transformer(bench, 1_000_000);
      return [
        () => inNode(bench, CLI, 'draw', '--json', file),
        () => inNode(bench, '-e', PLAIN_DECODE, file),
      ];
    },
  },
  {
    name: 'A million in the window, against plain decode',
    usesWindow: true,
    targets: { open: 1 },
    prepare(bench) {
      const file = transformer(bench, 1_000_000);
      function decode() {
        const figures = inNode(bench, '-e', PLAIN_DECODE, file);
        return 'failure' in figures ? figures : { open: figures.time };
      }
      return [() => inWindow(opening, file, bench), decode];
    },
  },
  {
    name: 'moe-50k in the window, against bert-1k',
    usesWindow: true,
    targets: { open: 2.5 },
    prepare(bench) {
      const moe = realModels().find(({ name }) => name === 'moe-50k.onnx');
      return [
        () => (moe ? inWindow(opening, moe.file(bench.folder), bench) : { failure: 'no corpus' }),
        () => inWindow(opening, BERT, bench),
      ];
    },
  },
  {
    name: 'First steps at 500,000, against bert-1k',
    usesWindow: true,
    targets: { fold: 3, click: 3 },
    prepare(bench) {
      function firstSteps(file: string) {
        const geometry = execFileSync(process.execPath, [CLI, 'draw', '--json', file]);
        return () => inWindow(clickingAndUnfolding(JSON.parse(`${geometry}`)), file, bench);
      }
      return [firstSteps(transformer(bench, 500_000)), firstSteps(BERT)];
    },
  },
  {
    name: 'Double-click on bert-1k, against a blank window',
    usesWindow: true,
    targets: { time: 1.25 },
    prepare({ folder }) {
      const blank = path.join(folder, 'blank.cjs');
      fs.writeFileSync(blank, BLANK_WINDOW);
      return [
        async () => ({ time: await coldStart('.', path.join(folder, 'app-profile'), BERT) }),
        async () => ({ time: await coldStart(blank, path.join(folder, 'blank-profile')) }),
      ];
    },
  },
  {
    name: 'diff of a million, against 100,000',
    usesWindow: false,
    targets: { time: 12, processor: null },
    prepare(bench) {
      function diff(operations: number) {
        const files = [transformer(bench, operations), transformer(bench, operations, 'Relu')];
        return () => inNode(bench, CLI, 'diff', ...files);
      }
      return [diff(1_000_000), diff(100_000)];
    },
  },
];

/** With names as short as GPT-2's, a million operations take 148 MB. */
function transformer({ folder }: Bench, operations: number, activation = 'Gelu') {
  const file = path.join(folder, `${activation}-${operations}.onnx`);
  const rename = (text: string) =>
    text
      .replaceAll('layers', 'h')
      .replaceAll('attention', 'attn')
      .replaceAll('_output_0', '_o')
      .replaceAll('Gelu', activation);
  if (!fs.existsSync(file)) {
    fs.writeFileSync(file, transformerOnnx(operations / OPERATIONS_A_LAYER, rename));
  }
  return file;
}

/** A whole process, with Node's own limits. Status 1 only says that `diff` found changes. */
function inNode({ limit }: Bench, ...args: string[]): Figures {
  const start = performance.now();
  const { status, error, output } = spawnSync(
    process.execPath,
    ['--import', REPORT_USAGE, ...args],
    { stdio: ['ignore', 'ignore', 'inherit', 'pipe'], timeout: limit * 1000 },
  );
  const elapsed = performance.now() - start;
  if (status !== 0 && !(status === 1 && args.includes('diff'))) {
    return { failure: error?.code === 'ETIMEDOUT' ? `over ${limit} s` : 'crashed' };
  }
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(`${output[3]}`);
  return { time: elapsed, memory: maxRSS * 1024, processor: (userCPUTime + systemCPUTime) / 1000 };
}

async function inTurn(subject: Side, baseline: Side): Promise<Figures> {
  const base = await baseline();
  const figures = 'failure' in base ? base : await subject();
  if ('failure' in figures) return figures;
  const entries = Object.entries(base).map(([key, value]) => [`baseline ${key}`, value]);
  return { ...figures, ...Object.fromEntries(entries) };
}

async function run(bench: Bench) {
  const rows = [];
  for (const { name, usesWindow, targets, prepare } of COMPARISONS) {
    if (!bench.wants(name) || (usesWindow && !bench.window)) continue;
    const sides = prepare(bench);
    const figures = await bench.repeat(name, 'in turns', () => inTurn(...sides));
    for (const [key, target] of Object.entries(targets)) {
      const format = key === 'memory' ? formatBytes : time;
      rows.push([
        `${name}: ${key}`,
        cell(figures, key, format),
        cell(figures, `baseline ${key}`, format),
        times(figures[key] / figures[`baseline ${key}`]),
        target ? times(target) : '',
      ]);
    }
  }
  return table('The core', ['Figure', 'Netloupe', 'Baseline', 'Ratio', 'Target'], rows);
}

export default { cases: {}, run } satisfies Suite;
