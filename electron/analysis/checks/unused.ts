// Finds the operations, weights and inputs that a model holds but does not need.
import type { Job } from '../../contract/job';
import { counted, formatBytes } from '../../contract/wording';
import { allReadBy } from '../../model/captures';
import { isPause } from '../../model/job';
import { NONE, type Model, type Operation, type OperationId, type Value } from '../../model/model';
import { storedSize } from '../../model/tensor/derived';
import { isConstant, isListed } from '../operator-counts';
import { hasData } from '../weights/stored';
import { findingAt, groupsOf, namesOf, type Finding, type Rule } from './finding';

const DEAD: Rule = {
  rule: 'dead-node',
  severity: 'warning',
  advice: 'Remove what is not needed, or declare the result as an output.',
};

const UNUSED_CONSTANT: Rule = {
  rule: 'unused-constant',
  severity: 'info',
  advice: 'Exporters leave these behind. Removing them only makes the file smaller.',
};

const UNUSED_WEIGHT: Rule = {
  rule: 'unused-initializer',
  severity: 'warning',
  advice: 'Remove what is not needed, or check whether a layer was lost in export.',
};

const UNUSED_INPUT: Rule = {
  rule: 'unused-input',
  severity: 'info',
  advice: 'Callers must still pass it. Check whether the export replaced it with a constant.',
};

/** One finding for each connected part that leads to no output. */
export function* deadOperations(model: Model): Job<Finding[]> {
  const needs = (operation: Operation): OperationId[] => [
    ...allReadBy(model, operation).map((id) => model.values[id]?.producer ?? NONE),
    ...operation.controlInputs,
  ];
  const isLive = new Uint8Array(model.operations.length);
  yield 0;
  const pending = neededOutright(model);
  let found = 0;
  for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
    if (id === NONE || isLive[id]) continue;
    isLive[id] = 1;
    if (isPause(found++)) yield found / isLive.length;
    for (const needed of needs(model.operations[id])) pending.push(needed);
  }

  const dead = model.operations.filter(({ id }) => !isLive[id]);
  const parts = connectedParts(dead, needs).map((part) => part.filter(isListed));
  const findings = parts
    .filter((part) => !part.every(isConstant))
    .map((part) => {
      const working = part.filter((operation) => !isConstant(operation));
      const subject = `${counted(working.length, 'operation leads', 'operations lead')} to no output`;
      return findingAt(working, DEAD, `${subject}: ${namesOf(working)}.`);
    });
  const constants = parts.filter((part) => part.every(isConstant)).flat();
  if (constants.length === 0) return findings;
  const message = `${counted(constants.length, 'constant is', 'constants are')} never read: ${namesOf(constants)}.`;
  return [...findings, findingAt(constants, UNUSED_CONSTANT, message)];
}

/** The operations that produce an output, and those that can only be there for a side effect. */
function neededOutright({ graphs, operations, values, hasEffect }: Model): OperationId[] {
  const givers = graphs.flatMap(({ outputs }) => outputs.map((id) => values[id].producer));
  const acts = (operation: Operation): boolean =>
    operation.outputs.every((id) => id === NONE) ||
    graphs[operation.graph].outputs.length === 0 ||
    (hasEffect?.(operation) ?? false);
  return [...givers, ...operations.filter(acts).map(({ id }) => id)];
}

function connectedParts(
  operations: readonly Operation[],
  needs: (operation: Operation) => OperationId[],
): Operation[][] {
  const leaders = new Map(operations.map(({ id }) => [id, id]));
  function leaderOf(id: OperationId): OperationId {
    let leader = id;
    for (
      let above = leaders.get(id) ?? id;
      above !== leader;
      above = leaders.get(leader) ?? leader
    ) {
      leaders.set(leader, leaders.get(above) ?? above);
      leader = above;
    }
    return leader;
  }
  for (const operation of operations) {
    for (const needed of needs(operation)) {
      if (leaders.has(needed)) leaders.set(leaderOf(operation.id), leaderOf(needed));
    }
  }
  return groupsOf(operations, ({ id }) => leaderOf(id));
}

export function unusedValues({ graphs, values, mainGraph }: Model): Finding[] {
  const outputs = new Set(graphs.flatMap((graph) => graph.outputs));
  // A graph without operations only holds tensors.
  const isUnused = ({ id, graph, users }: Value): boolean =>
    users.length === 0 && !outputs.has(id) && graphs[graph].operations.length > 0;

  const weights = values
    .filter(hasData)
    .filter((each) => each.origin === 'weight' && isUnused(each));
  const ofWeights = groupsOf(weights, ({ graph }) => graph).map((unused) => {
    const size = formatBytes(storedSize(unused.map(({ tensor }) => tensor)));
    const subject = counted(unused.length, `weight of ${size} is`, `weights of ${size} in all are`);
    return findingAt(unused, UNUSED_WEIGHT, `${subject} never read: ${namesOf(unused)}.`);
  });
  const inputs = graphs[mainGraph].inputs.map((id) => values[id]).filter(isUnused);
  if (inputs.length === 0) return ofWeights;
  const message = `${counted(inputs.length, 'input is', 'inputs are')} never read: ${namesOf(inputs)}.`;
  return [...ofWeights, findingAt(inputs, UNUSED_INPUT, message)];
}
