// How the two forms pass values round a loop.
import { NONE, type Graph, type Model, type Operation, type ValueId } from '../../model/model';
import type { Loop } from '../control/trip-count';

export type LoopOf = (model: Model, operation: Operation, body: Graph) => Loop;

/** In PIR, the condition comes first among the loop's inputs and among its body's results. */
export function loopByPosition(_: Model, { inputs }: Operation, body: Graph): Loop {
  const carried = body.inputs.map((id, i) => ({
    initial: inputs[i + 1],
    current: [id],
    next: body.outputs[i + 1],
  }));
  return { carried, firstCondition: inputs[0], condition: body.outputs[0] };
}

/** In a program, the body writes again to the variables that the loop reads. */
export function loopByName({ values }: Model, { inputs }: Operation, body: Graph): Loop {
  const byName = (ids: readonly ValueId[]): Map<string, ValueId> =>
    new Map(ids.map((id) => [values[id].name, id]));
  const [given, written] = [byName(inputs), byName(body.outputs)];
  const carried = body.inputs.map((id) => ({
    initial: given.get(values[id].name) ?? NONE,
    current: [id],
    next: written.get(values[id].name) ?? NONE,
  }));
  const condition = written.get(values[inputs[0]]?.name) ?? NONE;
  return { carried, firstCondition: inputs[0], condition };
}
