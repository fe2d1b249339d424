import families from '#resources/operators/espresso.json';
import { groupBy } from '../../../model/group-by';
import type { Graph } from '../../../model/model';
import type { MutableValue } from '../../../model/rows';
import { isFullyKnown, type ValueType } from '../../../model/value-type';
import { OperatorTable } from '../../operator-table';
import type { Context } from '../context';
import type { PathNode } from '../paths/path-node';
import { attributesOf } from './attributes';
import { fusedActivationOf, type Espresso } from './espresso';
import { mappingOf } from './mapping';
import { weightsOf } from './weights';

const OPERATORS = new OperatorTable(families, { mappingOf, origin: 'Espresso' });

/** The blobs of the network that is being read, by name. */
interface Blobs {
  define(name: string, origin: 'result'): MutableValue;
  use(name: string): MutableValue;
}

/** Adds the layers to a graph that has its inputs. */
export function readEspressoLayers(
  { builder, paths }: Context,
  espresso: Espresso,
  graph: Graph,
  place: PathNode,
  blobs: Blobs,
): void {
  const isFixed = graph.inputs.every((id) => isFullyKnown(builder.values[id].type));
  const layers = espresso.layers.filter(({ type }) => type !== 'input');
  // A blob that is written again has the shape of only one of its writings.
  const writers = groupBy(
    layers.flatMap(({ outputs }) => outputs),
    (blob) => blob,
  );

  for (const layer of layers) {
    const { name } = layer;
    const operator = OPERATORS.get(layer.type);
    const inputs = layer.inputs.map((blob) => ({ label: 'input', value: blobs.use(blob) }));
    const results = layer.outputs.map((blob) => blobs.define(blob, 'result'));
    for (const result of results) {
      const shape = writers.get(result.name)?.length === 1 && espresso.shapes.get(result.name);
      if (shape) result.type = blobType(shape, isFixed);
    }
    for (const [label, tensor] of weightsOf(espresso, layer)) {
      if (operator.trait === 'constant' && results[0]) builder.setTensor(results[0], tensor);
      else inputs.push({ label, value: builder.addWeight(graph, tensor) });
    }

    const { id } = builder.addOperation(graph, {
      name,
      operator,
      inputs: inputs.map(({ value }) => value.id),
      inputNames: inputs.map(({ label }) => label),
      outputs: results.map((result) => result.id),
      attributes: attributesOf(layer),
      badge: fusedActivationOf(layer.fields),
    });
    if (name) paths.add(place, { type: 'layer', name }, { kind: 'operation', id });
  }
}

/** With flexible inputs, the compiler's sizes are only those at the defaults. */
function blobType(shape: readonly number[], isFixed: boolean): ValueType {
  return { kind: 'tensor', elementType: 'float32', shape: isFixed ? shape : shape.map(() => null) };
}
