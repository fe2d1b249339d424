import type { Assumptions } from '../../../contract/assumptions';
import type { Job } from '../../../model/job';
import { NONE, type GraphId, type Model } from '../../../model/model';
import { Bindings } from '../../../model/sizes/bindings';
import type { Conflict, Inference } from '../../../model/typing';
import { onePerOperation, showsOnLoading } from './conditional';
import { Frame } from './frame';
import { Typings } from './typings';
import { Walker } from './walker';

/** The types of an ONNX model's values. */
export function* inferTypes(model: Model, assumptions: Assumptions): Job<Inference> {
  yield 0;
  const main = model.graphs[model.mainGraph];
  const inputs = main.inputs.map((id) => model.values[id]);
  const bindings = new Bindings(inputs, assumptions);
  const walker = new Walker(model, bindings);
  const typings = new Typings(model, !bindings.isEmpty);

  const frame = new Frame();
  for (const input of inputs) if (bindings.overrules(input)) frame.doubted.add(input.id);
  const given = inputs.map((input) => walker.stored.input(input));
  const { conflicts } = yield* walker.walk(main, given, frame);
  typings.add(main.id, frame);

  const others = yield* walkUncalled(walker, typings);
  const all = onePerOperation([...conflicts, ...others]).map((conflict) => {
    const { isConditional, operation } = conflict;
    const isRefused =
      isConditional && showsOnLoading(model, model.operations[operation], !bindings.isEmpty);
    return isRefused ? { ...conflict, isConditional: false } : conflict;
  });
  return {
    ...typings.within(frame),
    conflicts: all.filter(({ isConditional }) => !isConditional),
    conditionalConflicts: all.filter(({ isConditional }) => isConditional),
  };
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

  // Those that nothing calls come first, since they tell the others what they are given.
  for (const graph of outermost.toSorted((a, b) => Number(called.has(a)) - Number(called.has(b)))) {
    if (!typings.has(graph) && !walker.calls.skipped.has(graph)) yield* walk(graph);
  }
  // The set grows while it is gone through.
  for (const graph of walker.calls.skipped) yield* walk(graph);
  return found;
}
