// `npm run fuzz`: many inputs, each under a cap on time and memory.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { Command } from 'commander';
import { formatBytes, formatCount } from '../../electron/contract/wording';

/** The stack is as small as that of the command line's thread. */
const CAPS = { milliseconds: 5000, heapMb: 512, stackMb: 1, bufferBytes: 256e6, totalBytes: 1.5e9 };

const { inputs, from, match } = new Command('npm run fuzz --')
  .option('--inputs <count>', 'how many inputs to try', Number, 200_000)
  .option(
    '--from <number>',
    'the first input; with the same seeds, a number always gives the same one',
    Number,
    0,
  )
  .option('--match <pattern>', 'use only the seeds that are named like this', '')
  .parse()
  .opts();

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'netloupe-fuzz-'));
const counts = { opened: 0, refused: 0, errors: 0 };
const kinds = new Set<string>();
let slowest = { milliseconds: 0 };

/** Faults are of one kind if they are thrown at one place. The first of each is printed. */
function report({ input, seed }, error: string) {
  counts.errors++;
  const [message, ...frames] = error.split('\n');
  const place = frames.find((frame) => frame.includes('electron'));
  const kind = place && !message.includes('our words') ? place : seed + message.slice(0, 40);
  if (!kinds.has(kind)) console.log(`\nInput ${input} (${seed}): ${error.slice(0, 1500)}`);
  kinds.add(kind);
}

/** Runs a worker until it ends or must be stopped, and gives the number to go on from. */
function runFrom(first: number, end: number) {
  const worker = new Worker(new URL('./worker.mjs', import.meta.url), {
    workerData: { from: first, end, folder, match },
    resourceLimits: { maxOldGenerationSizeMb: CAPS.heapMb, stackSizeMb: CAPS.stackMb },
  });
  let [current, timer, next, isStopped] = [undefined, undefined, end, false];
  function stop(error: string) {
    if (isStopped) return;
    isStopped = true;
    report(current, error);
    next = current.input + 1;
    worker.removeAllListeners('message').terminate();
  }
  // The heap's cap does not cover buffers, and an input that never ends does not report its own.
  const watch = setInterval(() => {
    if (process.memoryUsage.rss() > CAPS.totalBytes) stop('it fills the memory');
  }, 50);
  worker.on('message', ({ begun, outcome, error, milliseconds, arrayBuffers }) => {
    clearTimeout(timer);
    if (begun) {
      current = begun;
      if (begun.input % 10_000 === 0) console.error(`At input ${formatCount(begun.input)}`);
      timer = setTimeout(stop, CAPS.milliseconds, `it takes over ${CAPS.milliseconds} ms`);
      return;
    }
    if (milliseconds > slowest.milliseconds) slowest = { ...current, milliseconds };
    if (arrayBuffers > CAPS.bufferBytes) stop(`it allocates ${formatBytes(arrayBuffers)}`);
    else if (error) report(current, error);
    else counts[outcome]++;
  });
  return new Promise<number>((resolve, reject) => {
    worker.on('error', (error) => (current ? stop(error.message) : reject(error)));
    worker.on('exit', () => {
      clearTimeout(timer);
      clearInterval(watch);
      resolve(next);
    });
  });
}

for (let next = from; next < from + inputs;) next = await runFrom(next, from + inputs);

const { opened, refused, errors } = counts;
console.log(`
inputs       ${formatCount(opened + refused + errors)}
opened       ${formatCount(opened)}
refused      ${formatCount(refused)}
faults       ${formatCount(errors)}, of ${kinds.size} kinds
slowest      ${Math.round(slowest.milliseconds)} ms: input ${slowest.input} (${slowest.seed})
peak memory  ${formatBytes(process.resourceUsage().maxRSS * 1024)}
duration     ${Math.round(process.uptime())} s`);

if (inputs === 1) console.log(`Its files are in ${folder}`);
else fs.rmSync(folder, { recursive: true });
process.exitCode = errors > 0 ? 1 : 0;
