import { cached, memoized } from '../../model/memoize';
import { callersOf } from '../../model/entry-points';
import { NONE, innerGraphs, type Model, type Operation, type ValueId } from '../../model/model';
import { RESHAPES, type SharedOperator } from '../../semantics/operators';
import { sharedOperatorOf } from '../../semantics/roles';

/** They turn -Inf into a weight of 0. */
const CONSUMERS = new Set<SharedOperator | undefined>(['softmax', 'attention']);
/** They look at a mask, and give no number that is made of it. */
const OBSERVERS = new Set<SharedOperator | undefined>([
  ...(['shape', 'size', 'equal', 'notEqual'] as const),
  ...(['less', 'lessOrEqual', 'greater', 'greaterOrEqual'] as const),
]);
const CARRIERS = new Set<SharedOperator | undefined>([
  ...RESHAPES,
  ...(['add', 'mul', 'div', 'affine', 'min', 'max', 'clip', 'where', 'cast', 'identity'] as const),
  ...(['transpose', 'expand', 'tile', 'concat', 'split', 'slice', 'stridedSlice', 'pad'] as const),
  ...(['gather', 'scatter', 'sameShape'] as const),
]);

/** Whether all that a value is used for is to go into a softmax, as masks and masked scores do. */
export const endsInSoftmax = memoized((model: Model) => {
  const operatorOf = cached((operation: Operation) => sharedOperatorOf(model, operation) ?? null);
  return cached((start: ValueId): boolean => {
    const reached = new Set([start]);
    let isConsumed = false;
    // The set grows while it is gone through.
    for (const id of reached) {
      const { graph, users } = model.values[id];
      if (graph === model.mainGraph && model.graphs[graph].outputs.includes(id)) return false;
      for (const result of returnedAs(model, id)) reached.add(result);
      for (const operation of users.map((user) => model.operations[user])) {
        const operator = operatorOf(operation) ?? undefined;
        if (CONSUMERS.has(operator)) isConsumed = true;
        else if (innerGraphs(operation).length > 0) {
          for (const parameter of passedAs(model, operation, id)) reached.add(parameter);
        } else if (CARRIERS.has(operator)) {
          for (const result of operation.outputs) if (result !== NONE) reached.add(result);
        } else if (!OBSERVERS.has(operator)) return false;
      }
    }
    return isConsumed;
  });
});

/** A loop's body gives its condition first, so results are counted from the end. */
function returnedAs(model: Model, id: ValueId): ValueId[] {
  const graph = model.graphs[model.values[id].graph];
  const position = graph.outputs.indexOf(id);
  if (position < 0) return [];
  const runners = graph.owner === NONE ? callersOf(model, graph.id) : [graph.owner];
  const at = graph.owner === NONE ? position : position - graph.outputs.length;
  return runners
    .map((runner) => model.operations[runner].outputs.at(at) ?? NONE)
    .filter((result) => result !== NONE);
}

function passedAs({ graphs }: Model, operation: Operation, id: ValueId): ValueId[] {
  return innerGraphs(operation).flatMap((graph) =>
    graphs[graph].inputs.filter((_, position) => operation.inputs[position] === id),
  );
}
