// Layers that join, cut and rearrange.
import { elementCount } from '../../../model/tensor/tensor';
import { ShapeError, axisIn, differ, shown, type Rule, type Rules, type Shape } from './rule';

/** Unifies shapes that must be equal, apart from one axis. */
function agreed(shapes: readonly Shape[], freeAxis?: number): Shape {
  return shapes.reduce((a, b) => {
    const clashes = (size: number, axis: number): boolean =>
      axis !== freeAxis && differ(size, b[axis]);
    if (a.length !== b.length || a.some(clashes)) {
      throw new ShapeError(`its inputs of ${shown(a)} and ${shown(b)} do not match`);
    }
    return a.map((size, axis) => (Number.isNaN(size) ? b[axis] : size));
  });
}

const concat: Rule = ({ settings, inputs }) => {
  const axis = axisIn(inputs[0], settings.number('axis', settings.number('concat_dim', 1)));
  const total = inputs.reduce((sum, shape) => sum + shape[axis], 0);
  return [agreed(inputs, axis).with(axis, total)];
};

const slice: Rule = ({ settings, inputs: [input], outputCount }) => {
  const axis = axisIn(input, settings.number('axis', settings.number('slice_dim', 1)));
  const points = settings.numbers('slice_point');
  const sizes =
    points.length > 0
      ? [...points, input[axis]].map((end, i) => end - (points[i - 1] ?? 0))
      : new Array<number>(outputCount).fill(input[axis] / outputCount);
  if (sizes.length !== outputCount || sizes.some((size) => size < 0 || size % 1 > 0)) {
    throw new ShapeError(
      `its input of ${shown(input)} cannot be cut into its ${outputCount} results`,
    );
  }
  return sizes.map((size) => input.with(axis, size));
};

const flatten: Rule = ({ settings, inputs: [input] }) => {
  const start = axisIn(input, settings.number('axis', 1));
  const end = axisIn(input, settings.number('end_axis', -1)) + 1;
  return [input.toSpliced(start, end - start, elementCount(input.slice(start, end)))];
};

const reshape: Rule = ({ settings, inputs: [input] }) => {
  const axis = settings.number('axis', 0);
  const start = axis < 0 ? input.length + axis + 1 : axis;
  const axes = settings.number('num_axes', -1);
  const replaced = input.slice(start, axes < 0 ? undefined : start + axes);
  const asked = settings.numbers('shape');

  // Sizes that are kept cancel out, so they need not be known.
  const rest =
    elementCount(replaced.filter((_, i) => asked[i] !== 0)) /
    elementCount(asked.filter((size) => size > 0));
  if (asked.includes(-1) ? rest % 1 > 0 : differ(rest, 1)) {
    throw new ShapeError(
      `its input of ${shown(input)} does not fit the shape [${asked.join(', ')}]`,
    );
  }
  const sizes = asked.map((size, i) =>
    size === 0 ? (replaced[i] ?? NaN) : size < 0 ? rest : size,
  );
  return [[...input.slice(0, start), ...sizes, ...input.slice(start + replaced.length)]];
};

const crop: Rule = ({ settings, inputs: [input, reference = []] }) => {
  const start = axisIn(input, settings.number('axis', 2));
  return [input.map((size, axis) => (axis < start ? size : (reference[axis] ?? NaN)))];
};

const tile: Rule = ({ settings, inputs: [input] }) => {
  const axis = axisIn(input, settings.number('axis', 1));
  return [input.with(axis, input[axis] * settings.number('tiles'))];
};

/** Axes that the order leaves out follow it. A binary file does not tell the order at all. */
const permute: Rule = ({ settings, inputs: [input] }) => {
  const order = settings.numbers('order').map((axis) => axisIn(input, axis));
  if (order.length === 0) return [input.map(() => NaN)];
  return [[...new Set([...order, ...input.keys()])].map((axis) => input[axis])];
};

export const LAYOUT_RULES: Rules = {
  Eltwise: ({ inputs }) => [agreed(inputs)],
  Concat: concat,
  Slice: slice,
  Flatten: flatten,
  Reshape: reshape,
  Crop: crop,
  Tile: tile,
  Permute: permute,
};
