// Lays named tensors, as a device or another runtime wrote them, on a model's values.
import { executionOrder } from '../../model/execution-order';
import { graphsRunFrom, rootGraphs } from '../../model/entry-points';
import { NONE, type Model, type Value, type ValueId } from '../../model/model';
import type { Tensor } from '../../model/tensor/tensor';

export interface MatchedDump {
  /** In running order. */
  readonly tensors: ReadonlyMap<ValueId, Tensor>;
  /** Those that cannot be read too. */
  readonly unmatched: readonly Tensor[];
}

/**
 * A tensor goes to the value of its name, or else to the first result of the operation of its name.
 * Punctuation counts only where that finds one, since file names and identifiers cannot hold all.
 */
export function matchDump(model: Model, dumped: readonly Tensor[]): MatchedDump {
  const ordered = computedValuesOf(model);
  const namers = [
    ({ name }: Value): string => name,
    ({ id, producer }: Value): string => {
      const operation = producer === NONE ? undefined : model.operations[producer];
      return operation?.outputs[0] === id ? operation.name : '';
    },
  ];
  const lookups = [(name: string): string => name, withoutPunctuation].flatMap((spell) =>
    namers.map((nameOf) => {
      const index = indexBy(ordered, (value) => spell(nameOf(value)));
      return (name: string) => index.get(spell(name))?.id;
    }),
  );

  const found = new Map<ValueId, Tensor>();
  let rest = dumped;
  for (const find of lookups) {
    rest = rest.filter((tensor) => {
      const id = find(tensor.name);
      if (id === undefined || found.has(id) || tensor.error) return true;
      found.set(id, tensor);
      return false;
    });
  }
  const tensors = new Map<ValueId, Tensor>();
  for (const { id } of ordered) {
    const tensor = found.get(id);
    if (tensor) tensors.set(id, tensor);
  }
  return { tensors, unmatched: rest };
}

/** Inputs and results, those of the main graph first. */
function computedValuesOf(model: Model): Value[] {
  const graphs = new Set(rootGraphs(model).flatMap((root) => graphsRunFrom(model, root)));
  return [...graphs]
    .flatMap(({ id, inputs }) => [
      ...inputs,
      ...executionOrder(model, id).flatMap((operation) => model.operations[operation].outputs),
    ])
    .flatMap((id) => (id === NONE || model.values[id].layout ? [] : model.values[id]));
}

/** A name that one graph writes several times ends up holding its last value. */
function indexBy(values: readonly Value[], keyOf: (value: Value) => string): Map<string, Value> {
  const index = new Map<string, Value>();
  for (const value of values) {
    const key = keyOf(value);
    if (key && (index.get(key)?.graph ?? value.graph) === value.graph) index.set(key, value);
  }
  return index;
}

/** `/block/Conv_output_0` and `_block_Conv_output_0` are alike, as are `dense:0` and `dense`. */
function withoutPunctuation(name: string): string {
  return name
    .replace(/:0$/, '')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}
