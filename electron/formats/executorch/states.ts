import type { Model, Operation, ValueId } from '../../model/model';

/** The inputs that these kernels write to. One whose name ends in `_` writes to its first. */
const CACHE_POSITIONS = new Map([
  ['update_cache', [1]],
  ['update_cache_with_indices', [1]],
  ['sdpa_with_kv_cache', [3, 4]],
]);

/** A mutable buffer is there before the method starts, and a kernel writes to it in place. */
export function findStates(
  { operations, values }: Model,
  running: readonly Operation[],
): ValueId[] {
  function beforeViews(id: ValueId): ValueId {
    let value = id;
    while (operations[values[value]?.producer]?.operator.name === 'view')
      value = operations[values[value].producer].inputs[0];
    return value;
  }
  const written = running.flatMap(writtenBy).map(beforeViews);
  return [...new Set(written)].filter((id) => values[id]?.origin === 'weight');
}

function writtenBy({ operator: { name }, inputs }: Operation): ValueId[] {
  const positions = CACHE_POSITIONS.get(name) ?? (name.endsWith('_') ? [0] : []);
  return positions.map((position) => inputs[position]);
}
