// What a run found, in sentences. The window and the command line say the same.
import type { Divergence, TraceComparison } from '../../analysis/run/divergence';
import { isMask, type FirstNonFinite } from '../../analysis/run/non-finite';
import { AGREEMENT } from '../../analysis/run/pairing';
import { infinitiesIn, nonFiniteIn, type Summary } from '../../analysis/run/summary';
import type { Failure, Trace } from '../../analysis/run/trace';
import { formatRatio } from '../../contract/run-api';
import { asSentence, counted, formatCount, formatMeasure, listFirst } from '../../contract/wording';
import { NONE, innerGraphs, type Model, type OperationId, type ValueId } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { formatShape } from '../../model/value-type';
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

/** Where the reference has a NaN or Inf, it says whose values it speaks of. */
export function describeNonFinite({
  subject,
  trace,
  nonFinite,
  nonFiniteInReference,
}: Run): string {
  const text = describeFirstNonFinite(trace, nonFinite);
  return nonFiniteInReference ? `${subject.name}: ${text}` : text;
}

function describeFirstNonFinite(trace: Trace, nonFinite: FirstNonFinite | undefined): string {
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
  const { divergence, drops, values, ceiling } = comparison;
  const outputs = describeOutputs(run.trace.model, comparison);
  if (divergence) return `${describeParting(run, comparison, divergence)} ${outputs}`;
  const results = [...values.values()].filter(({ ours }) => ours.value.origin === 'result');
  if (results.length === 0)
    return 'No result has a counterpart of its shape, so nothing could be compared.';
  if (ceiling < AGREEMENT && drops.length > 0)
    return `No operation stands out: the largest loss that lasts is ${formatRatio(drops[0].decibels)}. ${outputs}`;
  const differing = results.filter(({ isNamed, ratio }) => isNamed && ratio < ceiling).length;
  const compared = `the ${counted(results.length, 'result')} compared`;
  return differing > 0
    ? `No operation stands out, though ${formatCount(differing)} of ${compared} ${differing === 1 ? 'differs' : 'differ'}. ${outputs}`
    : `They do not part in ${compared}. ${outputs}`;
}

function describeParting(
  { trace: { model }, subject, reference }: Run,
  { drops, values }: TraceComparison,
  { operation, value }: Divergence,
): string {
  const drop = drops.find((each) => each.value === value);
  const from = drop && Number.isFinite(drop.before) ? ` from ${formatRatio(drop.before)}` : '';
  const fall = drop ? `: signal to noise falls${from} to ${formatRatio(drop.after)}` : '';
  const isMissing = (id: ValueId): boolean =>
    model.values[id]?.origin === 'result' && !model.values[id].layout && !values.has(id);
  // In a quantized model the unpaired inputs are steps of a unit, and no gap.
  const mayHaveGap = (subject.dump ?? reference?.dump) !== undefined || !values.has(value);
  const hasGap = mayHaveGap && model.operations[operation].inputs.some(isMissing);
  return `They part at ${hasGap ? 'or before ' : ''}${mention(model, operation)}${fall}.`;
}

function describeOutputs(model: Model, { values, atOutputs, mismatches }: TraceComparison): string {
  const { outputs } = model.graphs[model.mainGraph];
  if (mismatches.some(({ ours }) => outputs.includes(ours.value.id)))
    return 'The outputs differ in shape.';
  if (atOutputs === undefined) return 'The outputs were not compared.';
  const left = outputs.filter((id) => !values.has(id)).length;
  const rest = left > 0 ? `, with ${formatCount(left)} not compared` : '';
  return atOutputs === Infinity
    ? `The outputs are equal${rest}.`
    : `The worst output is at ${formatRatio(atOutputs)}${rest}.`;
}

export function notesOnInputs({ inputs }: Run): string[] {
  const generated = [...inputs.values()].filter(({ isGenerated }) => isGenerated).length;
  if (generated === 0) return [];
  const which = generated === inputs.size ? 'The inputs' : 'Some inputs';
  return [`${which} are generated, and may miss a problem that real data would show.`];
}

/** What the findings do not cover. */
export function notesOnCoverage(run: Run): string[] {
  const { subject, reference, trace, comparison, nonFiniteInReference } = run;
  const notes = comparison ? notesOnComparison(comparison) : [];
  if (reference && comparison && nonFiniteInReference)
    notes.unshift(
      `${reference.name}: ${describeFirstNonFinite(comparison.reference, nonFiniteInReference)}`,
    );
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

function notesOnComparison({ values, mismatches, differingInputs }: TraceComparison): string[] {
  const notes = differingInputs
    .slice(0, MAX_NAMES)
    .map(
      ({ ours, ratio }) =>
        `The input “${ours.value.name}” already differs, at ${formatRatio(ratio)}.`,
    );
  if (mismatches.length > 0) {
    const shapes = mismatches.map(
      ({ ours, theirs }) =>
        `“${ours.value.name}” (${formatShape(ours.observation.shape)} against ${formatShape(theirs.observation.shape)})`,
    );
    notes.push(`Not compared, since their shapes differ: ${listFirst(shapes, MAX_NAMES)}.`);
  }
  const moved = [...values.values()].filter(({ alignment }) => alignment !== 'asIs').length;
  if (moved > 0) notes.push(`The channel axis was moved to compare ${counted(moved, 'value')}.`);
  return notes;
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
function opaqueOperationsOf({ model, observations, failure }: Trace): OperationId[] {
  const seen = new Set([...observations.keys()].map((id) => model.values[id].graph));
  return model.operations.flatMap((operation) => {
    const bodies = innerGraphs(operation).filter((id) => model.graphs[id].operations.length > 0);
    const isSeen = (id: ValueId): boolean => observations.has(id);
    // An operation on sequences may have no value that shows.
    const showsNothing = !operation.inputs.some(isSeen) && operation.graph === model.mainGraph;
    const hasRun = operation.outputs.some(isSeen) || (showsNothing && !failure);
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
