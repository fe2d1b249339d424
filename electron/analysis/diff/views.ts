// The stored data behind an argument, past the operations that only rearrange or convert it.
import type { Operation, Value } from '../../model/model';
import { unlessUnknown } from '../../semantics/errors';
import { hasData, type ValueWithData } from '../weights/stored';
import { familyOf } from './families';
import type { Side } from './side';

export interface View {
  readonly value: ValueWithData;
  /** Its last two axes have changed places. */
  readonly isTransposed: boolean;
  readonly isReshaped: boolean;
  /** It was cast or dequantized, and so the argument's elements need not be the stored ones. */
  readonly isConverted: boolean;
}

/** An invalid file may have a cycle. */
const MAX_STEPS = 8;

export function viewOf(side: Side, read: Value | undefined): View | undefined {
  let [value, isTransposed, isReshaped, isConverted] = [read, false, false, false];
  for (let step = 0; value && step < MAX_STEPS; step++) {
    if (hasData(value)) return { value, isTransposed, isReshaped, isConverted };
    const producer = side.model.operations[value.producer];
    const family = familyOf(side.meanings[value.producer]);
    if (family === 'cast' || family === 'dequantize') isConverted = true;
    else if (family === 'reshape') isReshaped = true;
    else if (family === 'transpose' && swapsLastAxes(side, producer)) isTransposed = !isTransposed;
    else if (family !== 'identity') return undefined;
    const passed = unlessUnknown(() => side.nodeOf(producer)?.value('x'));
    value = passed && producer.outputs[0] === value.id ? side.valueAt(passed.id) : undefined;
  }
  return undefined;
}

function swapsLastAxes(side: Side, operation: Operation): boolean {
  const node = side.nodeOf(operation);
  const order = unlessUnknown(() => {
    if (!node || node.has('swap')) return undefined;
    return node.ints('perm') ?? node.shape('x')?.map((_, axis, { length }) => length - 1 - axis);
  });
  if (!order || order.length < 2) return false;
  return [...order.slice(0, -2), ...order.slice(-2).reverse()].every((axis, at) => axis === at);
}
