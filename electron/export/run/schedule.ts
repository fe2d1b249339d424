// The order in which a graph runs, and where it is cut into pieces that the runtime has room for.
import { ConstantFolding } from '../../analysis/cost/constant-folding';
import { allReadBy } from '../../model/captures';
import { packedSize } from '../../model/element-type';
import { executionOrder } from '../../model/execution-order';
import { memoized } from '../../model/memoize';
import { NONE, innerGraphs } from '../../model/model';
import type { GraphId, Model, Operation, ValueId } from '../../model/model';
import type { Typing } from '../../model/typing';
import { knownElementCount, tensorIn } from '../../model/value-type';
import { sharedOperatorOf } from '../../semantics/roles';
import { canCross } from './tensors';

/** The time that the runtime takes to load a model grows faster than the model. */
const MAX_OPERATIONS = 1000;
/** What a value of unknown size is taken to need. */
const UNKNOWN_BYTES = 1e6;

/** A piece for the runtime, or a single operation whose graphs are run in pieces of their own. */
export interface Stage {
  readonly kind: 'piece' | 'call' | 'if' | 'loop';
  readonly operations: readonly Operation[];
  /** The values that nothing after it reads. */
  readonly spent: readonly ValueId[];
}

const foldingOf = memoized((model: Model) => ConstantFolding.of(model));

/** Each piece's weights and results take about `pieceBytes`, unless one operation needs more. */
export function stagesOf(
  model: Model,
  graph: GraphId,
  typing: Typing,
  pieceBytes: number,
): Stage[] {
  const stages: { kind: Stage['kind']; operations: Operation[]; spent: ValueId[] }[] = [];
  let room = 0;
  for (const operation of orderOf(model, graph)) {
    const [kind, bytes] = [kindOf(model, operation, typing), bytesFor(model, operation, typing)];
    const last = stages.at(-1);
    const hasRoom =
      last?.kind === 'piece' && bytes <= room && last.operations.length < MAX_OPERATIONS;
    if (kind === 'piece' && hasRoom) last.operations.push(operation);
    else {
      stages.push({ kind, operations: [operation], spent: [] });
      room = pieceBytes;
    }
    room -= bytes;
  }

  // What cannot leave the runtime is computed again by each piece that reads it, from its inputs.
  const lastUses = new Map<ValueId, number>();
  for (let index = stages.length - 1; index >= 0; index--) {
    for (const operation of stages[index].operations.toReversed()) {
      const repeats = operation.outputs.filter((id) => id !== NONE && !canCross(typing.typeOf(id)));
      const until = Math.max(index, ...repeats.map((id) => lastUses.get(id) ?? index));
      for (const id of [...allReadBy(model, operation), ...operation.outputs])
        if (id !== NONE) lastUses.set(id, Math.max(lastUses.get(id) ?? 0, until));
    }
  }
  const outputs = new Set(model.graphs[graph].outputs);
  for (const [id, index] of lastUses)
    if (model.values[id].graph === graph && !outputs.has(id)) stages[index].spent.push(id);
  return stages;
}

/**
 * Topological, with work on constants put off until it is needed: quantizers list the Dequantize of
 * every weight first, and the results would all be in memory at once. Constants are no work at all.
 */
function orderOf(model: Model, graph: GraphId): Operation[] {
  const { operations, values } = model;
  const folding = foldingOf(model);
  const all = executionOrder(model, graph).filter(
    (id) => !values[operations[id].outputs[0]]?.layout,
  );
  const ranks = new Map(all.map((id, rank) => [id, rank]));
  // An operation on constants takes the rank of its first user, and stays before that.
  for (const id of all.toReversed().filter((each) => folding.isConstant(each))) {
    const users = operations[id].outputs.flatMap((output) => values[output]?.users ?? []);
    const first = users.reduce((rank, user) => Math.min(rank, ranks.get(user) ?? -1), Infinity);
    if (first >= 0 && first < Infinity) ranks.set(id, first);
  }
  const rankOf = (id: number): number => ranks.get(id) ?? 0;
  return all.sort((a, b) => rankOf(a) - rankOf(b)).map((id) => operations[id]);
}

/** The runtime does not show the values inside a body, so it gets a body only if it must. */
function kindOf(model: Model, operation: Operation, typing: Typing): Stage['kind'] {
  const bodies = innerGraphs(operation).map((id) => model.graphs[id]);
  if (bodies.length === 0) return 'piece';
  const ports = [
    ...allReadBy(model, operation),
    ...operation.outputs,
    ...bodies.flatMap(({ inputs, outputs }) => [...inputs, ...outputs]),
  ];
  if (!ports.every((id) => id === NONE || canCross(typing.typeOf(id)))) return 'piece';
  if (operation.callee !== NONE) return 'call';
  const operator = sharedOperatorOf(model, operation);
  const takesNothing = bodies.every(({ inputs }) => inputs.length === 0);
  if (operator === 'if' && bodies.length === 2 && takesNothing) return 'if';
  return operator === 'loop' && bodies[0].inputs.length === operation.inputs.length
    ? 'loop'
    : 'piece';
}

function bytesFor(model: Model, operation: Operation, typing: Typing): number {
  const weights = allReadBy(model, operation).filter((id) => model.values[id]?.layout);
  return [...weights, ...operation.outputs.filter((id) => id !== NONE)].reduce((sum, id) => {
    const type = typing.typeOf(id);
    const [elementType, count] = [tensorIn(type)?.elementType, knownElementCount(type)];
    return (
      sum + (elementType && count !== undefined ? packedSize(elementType, count) : UNKNOWN_BYTES)
    );
  }, 0);
}
