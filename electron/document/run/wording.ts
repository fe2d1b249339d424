// What a run found, in sentences. The window and the command line say the same.
import type { TraceComparison } from '../../analysis/run/divergence';
import { isMask } from '../../analysis/run/non-finite';
import { AGREEMENT } from '../../analysis/run/pairing';
import { infinitiesIn, nonFiniteIn, type Summary } from '../../analysis/run/summary';
import type { Failure, Trace } from '../../analysis/run/trace';
import { formatRatio } from '../../contract/run-api';
import { asSentence, counted, formatCount, formatMeasure, listFirst } from '../../contract/wording';
import { NONE, innerGraphs, type Model, type OperationId, type ValueId } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import type { Run, Side } from './perform';

const MAX_NAMES = 3;

/** Every large float is a whole number, and would otherwise be written with all its digits. */
export function formatNumber(number: number | bigint, digits = 4): string {
  if (typeof number === 'bigint') return String(number);
  if (Math.abs(number) === Infinity) return number > 0 ? 'Inf' : '-Inf';
  if (Math.abs(number) < 1e7 || Number.isNaN(number)) return formatMeasure(number, digits);
  return Number(number.toPrecision(digits)).toExponential();
}

/** `-4.8 … 5.05`, with an infinite end where there is one, or how many are NaN. */
export function formatRange(summary: Summary, digits = 3): string {
  const { range, nans, shape, positiveInfinities, negativeInfinities } = summary;
  if (nans > 0) return nans === elementCount(shape) ? 'all NaN' : `${formatCount(nans)} NaN`;
  const ends = [
    ...(negativeInfinities > 0 ? ['-Inf'] : []),
    ...(range ? [range.min, range.max].map((end) => formatNumber(end, digits)) : []),
    ...(positiveInfinities > 0 ? ['Inf'] : []),
  ];
  return [...new Set([ends.at(0), ends.at(-1)])].join(' … ');
}

/** `3 NaN, 12 Inf`; empty if all is finite. */
export function formatNonFinite(summary: Summary): string {
  const counts = { NaN: summary.nans, Inf: infinitiesIn(summary) };
  return Object.entries(counts)
    .flatMap(([kind, count]) => (count > 0 ? `${formatCount(count)} ${kind}` : []))
    .join(', ');
}

export function summaryOf({ subject, reference, trace, comparison }: Run): string {
  const values = counted(trace.observations.size, 'value');
  const origin = subject.dump ? `${values} from ${subject.name}` : `${values} of a run`;
  if (!reference || !comparison) return `${origin}.`;
  const other = reference.dump ? reference.name : `a run of ${reference.name}`;
  return `${origin}; ${formatCount(comparison.values.size)} compared with ${other}.`;
}

export function describeFailure(model: Model, { operation, reason }: Failure): string {
  const place = operation === NONE ? '' : ` at ${mention(model, operation)}`;
  return asSentence(`The run stopped${place}: ${reason}`);
}

export function describeNonFinite({ trace, nonFinite }: Run): string {
  const { model, observations } = trace;
  const observed = nonFinite && observations.get(nonFinite.value);
  if (!nonFinite || !observed) return describeAllClear(trace);
  const { operation, kind, source, isUpperBound } = nonFinite;
  const [word, count] = kind === 'nan' ? ['NaN', observed.nans] : ['Inf', infinitiesIn(observed)];
  const share = `${formatCount(count)} of ${counted(elementCount(observed.shape), 'element')}`;
  const place = `${isUpperBound ? 'at or before' : 'at'} ${mention(model, operation)}`;
  const found = `The first ${word} arises ${place}${count > 0 ? `, in ${share}` : ''}.`;
  if (source !== undefined) {
    const { name, origin } = model.values[source];
    return `${found} It comes from the ${origin === 'input' ? 'input' : 'weight'} “${name}”.`;
  }
  const isHalf = kind === 'infinity' && observed.elementType === 'float16';
  return isHalf ? `${found} float16 ends at 65,504.` : found;
}

