// A sparse tensor is a tree with a level for each axis, and then one for each axis of its blocks.
// A dense level has every child. A sparse one lists those of each parent, as a CSR matrix does.
import type { ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { packedSize } from '../../model/element-type';
import { lazily } from '../../model/memoize';
import { readNumbers } from '../../model/tensor/derived';
import { sparseTensor } from '../../model/tensor/sparse';
import { elementCount, packedTensor } from '../../model/tensor/tensor';
import type { Tensor, TensorHeader } from '../../model/tensor/tensor';
import type { SparsityTable } from './tables';

type Level = SparsityTable['levels'][number];

/** How many children a level can have, and how far apart they lie in the dense tensor. */
interface Axis {
  readonly size: number;
  readonly step: number;
}

const MISFIT = 'its sparse indices do not fit its shape and data';

export function densified(
  header: TensorHeader,
  bytes: ByteSource,
  sparsity: SparsityTable,
): Tensor {
  const { levels } = sparsity;
  const axes = axesOf(header.shape, sparsity);
  const stored = countLeaves(levels);
  const values = packedTensor({ ...header, shape: [stored] }, bytes);
  const offsets = lazily(() =>
    levels.reduce<Float64Array>(
      (parents, level, i) => childrenOf(parents, level, axes[i]),
      new Float64Array(1),
    ),
  );
  const indices: Tensor = {
    ...values,
    elementType: 'float64',
    read: (start, count) => offsets().slice(start, start + count),
  };
  const lists = levels.flatMap(({ segments, indices }) => [segments, indices]);
  const compression = {
    method:
      sparsity.blockMap.length > 0 ? 'blocks with their indices' : 'values with their indices',
    bytes: lists.reduce((sum, list) => sum + (list?.bytes.size ?? 0), bytes.size),
  };
  return { ...sparseTensor(header, values, indices), compression };
}

function axesOf(shape: readonly number[], sparsity: SparsityTable): Axis[] {
  const { traversalOrder, blockMap, levels } = sparsity;
  const rank = shape.length + blockMap.length;
  const isOrder = traversalOrder.toSorted((a, b) => a - b).every((axis, i) => axis === i);
  if (!isOrder || traversalOrder.length !== rank || levels.length !== rank) {
    throw new InputError(MISFIT);
  }
  const strideOf = (axis: number): number => elementCount(shape.slice(axis + 1));
  const blockSizes = blockMap.map(
    (_, i) => levels[traversalOrder.indexOf(shape.length + i)].denseSize,
  );

  return traversalOrder.map((axis, i) => {
    const block = blockSizes[blockMap.indexOf(axis)] ?? 1;
    const { size, step } =
      axis < shape.length
        ? { size: shape[axis] / block, step: strideOf(axis) * block }
        : { size: levels[i].denseSize, step: strideOf(blockMap[axis - shape.length]) };
    const isAsDeclared = levels[i].isSparse || levels[i].denseSize === size;
    if (!isAsDeclared || !Number.isInteger(size) || size < 1) throw new InputError(MISFIT);
    return { size, step };
  });
}

/** This also ties the size of every level to bytes that the file has. */
function countLeaves(levels: readonly Level[]): number {
  return levels.reduce((parents, { isSparse, denseSize, segments, indices }) => {
    if (!isSparse) return parents * denseSize;
    if (listOf(segments).shape[0] !== parents + 1) throw new InputError(MISFIT);
    return listOf(indices).shape[0];
  }, 1);
}

/** The flat offsets at which the nodes of the next level start, from those of one level. */
function childrenOf(parents: Float64Array, level: Level, { size, step }: Axis): Float64Array {
  if (!level.isSparse) {
    return Float64Array.from(
      { length: parents.length * size },
      (_, i) => parents[Math.floor(i / size)] + (i % size) * step,
    );
  }
  const segments = readNumbers(listOf(level.segments));
  let parent = 0;
  return readNumbers(listOf(level.indices)).map((index, i) => {
    while (segments[parent + 1] <= i) parent++;
    if (parent >= parents.length || index < 0 || index >= size) throw new InputError(MISFIT);
    return parents[parent] + index * step;
  });
}

function listOf(list: Level['indices']): Tensor {
  if (!list) throw new InputError(MISFIT);
  const { kind: elementType, bytes } = list;
  const shape = [bytes.size / packedSize(elementType, 1)];
  return packedTensor({ name: '', elementType, shape, storage: '' }, bytes);
}
