// A wrapper is one operation, whose shapes and MACs follow from those of the layer in it.
import type { Operation } from '../../../model/model';
import { add, multiply } from '../../../model/sizes/arithmetic';
import type { Size } from '../../../model/sizes/expression';
import { known } from '../../../semantics/errors';
import { tensor, type Fact, type Shape, type TensorFact } from '../../../semantics/facts';
import { macsOfNode } from '../../../semantics/macs';
import type { Formulas, Rules } from '../../../semantics/mapping';
import { Node, type MappedOperator } from '../../../semantics/node';

/** The names that a wrapper gives to the settings and to the weights of a layer in it. */
interface Part {
  readonly setting: string;
  readonly weights: string;
}

type OperatorOf = (className: string) => MappedOperator;

const WRAPPED = { setting: 'layer', weights: 'layer/' };
const FORWARD = { setting: 'layer', weights: 'forward_' };

/** The inner layer as a node of its own. `view` gives the shapes of the data that it sees. */
function innerNode(
  outer: Node,
  part: Part,
  operatorOf: OperatorOf,
  view?: (shape: Shape) => Shape,
): Node {
  const { site, operation } = outer;
  const prefix = `${part.setting}.`;
  const attributes = site.attributes
    .filter(({ name }) => name.startsWith(prefix))
    .map((attribute) => ({ ...attribute, name: attribute.name.slice(prefix.length) }));
  const inputNames = operation.inputNames?.map((name) =>
    name.startsWith(part.weights) ? name.slice(part.weights.length) : '',
  );
  const inner = Object.create(operation, {
    operator: { value: operatorOf(outer.text(part.setting)) },
    inputNames: { value: inputNames },
  }) as Operation;
  const factOf = (id: number): Fact => {
    const fact = site.factOf(id);
    const isData = !site.model.values[id].layout && fact?.kind === 'tensor';
    return isData && view ? tensor(fact.elementType, fact.shape && view(fact.shape)) : fact;
  };
  return new Node({ ...site, operation: inner, attributes, factOf });
}

function resultsOf(node: Node): TensorFact[] {
  const results = [known(node.mapping?.rule)(node)].flat();
  return results.map((fact) => known(fact?.kind === 'tensor' ? fact : undefined));
}

export function wrappersOf(operatorOf: OperatorOf): { rules: Rules; formulas: Formulas } {
  const inOneStep = (node: Node): Node =>
    innerNode(node, WRAPPED, operatorOf, (shape) => shape.toSpliced(1, 1));
  const stepsOf = (node: Node): Size => node.shape(0)?.at(1) ?? null;

  function directionsOf(node: Node): Node[] {
    const setting = node.has('backward_layer') ? 'backward_layer' : 'layer';
    return [FORWARD, { setting, weights: 'backward_' }].map((part) =>
      innerNode(node, part, operatorOf),
    );
  }

  function timeDistributed(node: Node): TensorFact[] {
    return resultsOf(inOneStep(node)).map(({ elementType, shape }) =>
      tensor(elementType, shape?.toSpliced(1, 0, stepsOf(node))),
    );
  }

  /** The merged result, or one for each direction, and then the states of each. */
  function bidirectional(node: Node): TensorFact[] {
    const [[forward, ...states], [backward, ...backStates]] = directionsOf(node).map(resultsOf);
    const count = /LSTM/.test(node.text('layer.cell', node.text('layer'))) ? 2 : 1;
    const allStates = [...states.slice(0, count), ...backStates.slice(0, count)];
    if (!node.has('merge_mode')) return [forward, backward, ...allStates];
    if (node.text('merge_mode') !== 'concat') return [forward, ...allStates];
    const width = add(forward.shape?.at(-1) ?? null, backward.shape?.at(-1) ?? null);
    return [tensor(forward.elementType, forward.shape?.with(-1, width)), ...allStates];
  }

  const wrapped = (node: Node): Node => innerNode(node, WRAPPED, operatorOf);
  return {
    rules: {
      TimeDistributed: timeDistributed,
      Bidirectional: bidirectional,
      SpectralNormalization: (node) => resultsOf(wrapped(node)),
    },
    formulas: {
      TimeDistributed: (node) => multiply(stepsOf(node), macsOfNode(inOneStep(node))),
      Bidirectional: (node) => directionsOf(node).map(macsOfNode).reduce(add),
      SpectralNormalization: (node) => macsOfNode(wrapped(node)),
    },
  };
}
