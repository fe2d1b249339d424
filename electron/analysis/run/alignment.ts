// Lines up two tensors that hold one value. Devices often write theirs flat, or with channels last.
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { canBeTransposed, transposedTensor } from '../../model/tensor/transposed';

type Shape = readonly number[];

/** Where a tensor's channels must go: nowhere, from last to second (NHWC to NCHW), or back. */
export type Alignment = 'asIs' | 'channelsFirst' | 'channelsLast';

/** Equal for shapes that differ only in axes of size 1. */
export function layoutOf(shape: Shape): string {
  return shape.filter((size) => size !== 1).join();
}

export function linesUp(a: Shape, b: Shape): boolean {
  const isFlat = a.length === 1 || b.length === 1;
  return layoutOf(a) === layoutOf(b) || (isFlat && elementCount(a) === elementCount(b));
}

/** The ways in which a tensor of one shape may line up with another, the likeliest first. */
export function alignmentsOf(shape: Shape, target: Shape): Alignment[] {
  const moves = shape.length < 3 ? [] : (['channelsFirst', 'channelsLast'] as const);
  const fitting = moves.filter((move) => alignedShape(shape, move).join() === target.join());
  return linesUp(shape, target) ? ['asIs', ...fitting] : fitting;
}

export function aligned(tensor: Tensor, alignment: Alignment): Tensor {
  if (alignment === 'asIs' || !canBeTransposed(tensor)) return tensor;
  const [batch, ...axes] = tensor.shape;
  const cut = alignment === 'channelsFirst' ? -1 : 1;
  const matrices = [batch, elementCount(axes.slice(0, cut)), elementCount(axes.slice(cut))];
  const shape = alignedShape(tensor.shape, alignment);
  return { ...transposedTensor({ ...tensor, shape: matrices }), shape };
}

function alignedShape([batch, ...axes]: Shape, alignment: Alignment): Shape {
  const cut = alignment === 'channelsFirst' ? -1 : 1;
  return [batch, ...axes.slice(cut), ...axes.slice(0, cut)];
}
