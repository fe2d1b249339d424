// `npm run bench`. It runs in the project's root, and prints its tables on standard output.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { SUITES, type Bench } from './suite';
import { inFreshProcess, repeated } from './trials';

function positive(text: string) {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a positive number.');
}

const program = new Command('npm run bench --')
  .description('Times the engine and the window on real and generated models.')
  .argument('[files...]', 'models to time instead, in the suite "models"')
  .addOption(new Option('--suite <names...>', 'only these suites').choices(Object.keys(SUITES)))
  .option('--match <pattern>', 'only the models whose name matches this regular expression')
  .option('--runs <count>', 'how many runs each median is taken over', positive, 3)
  .option('--limit <seconds>', 'when to give up on a run', positive, 120)
  .option('--no-baselines', 'leave out protobufjs and dagre')
  .option('--no-window', 'leave out the real window')
  .option('--json', 'print the figures as JSON')
  .parse();
const { suite: chosen, match, runs, limit, baselines, window, json } = program.opts();

// npm runs scripts in the project's root; relative paths mean the folder it was called from.
const files = program.args.map((file) => path.resolve(process.env.INIT_CWD ?? '.', file));
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'netloupe-bench-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

/** By suite, then subject, then case. */
const results = {};

async function runSuite(name: string) {
  const suite = await SUITES[name]();
  const bench: Bench = {
    ...{ folder, files, limit, baselines, window },
    wants: (subject) => new RegExp(match ?? '').test(subject),
    measure: (subject, caseName, ...args) =>
      bench.repeat(subject, caseName, () =>
        inFreshProcess([name, caseName, ...args], limit, suite.flags?.[caseName]),
      ),
    async repeat(subject, label, run) {
      console.error(`${name}: ${subject}: ${label}`);
      const cases = ((results[name] ??= {})[subject] ??= {});
      return (cases[label] = await repeated(runs, run));
    },
  };
  return suite.run(bench);
}

const reports = [];
for (const name of chosen ?? (files.length > 0 ? ['models'] : Object.keys(SUITES))) {
  const report = await runSuite(name);
  if (results[name]) reports.push(report);
}
if (reports.length === 0) program.error('There is nothing to measure: no model matches.');

const machine = `${os.cpus()[0]?.model}, ${os.availableParallelism()} cores, Node ${process.versions.node}`;
console.log(
  json ? JSON.stringify({ machine, results }, null, 2) : [machine, ...reports].join('\n\n'),
);
