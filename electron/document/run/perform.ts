// Carries out a request: gets the values of a run or a dump, and compares them with a second one's.
import path from 'node:path';
import { BEFORE } from '../../analysis/diff/both';
import { aligned } from '../../analysis/run/alignment';
import { compareTraces, type TraceComparison } from '../../analysis/run/divergence';
import { matchDump, type MatchedDump } from '../../analysis/run/dump';
import { completeInputs, convertedFor, inputsOf, pairEnds } from '../../analysis/run/inputs';
import type { RunInput, RunInputs } from '../../analysis/run/inputs';
import { firstNonFinite, type FirstNonFinite } from '../../analysis/run/non-finite';
import { Trace, listing } from '../../analysis/run/trace';
import { NO_ASSUMPTIONS } from '../../contract/assumptions';
import type { Reference, RunRequest } from '../../contract/run-api';
import { listFirst } from '../../contract/wording';
import { checkRunnable } from '../../export/models';
import { executionOf } from '../../export/run/execution';
import { InputError, reasonOf } from '../../io/input-error';
import { explaining, subJob, waitFor, type Job } from '../../model/job';
import type { Model, Value, ValueId } from '../../model/model';
import { typeOfTensor, type Tensor } from '../../model/tensor/tensor';
import type { Typing } from '../../model/typing';
import { sizesIn, tensorIn, typesConflict } from '../../model/value-type';
import type { Changes } from '../changes';
import { readModel } from '../open/read';
import { arraysIn, readInputs } from './files';

const MAX_NAMES = 3;

/** A model, and what it is called in sentences. */
export interface Named {
  readonly name: string;
  readonly model: Model;
}

/** A model that is run or, with `dump`, whose values come from the file of that name. */
export interface Side extends Named {
  readonly dump?: MatchedDump;
}

export interface Run {
  readonly subject: Side;
  readonly reference?: Side;
  /** Empty if nothing was run. They are those of the subject's model. */
  readonly inputs: RunInputs;
  readonly trace: Trace;
  readonly nonFinite: FirstNonFinite | undefined;
  readonly comparison?: TraceComparison;
  readonly nonFiniteInReference?: FirstNonFinite;
}

interface Feed {
  readonly inputs: RunInputs;
  readonly typing: Typing;
}

/** All that can be settled without running anything. */
interface Plan {
  readonly subject: Side;
  readonly reference?: Side;
  readonly feed?: Feed;
  /** The feed of another model that is run. */
  readonly otherFeed?: Feed;
}

export function* performRun(open: Named, request: RunRequest, changes?: Changes): Job<Run> {
  const { subject, reference, feed, otherFeed } = yield* subJob(
    planRun(open, request, changes),
    0,
    0,
  );
  const share = reference ? 0.35 : 1;
  const trace = yield* subJob(traceOf(subject, feed), 0, share);
  const nonFinite = yield* subJob(firstNonFinite(trace), share, share);
  const run = { subject, reference, inputs: feed?.inputs ?? new Map(), trace, nonFinite };
  if (!reference) return run;
  const running = explaining(
    `${reference.name} cannot be run`,
    traceOf(reference, otherFeed ?? feed),
  );
  const other = yield* subJob(running, share, 2 * share);
  const nonFiniteInReference = yield* subJob(firstNonFinite(other), 2 * share, 2 * share);
  const comparison = yield* subJob(compareTraces(trace, other), 2 * share, 1);
  return { ...run, comparison, nonFiniteInReference };
}

