import { groupBy } from '../../model/group-by';
import { NONE, type NumberOf, type Regions, type RunRules } from '../../model/model';
import type { Graph, GraphId, Model, Operation, OperationId } from '../../model/model';
import type { ParameterRules } from '../../model/model';
import { findTraining, isOptimizer } from '../../semantics/training';
import { findSwitchRegions } from '../control/switches';
import { tripCount, tripCountOf, isWhile } from '../control/trip-count';
import { isVariable } from './bindings';
import { portsIn, type MetaGraph } from './meta-graph';
import { FUNCTION } from './operators';

const CHOICE = /^(Stateless)?(If|Case)$/;
const STATEFUL = /^(StatefulPartitionedCall|If|Case|While)$/;

export const parameterRules: ParameterRules = {
  hasVariables: true,
  // The reader gives as a result, not as a weight, a variable that only training needs.
  countIn: ({ operations }, { origin, producer }) =>
    origin === 'result' && isVariable({ op: operations[producer]?.operator.name }) ? 0 : undefined,
};

/** A session runs only what is fetched, and a function only what it returns or does to a variable. */
export function runRulesOf(metaGraphs: readonly MetaGraph[]): RunRules {
  const fetches = new Map(
    metaGraphs.map(({ top, main, fetched }) => [top.id, top === main ? fetched : undefined]),
  );
  const ports = portsIn(metaGraphs);

  function rootsOf({ operations, values }: Model, graph: Graph): OperationId[] | undefined {
    const fetched = fetches.get(graph.id);
    const results = fetched ?? graph.outputs;
    if (results.length === 0) return undefined;
    const isTop = fetches.has(graph.id);
    const acts = (operation: Operation): boolean =>
      isTop
        ? !fetched && isOptimizer(operation)
        : operation.outputs.length === 0 || STATEFUL.test(operation.operator.name);
    return [
      ...results.map((id) => values[id].producer),
      ...graph.operations.filter((id) => acts(operations[id])),
    ];
  }

  /** A body's graph leaves out the stored values that it only hands on, so positions differ. */
  function whileTripCount(
    model: Model,
    { inputs }: Operation,
    [test, body]: readonly GraphId[],
    numberOf: NumberOf,
  ): number | undefined {
    const [tested, passed] = [ports.get(test)?.inputs, ports.get(body)?.inputs];
    if (!tested || !passed) return undefined;
    const { inputs: changing, outputs } = model.graphs[body];
    const carried = changing.map((id, i) => {
      const position = passed.indexOf(id);
      return { initial: inputs[position], current: [tested[position], id], next: outputs[i] };
    });
    return tripCountOf(model, { carried, condition: model.graphs[test].outputs[0] }, numberOf);
  }

  /** A function that several nodes run is an operation beside each of them. */
  function findRegions(model: Model, graph: Graph, numberOf: NumberOf): Regions {
    const { operations, values } = model;
    const regions = findSwitchRegions(model, graph, numberOf);
    const [choices, loops] = [[...regions.choices], [...regions.loops]];
    const functions = graph.operations.filter((id) => operations[id].operator === FUNCTION);
    const runnerOf = (id: OperationId): OperationId => values[operations[id].outputs[0]].users[0];
    for (const [id, shared] of groupBy(functions, runnerOf)) {
      const runner = operations[id];
      if (isWhile(runner)) {
        const iterations = whileTripCount(model, runner, graphsOf(model, runner), numberOf);
        loops.push({ body: shared, iterations });
      } else if (CHOICE.test(runner.operator.name)) {
        const owner = runner.subgraphs.length > 0 ? [id] : [];
        choices.push([...shared, ...owner].map((each) => [each]));
      }
    }
    return { choices, loops };
  }

  return {
    rootsOf,
    findTraining,
    findRegions,
    tripCount: (model, operation, numberOf) =>
      isWhile(operation)
        ? whileTripCount(model, operation, graphsOf(model, operation), numberOf)
        : tripCount(model, operation, numberOf),
  };
}

/** A loop's condition and body, whether it owns or shares them. */
function graphsOf({ graphs, operations, values }: Model, loop: Operation): GraphId[] {
  return ['cond', 'body'].map((role) => {
    const shared = loop.inputs.find((id) => {
      const { name, producer } = values[id];
      return name === role && operations[producer]?.operator === FUNCTION;
    });
    if (shared !== undefined) return operations[values[shared].producer].callee;
    return loop.subgraphs.find((id) => graphs[id].name === role) ?? NONE;
  });
}
