// Every list of a tree ensemble is learned, also its length. So one smallest tree stands in for all.
import { AttributeType, type AttributeProto } from '../../../formats/onnx/messages';
import { attributeValue } from '../../../model/attribute';
import type { Operation } from '../../../model/model';
import type { Draft } from '../../onnx/write';
import { tensorOf } from './tensors';

type AttributeDraft = Draft<AttributeProto>;

const LEAF_WEIGHT = 0.5;

/** The attributes that hold the trees. Labels and the number of targets are not among them. */
export function holdsTrees({ operator }: Operation, attribute: string): boolean {
  const isOfTrees = /^(nodes|class|target|leaf|tree|base|membership)_/.test(attribute);
  return isOfTrees && operator.name.startsWith('TreeEnsemble');
}

/** What stands in for those. Nothing, for an operation that has no trees. */
export function smallestTree({ operator, attributes }: Operation): AttributeDraft[] {
  if (operator.name === 'TreeEnsembleRegressor') return loneLeaf('target', 1);
  if (operator.name === 'TreeEnsembleClassifier') {
    const labels = attributes.filter(({ name }) => name.startsWith('classlabels_'));
    return loneLeaf('class', labels.flatMap(({ value }) => value).length);
  }
  if (operator.name !== 'TreeEnsemble') return [];

  // This operator has no lone leaves, and its numbers must have the type of its input.
  const splits = attributeValue(attributes, 'nodes_splits');
  const elementType =
    typeof splits === 'object' && 'tensor' in splits ? splits.tensor.elementType : 'float32';
  const tensor = (name: string, type: typeof elementType, number: number): AttributeDraft => ({
    name,
    type: AttributeType.TENSOR,
    t: tensorOf({ name, elementType: type, shape: [1] }, [number]),
  });
  return [
    ...['featureids', 'truenodeids', 'falsenodeids'].map((name) => ints(`nodes_${name}`, [0])),
    ...['trueleafs', 'falseleafs'].map((name) => ints(`nodes_${name}`, [1])),
    ints('tree_roots', [0]),
    ints('leaf_targetids', [0]),
    tensor('nodes_modes', 'uint8', 0),
    tensor('nodes_splits', elementType, 0),
    tensor('leaf_weights', elementType, LEAF_WEIGHT),
  ];
}

function loneLeaf(prefix: string, scoreCount: number): AttributeDraft[] {
  const zeros = new Array<number>(scoreCount).fill(0);
  const ofNodes = ['treeids', 'nodeids', 'featureids', 'truenodeids', 'falsenodeids'];
  return [
    ...ofNodes.map((name) => ints(`nodes_${name}`, [0])),
    { name: 'nodes_modes', type: AttributeType.STRINGS, strings: [Buffer.from('LEAF')] },
    { name: 'nodes_values', type: AttributeType.FLOATS, floats: [0] },
    ints(`${prefix}_treeids`, zeros),
    ints(`${prefix}_nodeids`, zeros),
    ints(`${prefix}_ids`, [...zeros.keys()]),
    { name: `${prefix}_weights`, type: AttributeType.FLOATS, floats: zeros.map(() => LEAF_WEIGHT) },
  ];
}

function ints(name: string, values: readonly number[]): AttributeDraft {
  return { name, type: AttributeType.INTS, ints: values };
}