function describeAllClear({ model, observations, failure }: Trace): string {
  const holders = [...observations].filter(([, summary]) => nonFiniteIn(summary) > 0);
  const masks = holders.filter(([id, summary]) => isMask(model, id, summary)).length;
  const scope = failure ? ' before the run stopped' : '';
  if (holders.length === 0) return `No NaN or Inf in these values${scope}.`;
  const rest =
    masks === holders.length
      ? `The -Inf in ${counted(masks, 'value')} is an attention mask.`
      : `Constants, inputs or masks bring them into ${counted(holders.length, 'value')}.`;
  return `No operation makes a NaN or Inf${scope}. ${rest}`;
}

export function describeDivergence(run: Run, comparison: TraceComparison): string {
  const { model } = run.trace;
  const { divergence, drops, values, atOutputs, ceiling } = comparison;
  const ends =
    atOutputs === undefined
      ? 'The outputs were not compared.'
      : atOutputs === Infinity
        ? 'The outputs are equal.'
        : `The worst output is at ${formatRatio(atOutputs)}.`;
  if (divergence) {
    const drop = drops.find(({ value }) => value === divergence.value);
    const from = drop && Number.isFinite(drop.before) ? ` from ${formatRatio(drop.before)}` : '';
    const fall = drop ? `: signal to noise falls${from} to ${formatRatio(drop.after)}` : '';
    const isMissing = (id: ValueId): boolean =>
      model.values[id]?.origin === 'result' && !model.values[id].layout && !values.has(id);
    const isOfDump = (run.subject.dump ?? run.reference?.dump) !== undefined;
    const hasGap = isOfDump && model.operations[divergence.operation].inputs.some(isMissing);
    return `They part at ${hasGap ? 'or before ' : ''}${mention(model, divergence.operation)}${fall}. ${ends}`;
  }
  if (![...values.values()].some(({ ours }) => ours.value.origin === 'result'))
    return 'No result has a counterpart of its shape, so nothing could be compared.';
  if (ceiling === AGREEMENT || drops.length === 0) return `They do not part. ${ends}`;
  return `No operation stands out: the largest loss that lasts is ${formatRatio(drops[0].decibels)}. ${ends}`;
}

export function notesOn({ subject, reference, inputs, trace, comparison }: Run): string[] {
  const notes: string[] = [];
  const generated = [...inputs.values()].filter(({ isGenerated }) => isGenerated).length;
  if (generated > 0) {
    const which = generated === inputs.size ? 'The inputs' : 'Some inputs';
    notes.push(`${which} are generated, and may miss a fault that real data would show.`);
  }
  const otherFailure = comparison?.reference.failure;
  if (reference && otherFailure)
    notes.push(`${reference.name}: ${describeFailure(reference.model, otherFailure)}`);
  const opaque = subject.dump ? [] : opaqueOperationsOf(trace);
  if (opaque.length > 0) {
    const names = listFirst(
      opaque.map((id) => mention(trace.model, id)),
      MAX_NAMES,
    );
    notes.push(`No values were seen inside ${names}.`);
  }
  return [...notes, ...[subject, reference].flatMap(unmatchedIn)];
}

function unmatchedIn(side: Side | undefined): string[] {
  if (!side?.dump?.unmatched.length) return [];
  const { unmatched } = side.dump;
  const names = listFirst(
    unmatched.map(({ name, error }) => `“${name}”${error ? ` (${error})` : ''}`),
    MAX_NAMES,
  );
  return [`${counted(unmatched.length, 'array')} of ${side.name} could not be placed: ${names}.`];
}

/** The operations that ran their graphs inside the runtime. */
function opaqueOperationsOf({ model, observations }: Trace): OperationId[] {
  const seen = new Set([...observations.keys()].map((id) => model.values[id].graph));
  return model.operations.flatMap((operation) => {
    const bodies = innerGraphs(operation).filter((id) => model.graphs[id].operations.length > 0);
    const hasRun = operation.outputs.some((id) => observations.has(id));
    return hasRun && bodies.length > 0 && !bodies.some((id) => seen.has(id)) ? operation.id : [];
  });
}

/** `Conv “/block2/conv2/Conv”`. One without a name goes by its result. */
function mention({ operations, values }: Model, id: OperationId): string {
  const { name, operator, outputs } = operations[id];
  const result = values[outputs[0]]?.name;
  if (name) return `${operator.name} “${name}”`;
  return result ? `the ${operator.name} that gives “${result}”` : operator.name;
}
