// Finds the operations, weights and inputs that a model holds but does not need.
import type { Job } from '../../contract/job';
import { indexesOf } from '../../contract/lists';
import { counted, formatBytes } from '../../contract/wording';
import { defaultVisibility } from '../../hierarchy/default-visibility';
import { postorder } from '../../model/depth-first';
import type { IdLists } from '../../model/id-lists';
import { subJob } from '../../model/job';
import { lazily } from '../../model/memoize';
import { NONE, type Model, type Operation, type OperationId, type Value } from '../../model/model';
import { storedSize } from '../../model/tensor/derived';
import { componentsAmong, dependencyLists } from '../../model/traversal';
import { isConstant, isListed } from '../operator-counts';
import { hasData } from '../weights/stored';
import { findingAt, groupsOf, namesOf, type Finding } from './finding';
import { RULES } from './rules';

/** One finding for each connected part that leads to no output. */
export function* deadOperations(model: Model): Job<Finding[]> {
  const needs = yield* subJob(dependencyLists(model), 0, 0.5);
  const roots = neededOutright(model);
  yield 0.7;
  const isLive = new Uint8Array(model.operations.length);
  for (const id of postorder(needs, roots)) isLive[id] = 1;
  yield 0.9;

  const parts = connectedParts(needs, indexesOf(isLive, 0)).map((part) =>
    part.map((id) => model.operations[id]).filter(isListed),
  );
  // Such an exporter leaves unused arithmetic on sizes in every model, and its users cannot help it.
  const visibility = lazily(() => defaultVisibility(model));
  const isLeftByExporter = (part: readonly Operation[]): boolean =>
    !!model.keepsDeadCode && !part.some(({ id }) => visibility().isDrawn(id));
  const findings = parts
    .filter((part) => !part.every(isConstant) && !isLeftByExporter(part))
    .map((part) => {
      const working = part.filter((operation) => !isConstant(operation));
      const subject = `${counted(working.length, 'operation leads', 'operations lead')} to no output`;
      return findingAt(working, RULES['dead-node'], `${subject}: ${namesOf(working)}.`);
    });
  const constants = parts.filter((part) => part.every(isConstant)).flat();
  if (constants.length === 0) return findings;
  const message = `${counted(constants.length, 'constant is', 'constants are')} never read: ${namesOf(constants)}.`;
  return [...findings, findingAt(constants, RULES['unused-constant'], message)];
}

/** The operations that produce an output, and those that can only be there for a side effect. */
function neededOutright({ graphs, operations, values, hasEffect }: Model): OperationId[] {
  const givers = graphs.flatMap(({ outputs }) => outputs.map((id) => values[id].producer));
  const acts = (operation: Operation): boolean =>
    operation.outputs.every((id) => id === NONE) ||
    graphs[operation.graph].outputs.length === 0 ||
    (hasEffect?.(operation) ?? false);
  return [...givers.filter((id) => id !== NONE), ...operations.filter(acts).map(({ id }) => id)];
}

function connectedParts(needs: IdLists, ids: readonly OperationId[]): OperationId[][] {
  if (ids.length === 0) return [];
  const users = needs.inverted(needs.rows);
  return componentsAmong(ids, (id) => [...needs.of(id), ...users.of(id)]);
}

export function unusedValues(model: Model): Finding[] {
  const { graphs, values, mainGraph, keepsDeadCode, parameterRules } = model;
  const outputs = new Set(graphs.flatMap((graph) => graph.outputs));
  // A graph without operations only holds tensors.
  const isUnused = ({ id, graph, users }: Value): boolean =>
    users.length === 0 && !outputs.has(id) && graphs[graph].operations.length > 0;

  const stored = values.filter(hasData).filter(({ origin }) => origin === 'weight');
  // A tied weight is read under its other name, and a batch counter only in training.
  const read = new Set(
    stored.flatMap((each) => (isUnused(each) ? [] : (each.layout?.place ?? []))),
  );
  const isNeeded = ({ layout, name }: Value): boolean =>
    (layout?.place !== undefined && read.has(layout.place)) || name.endsWith('num_batches_tracked');
  // Tracing writes a buffer's numbers into the code, and saves the buffer all the same.
  const isBuffer = (value: Value): boolean =>
    !!keepsDeadCode && parameterRules?.countIn?.(model, value) === 0;
  const weights = stored.filter((each) => isUnused(each) && !isNeeded(each) && !isBuffer(each));
  const ofWeights = groupsOf(weights, ({ graph }) => graph).map((unused) => {
    const size = formatBytes(storedSize(unused.map(({ tensor }) => tensor)));
    const subject = counted(unused.length, `weight of ${size} is`, `weights of ${size} in all are`);
    return findingAt(
      unused,
      RULES['unused-initializer'],
      `${subject} never read: ${namesOf(unused)}.`,
    );
  });
  const inputs = graphs[mainGraph].inputs.map((id) => values[id]).filter(isUnused);
  if (inputs.length === 0) return ofWeights;
  const message = `${counted(inputs.length, 'input is', 'inputs are')} never read: ${namesOf(inputs)}.`;
  return [...ofWeights, findingAt(inputs, RULES['unused-input'], message)];
}
