// The weights of a model with several functions, which may each have their own value for the same data.
import { atFunction, functionsOf, functionsRunning, graphsRunFrom } from '../../model/entry-points';
import { groupBy } from '../../model/group-by';
import { memoized } from '../../model/memoize';
import { NONE, type GraphId, type Model, type Value, type ValueId } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import type { Figure, Figures } from '../bounds';
import { bytesInFile, isExpanded, sharingKeyOf } from '../weights/stored';
import { addInnerGraphs, chargingOrder, firstReaders, graphOwners, sumIn } from './charges';
import { parametersOf, type Parameters } from './parameters';

/** Stored data, with all the values that stand for it. */
interface Weight {
  readonly values: readonly Value[];
  readonly parameters: number;
  readonly weightBytes: number;
}

/** The weights that just these functions read. */
export interface WeightSet extends Omit<Weight, 'values'> {
  readonly functions: readonly string[];
  /** A value for each that has parameters: the main graph's, if that has one. */
  readonly weights: readonly ValueId[];
}

/** The parameters of a graph's operations, with those that its function shares with others. */
export function parametersIn(model: Model, graph: GraphId): Figures {
  if (functionsOf(model).size === 1) return parametersOf(model);
  return parametersOfMainGraph(atFunction(model, functionsRunning(model, graph).at(0)));
}

export const parametersOfMainGraph = memoized((model: Model): Parameters =>
  functionWeightsOf(model).ofMainGraph('parameters', parametersOf(model)),
);

export const functionWeightsOf = memoized(
  (model: Model) => new FunctionWeights(model, parametersOf(model)),
);

class FunctionWeights {
  private readonly weights: Weight[];

  constructor(
    private readonly model: Model,
    private readonly parameters: Parameters,
  ) {
    const bytes: ReadonlyMap<Value, number | null> = bytesInFile(model);
    const stored = model.values.filter((value) => bytes.has(value) || parameters.byValue[value.id]);
    this.weights = [...groupBy(stored, (value) => dataOf(model, value)).values()].map((values) => ({
      values,
      parameters: values.reduce((sum, { id }) => sum + parameters.byValue[id], 0),
      weightBytes: values.reduce((sum, value) => sum + (bytes.get(value) ?? 0), 0),
    }));
  }

  /** The sets with parameters, those of most functions first. */
  sets(): WeightSet[] {
    const { model } = this;
    const functions = functionsOf(model);
    const readersOf = ({ values }: Weight): string => {
      const graphs = values.flatMap(({ users }) => users.map((id) => model.operations[id].graph));
      const names = new Set(graphs.flatMap((graph) => functionsRunning(model, graph)));
      return JSON.stringify([...functions.keys()].filter((name) => names.has(name)));
    };
    const [main] = functions.keys();
    const valueFor = ({ values }: Weight): ValueId =>
      (values.find(({ graph }) => functionsRunning(model, graph).includes(main)) ?? values[0]).id;
    return [...groupBy(this.weights, readersOf)]
      .map(([names, weights]) => ({
        functions: JSON.parse(names) as string[],
        parameters: weights.reduce((sum, each) => sum + each.parameters, 0),
        weightBytes: weights.reduce((sum, each) => sum + each.weightBytes, 0),
        weights: weights.filter(({ parameters }) => parameters > 0).map(valueFor),
      }))
      .filter(({ functions, parameters }) => functions.length > 0 && parameters > 0)
      .sort((a, b) => b.functions.length - a.functions.length);
  }

  /**
   * A file's figures count shared data at one function. These count it at the main graph too, and
   * their total is that graph's.
   */
  ofMainGraph<Counts extends Figures & { readonly total: Figure }>(
    measure: 'parameters' | 'weightBytes',
    inFile: Counts,
  ): Counts {
    const { model } = this;
    const { folding, reachability } = this.parameters;
    const readerOf =
      measure === 'parameters'
        ? this.parameters.readerOf
        : firstReaders(model, folding, chargingOrder(model, folding, reachability));
    const graphs = graphsRunFrom(model, model.mainGraph);
    const isRun = new Set(graphs.map(({ id }) => id));
    const own = new Float64Array(inFile.byLeaf.length);
    for (const weight of this.weights) {
      const reader = weight.values
        .map(({ id }) => readerOf[id])
        .find((id) => id !== NONE && isRun.has(model.operations[id].graph));
      if (reader !== undefined) own[reader] += weight[measure];
    }
    addInnerGraphs(model, graphOwners(model), own);
    const byLeaf = inFile.byLeaf.slice();
    for (const id of graphs.flatMap(({ operations }) => operations)) byLeaf[id] = own[id];
    const total = { ...inFile.total, amount: sumIn(model, model.mainGraph, own) };
    return { ...inFile, byLeaf, total };
  }
}

/** Equal for values of the same data. A weight that is expanded goes with its largest part. */
function dataOf(model: Model, weight: Value): unknown {
  const elementsOf = ({ layout }: Value): number =>
    layout ? elementCount(layout.shape) : Infinity;
  const seen = new Set<Value>();
  let value = weight;
  while (isExpanded(model, value) && !seen.has(value)) {
    seen.add(value);
    const parts = model.operations[value.producer].inputs.flatMap((id) => model.values[id] ?? []);
    value = parts.reduce((a, b) => (elementsOf(b) > elementsOf(a) ? b : a));
  }
  return sharingKeyOf(value) ?? value;
}
