// Control flow that is written among a graph's operations: switches, merges and cycles.
import { allReadBy } from '../../model/captures';
import { stronglyConnected } from '../../model/depth-first';
import { executionOrder } from '../../model/execution-order';
import { IdLists } from '../../model/id-lists';
import { finish } from '../../model/job';
import { cached, memoized } from '../../model/memoize';
import { NONE, NO_REGIONS } from '../../model/model';
import type { GraphId, Model, Operation, OperationId, ValueId } from '../../model/model';
import type { Conflict } from '../../model/typing';
import { unlessUnknown } from '../errors';
import type { Node } from '../node';
import { asConditional } from './frame';

/** Operations in running order. With back edges they are a cycle, which is walked until it settles. */
export interface Stage {
  readonly operations: readonly OperationId[];
  readonly backEdges: readonly ValueId[];
}

/** Which operations of a graph one walk gets to. */
export class Routes {
  readonly stages: readonly Stage[];
  private readonly optional: ReadonlySet<OperationId>;
  private readonly deadValues = new Set<ValueId>();
  private readonly deadOperations = new Set<OperationId>();

  constructor(model: Model, graph: GraphId) {
    ({ stages: this.stages, optional: this.optional } = plansOf(model)(graph));
  }

  /** Whether an operation is in a branch or a loop's body, which a run need not get to. */
  isOptional({ id }: Operation): boolean {
    return this.optional.has(id);
  }

  /** Whether a value is behind the side of a switch that is known not to be taken. */
  isDead(id: ValueId): boolean {
    return this.deadValues.has(id);
  }

  /** Whether a merge goes on without this input. A dead operation still reads all of its own. */
  withholds(id: ValueId, reader: Operation): boolean {
    return this.deadValues.has(id) && !this.deadOperations.has(reader.id);
  }

  /** Nothing comes back along a cycle before its first pass. */
  enter({ backEdges }: Stage): void {
    for (const id of backEdges) this.deadValues.add(id);
  }

  /** Notes whether an operation and its results are dead. */
  visit(native: Node): void {
    if (this.optional.size === 0) return;
    const { id, inputs, outputs, controlInputs } = native.operation;
    const node = native.shared;
    const isDead =
      node?.meaning?.operator === 'merge'
        ? inputs.every((input) => this.isDead(input))
        : inputs.some((input) => this.isDead(input)) ||
          controlInputs.some((awaited) => this.deadOperations.has(awaited));
    mark(this.deadOperations, id, isDead);
    const condition =
      node?.meaning?.operator === 'switch' ? unlessUnknown(() => node.scalar('condition')) : null;
    const untaken = typeof condition === 'number' ? Number(condition === 0) : NONE;
    outputs.forEach((output, port) => mark(this.deadValues, output, isDead || port === untaken));
  }

  /** An operation's conflicts, as far as they hold for a run. */
  weigh(operation: Operation, conflicts: readonly Conflict[]): readonly Conflict[] {
    if (this.deadOperations.has(operation.id)) return [];
    return this.isOptional(operation) ? asConditional(conflicts) : conflicts;
  }
}

function mark(set: Set<number>, id: number, isMember: boolean): void {
  if (isMember && id !== NONE) set.add(id);
  else set.delete(id);
}

const plansOf = memoized((model: Model) =>
  cached((graph: GraphId) => {
    const { choices, loops } =
      model.runRules?.findRegions?.(model, model.graphs[graph], () => undefined) ?? NO_REGIONS;
    const optional = new Set([...choices.flat(2), ...loops.flatMap(({ body }) => body)]);
    return { stages: stagesOf(model, executionOrder(model, graph)), optional };
  }),
);

/** A cycle settles before anything reads it, so that what follows is walked only once. */
function stagesOf(model: Model, order: readonly OperationId[]): Stage[] {
  const { columns, operations } = model;
  const leadsBack = (id: OperationId): boolean => columns.operatorOf(id).trait === 'leads-back';
  if (!order.some(leadsBack)) return [{ operations: order, backEdges: [] }];

  const places = new Map(order.map((id, place) => [id, place]));
  const dependencies = new IdLists();
  for (const id of order) {
    const producers = allReadBy(model, operations[id]).map((value) => columns.producer[value]);
    const awaited = [...producers, ...operations[id].controlInputs];
    dependencies.addRow(awaited.map((each) => places.get(each) ?? NONE));
  }
  return finish(stronglyConnected(dependencies)).map((members) => {
    const ids = members.sort((a, b) => a - b).map((place) => order[place]);
    const back = ids.length > 1 ? ids.filter(leadsBack) : [];
    return { operations: ids, backEdges: back.flatMap((id) => operations[id].outputs) };
  });
}
