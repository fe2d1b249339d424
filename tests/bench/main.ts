// `npm run bench`. It runs in the project's root, and prints its tables on standard output.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { GROWING, WEIGHTED, onDisk, realModels } from './models';
import { report, type Results } from './report';
import { inFreshProcess, repeated } from './trials';
import { inWindow } from './window';

function positive(text: string) {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a positive number.');
}

const program = new Command('npm run bench --')
  .description('Times the engine and the window on real and generated models.')
  .argument('[files...]', 'models to time instead')
  .option('--match <pattern>', 'only the models whose name matches this regular expression')
  .option('--runs <count>', 'how many runs each median is taken over', positive, 3)
  .option('--limit <seconds>', 'when to give up on a run', positive, 120)
  .option('--no-baselines', 'leave out protobufjs and dagre')
  .option('--no-window', 'leave out the real window')
  .option('--json', 'print the figures as JSON')
  .parse();
const { match, runs, limit, baselines, window, json } = program.opts();

// npm runs scripts in the project's root; relative paths mean the folder it was called from.
const given = program.args.map((file) => onDisk(path.resolve(process.env.INIT_CWD ?? '.', file)));
const subjects = (given.length > 0 ? given : [...realModels(), ...GROWING, ...WEIGHTED]).filter(
  ({ name }) => new RegExp(match ?? '').test(name),
);
if (subjects.length === 0) program.error(`No model's name matches ${match}.`);

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'netloupe-bench-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

/** The fewest boxes on which dagre has run out of time. It is not tried on many more. */
let tooManyForDagre = Infinity;

async function measureAll(name: string, file: string) {
  const cases = {};
  async function take(label: string, run = () => inFreshProcess(label, file, limit)) {
    console.error(`${name}: ${label}`);
    cases[label] = await repeated(runs, run);
  }

  for (const label of ['first', 'expanded', 'flat']) await take(label);
  if (baselines && file.endsWith('.onnx')) await take('protobufjs');
  if (baselines && cases.flat.boxes < 2 * tooManyForDagre) {
    await take('dagre');
    if (cases.dagre.failure?.startsWith('over')) {
      tooManyForDagre = Math.min(tooManyForDagre, cases.flat.boxes);
    }
  } else if (baselines) {
    cases.dagre = { failure: 'not tried' };
  }
  if (window) await take('window', () => inWindow(file, folder, limit));
  return cases;
}

const results: Results = {};
for (const { name, file } of subjects) results[name] = await measureAll(name, file(folder));

const machine = `${os.cpus()[0]?.model}, ${os.availableParallelism()} cores, Node ${process.versions.node}`;
console.log(
  json ? JSON.stringify({ machine, results }, null, 2) : `${machine}\n\n${report(results)}`,
);
