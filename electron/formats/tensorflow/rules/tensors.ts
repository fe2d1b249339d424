// Operators on plain tensors that no shared one stands for. TFLite has many of them too.
// The files state the results' element types, so these rules give only shapes.
import { plainText } from '../../../model/attribute';
import { ELEMENT_TYPES } from '../../../model/element-type';
import { add } from '../../../model/sizes/arithmetic';
import { floorDivide } from '../../../model/sizes/division';
import type { Size } from '../../../model/sizes/expression';
import { formatShape } from '../../../model/value-type';
import { UNKNOWN_ARGUMENT, known } from '../../../semantics/errors';
import { tensor, type Fact, type Shape, type TensorFact } from '../../../semantics/facts';
import type { Node, Rule } from '../../../semantics/node';
import { axisOf, broadcast } from '../../../semantics/shapes/axes';

export const shaped = (shape: Shape | undefined): TensorFact => tensor(undefined, shape);
export const SCALAR = shaped([]);

/** The result has the shape of this input. */
export function like(input: number): Rule {
  return (node) => shaped(node.shape(input));
}

/** The result has the sizes that this input lists. */
export function sizedBy(input: number): Rule {
  return (node) => shaped(node.sizes(input));
}

/** The rows of the data, gathered into segments. Sorted ids end with the last segment's. */
export function segments(ids: number): Rule {
  return (node) => shaped(node.shape(0)?.with(0, add(node.sizes(ids)?.at(-1) ?? null, 1)));
}

export function unsortedSegments(node: Node): TensorFact {
  return shaped([node.scalar(2), ...known(node.shape(0)).slice(known(node.shape(1)).length)]);
}

function bitcast(node: Node): TensorFact {
  const [from, to] = [node.type(0), node.resultType()].map(
    (type) => ELEMENT_TYPES[known(type)].bits,
  );
  const shape = known(node.shape(0));
  if (from === to) return shaped(shape);
  return shaped(from > to ? [...shape, from / to] : shape.slice(0, -1));
}

function broadcastArguments(node: Node): TensorFact {
  const sizes = broadcast(node.sizes(0), node.sizes(1));
  return tensor(undefined, [sizes?.length ?? null], sizes);
}

/** The last axes take the given lengths. Of a real signal's spectrum only half is kept. */
function fourier(lastOf: (length: Size) => Size): Rule {
  return (node) => {
    const lengths = known(node.sizes(1));
    const last = lastOf(known(lengths.at(-1)));
    return shaped([...known(node.shape(0)).slice(0, -lengths.length), ...lengths.with(-1, last)]);
  };
}

export const realFourier = fourier((length) => add(floorDivide(length, 2), 1));

function dynamicPartition(node: Node): TensorFact[] {
  const rest = known(node.shape(0)).slice(known(node.shape(1)).length);
  return node.operation.outputs.map(() => shaped([null, ...rest]));
}

/** The inputs are as many lists of indices as of data. */
function dynamicStitch(node: Node): TensorFact {
  const data = known(node.shape(node.inputCount / 2));
  return shaped([null, ...data.slice(known(node.shape(0)).length)]);
}

function uniqueAlongAxis(node: Node): TensorFact[] {
  const shape = known(node.shape(0));
  const axis = axisOf(known(node.ints(1)).at(0) ?? 0, shape.length);
  return [shaped(shape.with(axis, null)), shaped([shape[axis]])];
}

/** A table's values are scalars if its default is. */
export function lookUp(node: Node): TensorFact {
  return shaped(node.shape(2)?.length === 0 ? node.shape(1) : undefined);
}

function splitStrings(node: Node): TensorFact[] {
  return [shaped([null, 2]), shaped([null]), tensor(undefined, [2], [node.ranked(0, 1)[0], null])];
}

export function diagonalMatrices(node: Node): TensorFact {
  const shape = known(node.shape(0));
  return shaped([...shape, known(shape.at(-1))]);
}

/** Whether it asks for square matrices, with the values on their main diagonal. */
const hasMainDiagonal = (node: Node): boolean =>
  node.scalar(1) === 0 && node.scalar(2) === -1 && node.scalar(3) === -1;

/** Each sparse feature gives three results, which come before the dense ones. */
function parseExamples(node: Node): Fact[] {
  const sparse = Array<Fact>(3 * (node.items('sparse_types')?.length ?? 0)).fill(undefined);
  const dense = known(node.items('dense_shapes')).map((text) =>
    shaped([...known(node.shape(0)), ...sizesInText(plainText(text))]),
  );
  return [...sparse, ...dense];
}

/** The reader gives a shape attribute as it is shown. */
function sizesInText(text: string): Shape {
  if (text === formatShape(undefined)) throw UNKNOWN_ARGUMENT;
  return text.match(/\d+|\?/g)?.map((size) => (size === '?' ? null : Number(size))) ?? [];
}

function allShapes(node: Node): TensorFact[] {
  return node.operation.inputs.map((_, input) => {
    const sizes = node.shape(input);
    return tensor(undefined, [sizes?.length ?? null], sizes);
  });
}

export const TENSORS = {
  IdentityN: (node) => node.operation.inputs.map((_, input) => node.input(input)),
  ShapeN: allShapes,
  Bitcast: bitcast,
  BroadcastArgs: broadcastArguments,
  ScatterNd: sizedBy(2),
  SparseToDense: sizedBy(1),
  'SegmentMax SegmentMean SegmentSum': segments(1),
  'SparseSegmentMean SparseSegmentSqrtN SparseSegmentSum': segments(2),
  'UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentSum': unsortedSegments,
  DynamicPartition: dynamicPartition,
  DynamicStitch: dynamicStitch,
  Unique: (node) => [shaped([null]), shaped(node.shape(0))],
  UniqueV2: uniqueAlongAxis,
  'RFFT RFFT2D': realFourier,
  'IRFFT IRFFT2D': fourier((length) => length),
  LinSpace: (node) => shaped(node.shape(0)?.length === 0 ? [node.scalar(2)] : undefined),
  Multinomial: (node) => shaped([node.ranked(0, 2)[0], node.scalar(1)]),
  MatrixDiag: diagonalMatrices,
  MatrixDiagV3: (node) => (hasMainDiagonal(node) ? diagonalMatrices(node) : undefined),
  'InTopK InTopKV2 LowerBound UpperBound': like(1),
  'LookupTableFind LookupTableFindV2': lookUp,
  'StringSplit StringSplitV2': splitStrings,
  'ParseExample ParseExampleV2 ParseSingleExample': parseExamples,
  DecodeRaw: (node) => shaped([...known(node.shape(0)), null]),
  StatelessRandomGetKeyCounter: () => [shaped([1]), shaped([2])],
  RequantizationRange: () => [SCALAR, SCALAR],
  'L2Loss LookupTableSizeV2 IsVariableInitialized VarIsInitializedOp': () => SCALAR,
  'ReadFile ShardedFilename StringFormat': () => SCALAR,
  'HistogramSummary ImageSummary MergeSummary ScalarSummary': () => SCALAR,
  // A run may assign a variable, so its saved elements are not what is read.
  'ReadVariableOp AssignAdd AssignSub ScatterAdd ScatterSub ScatterUpdate': like(0),
  Assign: (node) => shaped(node.shape(1) ?? node.shape(0)),
} satisfies Record<string, Rule>;