export function* planRun(open: Named, request: RunRequest, changes?: Changes): Job<Plan> {
  const { model } = open;
  const subject = request.dump === undefined ? open : dumpOn(model, request.dump);
  const reference = request.against && (yield* referenceOf(open, request.against, changes));
  const sides: Side[] = reference ? [subject, reference] : [subject];
  if (sides.every(({ dump }) => dump)) return { subject, reference };
  for (const side of sides) if (!side.dump) checkRunnable(side.model, side.name);

  const other = reference?.model === model ? undefined : reference;
  const pairs = other ? pairEnds(model, other.model, 'inputs') : [];
  const given = new Map([...sides.flatMap(dumpedInputs), ...readInputs(model, request.inputs)]);
  const fixedShapes = new Map<string, readonly number[]>();
  for (const [own, partner] of pairs) {
    const [input, shape] = [given.get(own.id), sizesIn(partner.type)];
    if (shape && !sizesIn(own.type)) fixedShapes.set(own.name, shape);
    // One file serves both models, so it need have the element type of only one.
    if (input && input.tensor.elementType === tensorIn(partner.type)?.elementType)
      given.set(own.id, { ...input, tensor: convertedFor(own, input.tensor) });
  }
  if (sides.some(({ dump }) => dump)) checkAllGiven(model, given);
  const shapes = { ...Object.fromEntries(fixedShapes), ...request.sizes.inputs };
  const feed = yield* completeInputs(model, given, { ...request.sizes, inputs: shapes });
  if (!other) return { subject, reference, feed };

  const shared = pairs.flatMap(([own, partner]): [ValueId, RunInput][] => {
    const input = feed.inputs.get(own.id);
    const source = input?.isGenerated ? `the input of ${open.name}` : (input?.source ?? '');
    return input
      ? [[partner.id, { ...input, source, tensor: convertedFor(partner, input.tensor) }]]
      : [];
  });
  const completing = completeInputs(other.model, new Map(shared), NO_ASSUMPTIONS);
  const otherFeed = yield* explaining(`${other.name} cannot take the same inputs`, completing);
  return { subject, reference, feed, otherFeed };
}

function* referenceOf(open: Named, reference: Reference, changes?: Changes): Job<Side> {
  if (reference.kind === 'run') return open;
  if (reference.kind === 'earlier') {
    if (!changes) throw new Error('No models are compared');
    return { name: changes.names[BEFORE], model: changes.structure.models[BEFORE] };
  }
  const name = path.basename(reference.file);
  const reading = readModel(reference.file).catch((error: unknown) => {
    throw new InputError(`${name} cannot be opened: ${reasonOf(error)}`);
  });
  const { model } = yield* waitFor(reading);
  return model.isWeightsOnly ? dumpOn(open.model, reference.file) : { name, model };
}

function dumpOn(model: Model, file: string): Side {
  const name = path.basename(file);
  const dump = matchDump(model, arraysIn(file).tensors);
  if (dump.tensors.size > 0) return { name, model, dump };
  const names = listFirst(
    dump.unmatched.map((each) => `“${each.name}”`),
    MAX_NAMES,
  );
  throw new InputError(`${name} has no value of the model; it has ${names || 'no arrays'}`);
}

function dumpedInputs({ name: source, model, dump }: Side): [ValueId, RunInput][] {
  return inputsOf(model).flatMap((input): [ValueId, RunInput][] => {
    const tensor = dump?.tensors.get(input.id);
    return tensor
      ? [[input.id, { tensor: asDeclared(input, tensor), source, isGenerated: false }]]
      : [];
  });
}

/** A device may have dumped an input in another width, and with its channels elsewhere. */
function asDeclared(input: Value, dumped: Tensor): Tensor {
  const tensor = convertedFor(input, dumped);
  if (tensor.shape.length < 3) return tensor;
  const forms = [tensor, aligned(tensor, 'channelsFirst'), aligned(tensor, 'channelsLast')];
  return forms.find((form) => !typesConflict(typeOfTensor(form), input.type)) ?? tensor;
}

/** A run on generated inputs would differ from a dump everywhere. */
function checkAllGiven(model: Model, given: RunInputs): void {
  const missing = inputsOf(model).flatMap(({ id, name }) => (given.has(id) ? [] : `“${name}”`));
  if (missing.length === 0) return;
  throw new InputError(
    `comparing a dump with a run needs the inputs that the dump was made with; give ${listFirst(missing, MAX_NAMES)} in it or in another file`,
  );
}

function* traceOf({ model, dump }: Side, feed: Feed | undefined): Job<Trace> {
  // A dump's tensors stay in their file, so keeping them all costs nothing.
  if (dump) return yield* Trace.record(model, listing(dump.tensors), Infinity);
  if (!feed) throw new Error('A run has no inputs');
  const tensors = new Map([...feed.inputs].map(([id, { tensor }]) => [id, tensor]));
  const execution = yield* subJob(executionOf(model, tensors, feed.typing), 0, 0);
  return yield* Trace.record(model, execution);
}
