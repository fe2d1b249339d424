// One measurement, in a process of its own: `measure.mjs SUITE CASE ARGS…` prints its figures as JSON.
import { SUITES } from './suite';
import { peakMemory } from './trials';

const [suiteName, caseName, ...args] = process.argv.slice(2);
const { cases } = await SUITES[suiteName]();
const idle = process.memoryUsage.rss();
const figures = await cases[caseName](...args);
const memory = peakMemory() - idle;
console.log(JSON.stringify({ ...figures, memory }));
