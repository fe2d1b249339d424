// The meaning of whole models, as the steps of a pipeline.
import rows from '#generated/mappings/coreml.json';
import { elementCount } from '../../model/tensor/tensor';
import { sizesIn, tensorIn, type ValueType } from '../../model/value-type';
import { isFixed } from '../../semantics/elements';
import { known } from '../../semantics/errors';
import { factOfType, tensor, type Fact } from '../../semantics/facts';
import { noMacs, opaque } from '../../semantics/macs';
import { mappingsOf, type Dialect } from '../../semantics/mapping';
import type { ControlRule } from '../../semantics/node';
import { raised } from './network/blob-types';

/** Core ML converts a feature to the element type and the axes of the side that takes it. */
function converted(fact: Fact, type: ValueType | undefined): Fact {
  const [wanted, sizes] = [tensorIn(type), sizesIn(type)];
  const shape = fact?.kind === 'tensor' ? fact.shape : undefined;
  if (!wanted || !shape) return undefined;
  const isAsWanted = sizes && (!isFixed(shape) || elementCount(shape) === elementCount(sizes));
  return tensor(wanted.elementType, isAsWanted ? sizes : raised(shape, wanted.shape?.length ?? 0));
}

/** Runs a model's first graph. Features go in and out by name. */
const runModel: ControlRule = function* (node, subgraphs) {
  const { values } = node.site.model;
  const { inputs, outputs } = node.operation;
  const graph = known(subgraphs.all.at(0));
  const positionIn = (ids: readonly number[], name: string): number =>
    ids.findIndex((id) => values[id].name === name);

  const passed = graph.inputs.map((id) => {
    const { name, type } = values[id];
    return converted(node.factAt(positionIn(inputs, name)), type) ?? factOfType(type);
  });
  const { outputs: results, conflicts } = yield* subgraphs.walk(graph, passed);
  const returned = outputs.map((id) => {
    const { name, type } = values[id];
    return converted(results[positionIn(graph.outputs, name)], type);
  });
  return { outputs: returned, conflicts };
};

export const MODELS: Dialect = {
  rows: rows.models,
  controlRules: Object.fromEntries(Object.keys(rows.models).map((names) => [names, runModel])),
  formulas: {
    'glmRegressor glmClassifier': (node) => node.count('weights'),
    'treeEnsembleRegressor treeEnsembleClassifier gazetteer wordEmbedding': noMacs,
    'customModel serializedModel linkedModel unreadable': opaque,
  },
};

export const mappingOf = mappingsOf(MODELS);
