// Fold keys name the boxes that open. A function is drawn once for each call, so its boxes' keys
// begin with the calls that lead to them.
import { withFold, type View } from '../contract/picture/view';
import { countOperations } from '../analysis/census';
import { NONE, innerGraphs } from '../model/model';
import type { GraphId, Model, Operation, OperationId } from '../model/model';

export function operationFoldKey(calls: string, operation: OperationId): string {
  return `${calls}o${operation}`;
}

export function graphFoldKey(calls: string, graph: GraphId): string {
  return `${calls}g${graph}`;
}

/** Up to this many operations, shape arithmetic is drawn: there is no clutter to spare anyone. */
const SMALL_MODEL = 30;
/** The first picture opens subgraphs while it stays within this many operations. */
const FIRST_PICTURE_BUDGET = 60;
const FIRST_PICTURE_DEPTH = 4;

export function plainView(model: Model, graph: GraphId): View {
  return {
    graph,
    isAllOpen: false,
    folds: {},
    showsConstants: false,
    showsShapeArithmetic: countOperations(model, graph) <= SMALL_MODEL,
    revealed: [],
  };
}

/** The view that a graph opens with: its subgraphs open, outermost first, while there is room. */
export function firstView(model: Model, graph: GraphId): View {
  const operationsIn = (id: GraphId): Operation[] =>
    model.graphs[id].operations
      .map((each) => model.operations[each])
      .filter(({ operator }) => operator.trait !== 'constant');

  let view = plainView(model, graph);
  let level = operationsIn(graph);
  let shown = level.length;
  for (let depth = 0; depth < FIRST_PICTURE_DEPTH && shown < FIRST_PICTURE_BUDGET; depth++) {
    const owners = level.filter((each) => each.subgraphs.length > 0 && each.callee === NONE);
    level = [];
    for (const owner of owners) {
      const inside = innerGraphs(owner).flatMap(operationsIn);
      if (shown + inside.length > FIRST_PICTURE_BUDGET) continue;
      shown += inside.length;
      level.push(...inside);
      view = withFold(view, operationFoldKey('', owner.id), true);
    }
  }
  return view;
}
