// The thread that tries inputs, so that one which hangs or fills the heap can be stopped.
import v8 from 'node:v8';
import { parentPort, workerData } from 'node:worker_threads';
import { Campaign } from './campaign';
import { SEEDS } from './seeds';

const { from, end, folder, match } = workerData;
const seeds = SEEDS.filter(({ name }) => new RegExp(match).test(name));
if (seeds.length === 0) throw new Error(`No seed is named like ${match}`);
const campaign = new Campaign(seeds, folder);

for (let input = from; input < end; input++) {
  const seed = campaign.seedOf(input).name;
  parentPort.postMessage({ begun: { input, seed } });
  const start = performance.now();
  const result = await campaign.run(input).then(
    (outcome) => ({ outcome }),
    (error) => ({ error: error.stack ?? String(error) }),
  );
  // Buffers count here as soon as they are allocated, even if their pages are never touched.
  const arrayBuffers = v8.getHeapStatistics().external_memory;
  parentPort.postMessage({ ...result, milliseconds: performance.now() - start, arrayBuffers });
}
