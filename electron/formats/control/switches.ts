// Control flow as TensorFlow 1 writes it, and GE IR after it: a `Switch` sends its data to one of
// two results, and what lies behind the other does not run, up to a `Merge`.
import { groupBy } from '../../model/group-by';
import type { NumberOf, Region, Regions } from '../../model/model';
import { NONE, type Graph, type Model, type Operation, type ValueId } from '../../model/model';
import { tripCountOf, type Carried } from './trip-count';

const WHEN_TRUE = 1;

function is(operation: Operation | undefined, name: string): operation is Operation {
  return operation?.operator.name === name || operation?.operator.name === `Ref${name}`;
}

export function findSwitchRegions(model: Model, graph: Graph, numberOf: NumberOf): Regions {
  const switches = graph.operations
    .map((id) => model.operations[id])
    .filter((each) => is(each, 'Switch') && each.inputs.length === 2 && each.outputs.length === 2);
  const choices: Region[][] = [];
  const loops: Regions['loops'][number][] = [];
  for (const [condition, group] of groupBy(switches, ({ inputs }) => originOf(model, inputs[1]))) {
    const behind = (port: number): Region =>
      regionBehind(
        model,
        group.map(({ outputs }) => outputs[port]),
      );
    if (is(producerOf(model, condition), 'LoopCond')) {
      const carried = group.flatMap((each) => carriedBy(model, each));
      const iterations = tripCountOf(model, { carried, condition }, numberOf);
      loops.push({ body: behind(WHEN_TRUE), iterations });
    } else {
      choices.push([behind(0), behind(WHEN_TRUE)]);
    }
  }
  return { choices, loops };
}

function producerOf({ operations, values }: Model, id: ValueId): Operation | undefined {
  return operations[values[id]?.producer ?? NONE];
}

/** The switches of one choice may each read their condition through an identity. */
function originOf(model: Model, id: ValueId): ValueId {
  const producer = producerOf(model, id);
  return is(producer, 'Identity') ? producer.inputs[0] : id;
}

function carriedBy(model: Model, { inputs, outputs }: Operation): Carried[] {
  const merged = producerOf(model, inputs[0])?.inputs.map((id) => producerOf(model, id)) ?? [];
  const [enter, next] = ['Enter', 'NextIteration'].map((name) => merged.find((op) => is(op, name)));
  if (!enter || !next) return [];
  const current = [inputs[0], outputs[WHEN_TRUE]];
  return [{ initial: enter.inputs[0], current, next: next.inputs[0] }];
}

/** The operations that do not run unless these values are given. */
function regionBehind(model: Model, starts: readonly ValueId[]): Region {
  const { operations, values } = model;
  const withheld = new Set(starts);
  const region = new Set(starts.flatMap((id) => values[id]?.users ?? []));
  const lacksAll = ({ inputs }: Operation): boolean =>
    inputs.every((id) => withheld.has(id) || is(producerOf(model, id), 'NextIteration'));
  // The set grows while it is gone through, and a merge comes back when it loses another input.
  for (const id of region) {
    const operation = operations[id];
    if (is(operation, 'Merge') && !lacksAll(operation)) {
      region.delete(id);
      continue;
    }
    for (const waiter of operation.controlUsers) region.add(waiter);
    for (const output of operation.outputs) {
      withheld.add(output);
      for (const user of values[output]?.users ?? []) region.add(user);
    }
  }
  return [...region];
}
