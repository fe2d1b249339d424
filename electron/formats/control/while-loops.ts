// Loops that take a graph for the condition and one for the body. Formats spell them alike.
import type { SizesOf } from '../../model/capabilities';
import type { Model, Operation } from '../../model/model';
import { countRoundsOf, type Loop } from './rounds';

const WHILE = /^(_|stateless|stablehlo_)?while(_loop)?$/i;
const OTHER_LOOP = /^(loop|for)$/i;

export function isWhile({ operator }: Operation): boolean {
  return WHILE.test(operator.name);
}

export function countRounds(
  model: Model,
  operation: Operation,
  sizesOf: SizesOf,
): number | undefined {
  if (!isWhile(operation)) return OTHER_LOOP.test(operation.operator.name) ? undefined : 1;
  const loop = whileLoopOf(model, operation);
  return loop && countRoundsOf(model, loop, sizesOf);
}

function whileLoopOf({ graphs }: Model, { inputs, subgraphs }: Operation): Loop | undefined {
  if (subgraphs.length !== 2) return undefined;
  const [test, body] = subgraphs.map((id) => graphs[id]);
  if ([test.inputs, body.inputs, body.outputs].some(({ length }) => length !== inputs.length)) {
    return undefined;
  }
  const carried = inputs.map((initial, i) => ({
    initial,
    current: [test.inputs[i], body.inputs[i]],
    next: body.outputs[i],
  }));
  return { carried, condition: test.outputs[0] };
}
