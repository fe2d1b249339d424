// The trace events of an ONNX Runtime profile, summed by kernel.
import { prefixOf, type ByteSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import { asObject, asString, eachInJsonList, type JsonObject } from '../../../io/json';
import { utf8Source } from '../../../io/text';
import type { Job } from '../../../model/job';

export interface Kernel {
  readonly name: string;
  readonly operator: string;
  readonly provider: string;
  /** The node's index in its graph, which optimisation leaves alone and gives no other node. */
  readonly index: number;
  /** The time of all its executions, with those of the kernels inside it. */
  microseconds: number;
  /** That time for each run in which the kernel ran. */
  readonly byRun: Map<number, number>;
  /** The kernels that ran in its branches or its body. */
  inner: Kernels | undefined;
}

export type Kernels = Map<string, Kernel>;

export interface Trace {
  readonly kernels: Kernels;
  readonly runs: number;
  readonly isCutOff: boolean;
}

interface Execution {
  readonly kernel: Kernel;
  readonly start: number;
  /** How many runs had ended before it did. */
  readonly run: number;
}

const ENDING = '_kernel_time';
/** Trace viewers save the same events under a key. */
const LIST_START = /^\s*(?:\{[^[]*"traceEvents"\s*:\s*)?\[/;
const OWN_EVENT = /"cat"\s*:\s*"(Session|Node)"/;
const RUNS_GRAPHS = /^(If|Loop|Scan|SequenceMap|Sampling|\w*(Beam|Greedy)Search)$/;
const MAX_PREAMBLE_LENGTH = 1 << 16;

export function isProfile(start: Buffer): boolean {
  const text = start.toString('latin1');
  return LIST_START.test(text) && OWN_EVENT.test(text);
}

export function* readTrace(file: ByteSource, fileName: string): Job<Trace> {
  const text = utf8Source(file);
  const [opening] = LIST_START.exec(prefixOf(text, MAX_PREAMBLE_LENGTH).toString('latin1')) ?? [
    '[',
  ];
  const kernels: Kernels = new Map();
  // An event is written when it ends, so a loop's comes after those of its body.
  const unclaimed = new Map<unknown, Execution[]>();
  // Runs in several threads overlap, so a thread's own run claims its kernels. A worker of the
  // parallel executor has no run of its own.
  const settle = (thread: unknown, ownRun?: number): void => {
    for (const { kernel, run } of unclaimed.get(thread) ?? [])
      merge(kernels, kernel, ownRun ?? run);
    unclaimed.delete(thread);
  };

  let runs = 0;
  const { isCutOff } = yield* eachInJsonList(text, opening.length - 1, fileName, (item) => {
    const event = asObject(item);
    if (event.cat === 'Session' && event.name === 'model_run') {
      settle(event.tid, runs++);
    } else if (event.cat === 'Node' && asString(event.name).endsWith(ENDING)) {
      const execution = executionOf(event, runs, fileName);
      const earlier = unclaimed.get(event.tid) ?? [];
      if (RUNS_GRAPHS.test(execution.kernel.operator)) claimInner(execution, earlier);
      earlier.push(execution);
      unclaimed.set(event.tid, earlier);
    }
  });
  for (const thread of unclaimed.keys()) settle(thread);
  return { kernels, runs, isCutOff };
}

function executionOf(event: JsonObject, run: number, fileName: string): Execution {
  const name = asString(event.name).slice(0, -ENDING.length);
  const { dur: microseconds, ts } = event;
  if (typeof microseconds !== 'number' || microseconds < 0 || microseconds === Infinity) {
    throw new InputError(`${fileName} gives no valid duration for the kernel “${name}”`);
  }
  const args = asObject(event.args);
  const kernel = {
    name,
    operator: asString(args.op_name),
    provider: asString(args.provider).replace(/ExecutionProvider$/, ''),
    index: Number(args.node_index),
    microseconds,
    byRun: new Map(),
    inner: undefined,
  };
  return { kernel, start: Number(ts), run };
}

function claimInner({ kernel, start }: Execution, earlier: Execution[]): void {
  // Times are whole microseconds: what came just before may start in the same one, and take none.
  const isInside = (other: Execution): boolean =>
    other.start > start || (other.start === start && other.kernel.microseconds > 0);
  const first = earlier.findLastIndex((other) => !isInside(other)) + 1;
  for (const inner of earlier.splice(first))
    merge((kernel.inner ??= new Map<string, Kernel>()), inner.kernel);
}

/** `run` is undefined while the kernel is only gathered under the one that runs it. */
function merge(kernels: Kernels, kernel: Kernel, run?: number): void {
  const key = `${kernel.index} ${kernel.operator} ${kernel.provider} ${kernel.name}`;
  let known = kernels.get(key);
  if (!known) kernels.set(key, (known = { ...kernel, microseconds: 0, inner: undefined }));
  known.microseconds += kernel.microseconds;
  if (run !== undefined) known.byRun.set(run, (known.byRun.get(run) ?? 0) + kernel.microseconds);
  for (const inner of kernel.inner?.values() ?? [])
    merge((known.inner ??= new Map<string, Kernel>()), inner, run);
}
