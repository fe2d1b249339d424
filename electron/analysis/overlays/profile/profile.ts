import { median } from 'd3';
import { counted, formatCount, formatShare } from '../../../contract/wording';
import type { ByteSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import { subJob, isPause, type Job } from '../../../model/job';
import { NONE } from '../../../model/model';
import type { GraphId, Model, Operation, OperationId } from '../../../model/model';
import { AmountColumn, DeviceColumn, LabelColumn, overlayOf, type Overlay } from '../result';
import { readTrace, type Kernel, type Kernels, type Trace } from './kernels';
import { Tracer } from './tracer';

/** A kernel, and the operations that it may have come from. */
interface Traced {
  readonly kernel: Kernel;
  readonly origins: readonly Operation[];
  /** The kernel's own time, without that of the kernels inside it. */
  readonly microseconds: number;
  /** That time in each complete run. */
  readonly byRun: readonly number[];
}

/** Kernels that the runtime adds between the model's own. */
const ADDED: readonly (readonly [operator: RegExp, purpose: string])[] = [
  [/^Memcpy/, 'copies data between devices'],
  [/^Reorder(In|Out)put$/, 'changes the memory layout'],
];

/** Optimisers rename most kernels of some models, but those are then the quick ones. */
const POOR_SHARE = 0.5;

export function* readProfile(file: ByteSource, fileName: string, model: Model): Job<Overlay> {
  const trace = yield* subJob(readTrace(file, fileName), 0, 0.9);
  if (trace.kernels.size === 0) {
    const reason = trace.isCutOff ? 'it is cut off before the first' : 'the model was never run';
    throw new InputError(`${fileName} is an ONNX Runtime profile without kernel times: ${reason}`);
  }

  const note = `Kernel time ${describeRuns(trace)}. A group shows its sum; high is bad.`;
  const time = new AmountColumn({ title: 'Time', note, format: formatMicroseconds });
  const perRun = new AmountColumn({ title: 'Time per run', format: formatMicroseconds });
  const typical = new AmountColumn({
    title: 'Median time',
    note: `Each operation's median of ${counted(trace.runs, 'run')}. A group shows their sum; high is bad.`,
    format: formatMicroseconds,
  });
  const ran = new LabelColumn({ title: 'Kernel' });
  const provider = new DeviceColumn({ title: 'Provider' });
  const hasMedian = trace.runs > 1;
  const means = hasMedian && !trace.isCutOff ? [perRun] : [];
  const medians = hasMedian ? [typical] : [];
  const columns = [time, provider, ...means, ...medians, ran];

  const tracer = new Tracer(model);
  const runsOf = new Map<OperationId, number[]>();
  const unmatched = [];
  const all = { kernels: 0, microseconds: 0 };
  const matched = { ...all };
  for (const traced of traceAll(trace.kernels, [model.mainGraph], tracer, trace.runs)) {
    const { kernel, origins, microseconds, byRun } = traced;
    const id = origins.length === 1 ? origins[0].id : NONE;
    time.add(id, microseconds);
    perRun.add(id, microseconds / trace.runs);
    provider.add(id, kernel.provider);
    ran.add(id, kernelLabel(kernel));
    for (const tally of id === NONE ? [all] : [all, matched]) {
      tally.kernels++;
      tally.microseconds += microseconds;
    }
    if (id === NONE) {
      const amount = (hasMedian ? median(byRun) : undefined) ?? microseconds;
      const figures = columns.map((column) =>
        column === time ? microseconds : column === typical ? amount : undefined,
      );
      typical.add(NONE, amount);
      unmatched.push({ name: kernel.name, detail: explain(traced, tracer), amount, figures });
    } else {
      const earlier = runsOf.get(id);
      runsOf.set(
        id,
        byRun.map((each, run) => each + (earlier?.[run] ?? 0)),
      );
    }
    if (isPause(all.kernels)) yield 0.9;
  }
  for (const [id, byRun] of hasMedian ? runsOf : []) typical.add(id, median(byRun) ?? NaN);

  const isPoorMatch =
    matched.microseconds <= POOR_SHARE * all.microseconds &&
    matched.kernels <= POOR_SHARE * all.kernels;
  const sentences = [
    `${formatCount(matched.kernels)} of ${counted(all.kernels, 'kernel')} matched, with ` +
      `${formatShare(matched.microseconds, all.microseconds)} of the ` +
      `${formatMicroseconds(all.microseconds)} ${describeRuns(trace)}.`,
    isPoorMatch &&
      'The profile may be of another model, or of one that was compiled into few kernels.',
    trace.isCutOff && 'The file is cut off.',
  ];
  const [ranking, ...others] = [...medians, time];
  const mostUsefulFirst = [ranking, ran, provider, ...others, ...means];
  const reading = {
    columns,
    mostUsefulFirst,
    devices: provider,
    unmatched,
    sentences,
    isPoorMatch,
  };
  return overlayOf(model, { kind: 'profile', runs: trace.runs, ...reading });
}

function* traceAll(
  kernels: Kernels,
  graphs: readonly GraphId[],
  tracer: Tracer,
  runs: number,
): Generator<Traced> {
  for (const kernel of kernels.values()) {
    const origins = tracer.originsOf(kernel, graphs);
    const inner = [...(kernel.inner?.values() ?? [])];
    const own = (timeOf: (kernel: Kernel) => number): number =>
      Math.max(
        0,
        inner.reduce((rest, each) => rest - timeOf(each), timeOf(kernel)),
      );
    yield {
      kernel,
      origins,
      microseconds: own(({ microseconds }) => microseconds),
      byRun: Array.from({ length: runs }, (_, run) => own(({ byRun }) => byRun.get(run) ?? 0)),
    };
    const subgraphs = origins.flatMap(({ subgraphs }) => subgraphs);
    if (kernel.inner) yield* traceAll(kernel.inner, subgraphs, tracer, runs);
  }
}

/** The operator that ran, which optimisation may have put in place of the model's. */
function kernelLabel({ name, operator }: Kernel): string {
  return /_nchwc(_token_\d+)?$/.test(name) ? `${operator} (NCHWc)` : operator;
}

function explain({ kernel, origins }: Traced, tracer: Tracer): string {
  const { operator, provider } = kernel;
  const namesake = tracer.namesakeOf(kernel);
  const reason =
    origins.length > 1
      ? `fits ${counted(origins.length, 'operation')}`
      : namesake
        ? `the operation of this name is ${namesake}`
        : ADDED.find(([pattern]) => pattern.test(operator))?.[1];
  return [[operator, provider].filter(Boolean).join(' on '), reason].filter(Boolean).join(': ');
}

function describeRuns({ runs, isCutOff }: Trace): string {
  if (runs === 0) return 'in an unfinished run';
  return `in ${isCutOff ? 'at least ' : ''}${counted(runs, 'run')}${runs > 1 ? ' together' : ''}`;
}

function formatMicroseconds(microseconds: number): string {
  const [size, unit] =
    microseconds < 999.5 ? [1, 'µs'] : microseconds < 999_500 ? [1e3, 'ms'] : [1e6, 's'];
  return `${Number((microseconds / size).toPrecision(3))} ${unit}`;
}
