// The classical models and preprocessing of ai.onnx.ml.
import type { ElementType } from '../../../model/element-type';
import { product, sum } from '../../../model/sizes/arithmetic';
import type { Size } from '../../../model/sizes/expression';
import { sequence, tensor, type TensorFact } from '../../../semantics/facts';
import type { Rules } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { likeInput } from '../../../semantics/shapes/axes';
import { opsetOf } from '../opset';

/** A vector is one sample. */
function samples(node: Node): Size {
  const shape = node.shape(0);
  if (!shape) return null;
  return shape.length > 1 ? shape[0] : 1;
}

/** The length of whichever of several list attributes is set. */
function lengthOf(node: Node, ...names: string[]): number | null {
  return names.map((name) => node.items(name)?.length).find(Boolean) ?? null;
}

function labelType(node: Node): ElementType {
  return lengthOf(node, 'classlabels_strings') ? 'string' : 'int64';
}

function classCount(node: Node): number | null {
  return lengthOf(node, 'classlabels_strings', 'classlabels_ints', 'classlabels_int64s');
}

function classified(node: Node, scores: Size): TensorFact[] {
  return [tensor(labelType(node), [samples(node)]), tensor('float32', [samples(node), scores])];
}

function svmClassifier(node: Node): TensorFact[] {
  const classes = classCount(node);
  // Without probabilities, support vectors give a score for each pair of classes.
  const isByPair = lengthOf(node, 'vectors_per_class') && !lengthOf(node, 'prob_a');
  return classified(
    node,
    isByPair && classes && classes > 2 ? (classes * (classes - 1)) / 2 : classes,
  );
}

function encodedType(node: Node): ElementType | undefined {
  if (lengthOf(node, 'values_strings')) return 'string';
  if (lengthOf(node, 'values_int64s')) return 'int64';
  if (lengthOf(node, 'values_floats')) return 'float32';
  if (node.has('values_tensor')) return node.type('values_tensor');
  return opsetOf(node) < 2 ? swapped(node) : undefined;
}

/** Strings become numbers, and numbers strings. */
function swapped(node: Node): ElementType | undefined {
  return node.type(0) && (node.type(0) === 'string' ? 'int64' : 'string');
}

const CAST_TYPES = new Map<string, ElementType>([
  ['TO_FLOAT', 'float32'],
  ['TO_INT64', 'int64'],
  ['TO_STRING', 'string'],
]);

export const MACHINE_LEARNING: Rules = {
  ArrayFeatureExtractor(node) {
    const shape = node.shape(0);
    const leading = shape?.length === 1 ? [1] : shape?.slice(0, -1);
    return tensor(node.type(0), leading && [...leading, product(node.shape(1) ?? [null])]);
  },
  'Binarizer Imputer': likeInput,
  CastMap(node) {
    const width = node.text('map_form', 'DENSE') === 'SPARSE' ? node.int('max_map', 1) : null;
    return tensor(CAST_TYPES.get(node.text('cast_to', 'TO_FLOAT')), [1, width]);
  },
  CategoryMapper: (node) => tensor(swapped(node), node.shape(0)),
  DictVectorizer(node) {
    const map = node.input(0);
    const value = map?.kind === 'map' && map.element?.kind === 'tensor' ? map.element : undefined;
    return tensor(value?.elementType, [1, lengthOf(node, 'string_vocabulary', 'int64_vocabulary')]);
  },
  FeatureVectorizer: (node) =>
    tensor('float32', [samples(node), sum(node.ints('inputdimensions') ?? [null])]),
  LabelEncoder: (node) => tensor(encodedType(node), node.shape(0)),
  'Normalizer Scaler': (node) => tensor('float32', node.shape(0)),
  OneHotEncoder(node) {
    const shape = node.shape(0);
    return tensor('float32', shape && [...shape, lengthOf(node, 'cats_strings', 'cats_int64s')]);
  },
  ZipMap: (node) =>
    sequence({ kind: 'map', key: labelType(node), element: tensor('float32') }, samples(node)),

  LinearClassifier(node) {
    // One line between two classes still gives a score for each.
    const lines = lengthOf(node, 'intercepts');
    return classified(node, lines === 1 || lines === null ? classCount(node) : lines);
  },
  SVMClassifier: svmClassifier,
  TreeEnsembleClassifier: (node) => classified(node, classCount(node)),

  LinearRegressor: (node) => tensor('float32', [samples(node), node.int('targets', 1)]),
  SVMRegressor: (node) => tensor('float32', [samples(node), 1]),
  TreeEnsemble: (node) => tensor(node.type(0), [samples(node), node.int('n_targets', 0) || null]),
  TreeEnsembleRegressor: (node) =>
    tensor('float32', [samples(node), node.int('n_targets', 0) || null]),
};
