import type { Assumptions } from '../../contract/assumptions';
import type { Job } from '../../model/job';
import { cached } from '../../model/memoize';
import { NONE, type GraphId, type Model, type ValueId } from '../../model/model';
import { Bindings } from '../../model/sizes/bindings';
import type { Conflict, Inference, Typing } from '../../model/typing';
import { tensorIn, type ValueType } from '../../model/value-type';
import { ABSENT, joinFacts, type Fact } from '../facts';
import { Frame, onePerOperation } from './frame';
import { toType } from './stored';
import { Walker } from './walker';

/** The best types that can be had for a model's values. */
export function* inferTypes(model: Model, assumptions: Assumptions): Job<Inference> {
  yield 0;
  const main = model.graphs[model.mainGraph];
  const inputs = main.inputs.map((id) => model.values[id]);
  const bindings = new Bindings(inputs, withCompleteShapes(model, assumptions));
  const walker = new Walker(model, bindings);
  const typings = new Typings(model, !bindings.isEmpty);

  const frame = new Frame();
  for (const input of inputs) if (bindings.overrules(input)) frame.doubted.add(input.id);
  const given = inputs.map((input) => walker.stored.input(input));
  inputs.forEach((input, i) => walker.constraints.addInput(input, given[i]));
  const { conflicts } = yield* walker.walk(main, given, frame);
  const constraints = walker.constraints.all;
  typings.add(main.id, frame);

  const others = yield* walkUncalled(walker, typings);
  const isProven = model.typeRules?.hasRun && bindings.isEmpty;
  const all = onePerOperation(isProven ? [] : [...conflicts, ...others]).map((conflict) => {
    const { isConditional, operation } = conflict;
    const isRefused =
      isConditional &&
      model.typeRules?.failsOnLoading?.(model, model.operations[operation], !bindings.isEmpty);
    return isRefused ? { ...conflict, isConditional: false } : conflict;
  });
  return {
    ...typings.within(frame),
    constraints,
    conflicts: all.filter(({ isConditional }) => !isConditional),
    conditionalConflicts: all.filter(({ isConditional }) => isConditional),
  };
}

/** The assumptions with the shapes that the main graph gets for those that the user gives. */
export function withCompleteShapes(model: Model, given: Assumptions): Assumptions {
  const complete = model.typeRules?.completeShape;
  if (!complete) return given;
  const completed = model.graphs[model.mainGraph].inputs
    .map((id) => model.values[id])
    .filter(({ name }) => Object.hasOwn(given.inputs, name))
    .map((input) => [input.name, complete(model, input, given.inputs[input.name])] as const);
  return { ...given, inputs: { ...given.inputs, ...Object.fromEntries(completed) } };
}

/** Training graphs, and functions with no call or one that was not followed, go by stored types. */
function* walkUncalled(walker: Walker, typings: Typings): Job<Conflict[]> {
  const { graphs, operations } = walker.model;
  const called = new Set(operations.map(({ callee }) => callee));
  const outermost = graphs.filter(({ owner }) => owner === NONE).map(({ id }) => id);
  const found: Conflict[] = [];

  function* walk(graph: GraphId): Job<void> {
    const frame = new Frame();
    const { conflicts } = yield* walker.walk(graphs[graph], [], frame);
    for (const conflict of conflicts) found.push(conflict);
    typings.add(graph, frame);
  }

  // Graphs that nothing calls come first, since they tell the others what they are given.
  for (const graph of outermost.toSorted((a, b) => Number(called.has(a)) - Number(called.has(b)))) {
    if (!typings.has(graph) && !walker.calls.skipped.has(graph)) yield* walk(graph);
  }
  // The set grows while it is gone through.
  for (const graph of walker.calls.skipped) yield* walk(graph);
  return found;
}

/** Looks types up in the frames that inference has filled. */
class Typings {
  /** The frames of each function: one for each different call. */
  private readonly frames = new Map<GraphId, Set<Frame>>();

  constructor(
    private readonly model: Model,
    private readonly hasAssumptions: boolean,
  ) {}

  has(graph: GraphId): boolean {
    return this.frames.has(graph);
  }

  /** Adds the frame of an outermost graph, and those of all that it calls. */
  add(graph: GraphId, frame: Frame): void {
    const pending = [{ graph, frame }];
    for (const each of pending) {
      const frames = this.frames.get(each.graph) ?? new Set();
      if (frames.has(each.frame)) continue;
      this.frames.set(each.graph, frames.add(each.frame));
      for (const [call, frame] of each.frame.calls) {
        pending.push({ graph: this.model.operations[call].callee, frame });
      }
    }
  }

  /** The types in one frame. A value that is not in it has the type that holds in all frames. */
  readonly within = cached((frame: Frame | undefined): Typing => ({
    typeOf: (id) => this.typeIn(this.framesOf(id, frame), id),
    numberOf: (id) => {
      const fact = factIn(this.framesOf(id, frame), id);
      const [number, ...others] = (fact?.kind === 'tensor' && fact.elements) || [];
      return typeof number === 'number' && others.length === 0 ? number : undefined;
    },
    inside: (call) => this.within(frame?.calls.get(call)),
    takenBranch: (operation) => frame?.taken.get(operation),
    tripCountOf(operation) {
      const iterations = frame?.iterations.get(operation);
      return Number.isSafeInteger(iterations) ? Number(iterations) : undefined;
    },
  }));

  private framesOf(id: ValueId, frame: Frame | undefined): Frame[] {
    if (frame?.facts.has(id)) return [frame];
    const { graphs, operations, values } = this.model;
    let graph = graphs[values[id].graph];
    while (graph.owner !== NONE) graph = graphs[operations[graph.owner].graph];
    return [...(this.frames.get(graph.id) ?? [])];
  }

  private typeIn(frames: readonly Frame[], id: ValueId): ValueType | undefined {
    const { type, tensor, origin, graph } = this.model.values[id];
    const isAsDeclared =
      origin === 'input' && graph === this.model.mainGraph && !this.hasAssumptions;
    if (tensor || (isAsDeclared && !tensorIn(type)?.defaultShape)) return type;
    const isStale = this.hasAssumptions && frames.some(({ doubted }) => doubted.has(id));
    return toType(factIn(frames, id), isStale ? undefined : type);
  }
}

/** What holds for a value in all these frames. */
function factIn(frames: readonly Frame[], id: ValueId): Fact {
  const facts = frames.map(({ facts }) => facts.get(id)).filter((fact) => fact !== ABSENT);
  return facts.length > 0 ? facts.reduce(joinFacts) : undefined;
}
