// Tensors as `{ type, shape, values }`, for stating inputs and working out expected results.

const shapeOf = (nested) => (Array.isArray(nested) ? [nested.length, ...shapeOf(nested[0])] : []);

const literal = (type: string) => (nested) => ({
  type,
  shape: shapeOf(nested),
  values: [nested].flat(Infinity).map(Number),
});

/** From a number or from nested lists. */
export const [f32, i32, i64, bool] = ['float32', 'int32', 'int64', 'bool'].map(literal);

/** All the indices of a shape, in the order of its elements. */
export const indicesOf = (shape: number[]): number[][] =>
  shape.reduce(
    (all, size) => all.flatMap((index) => Array.from({ length: size }, (_, i) => [...index, i])),
    [[]],
  );

export const tabulate = (shape: number[], valueAt, type = 'float32') => ({
  type,
  shape,
  values: indicesOf(shape).map((index) => Number(valueAt(...index))),
});

/** Undefined outside the tensor. */
export function at({ shape, values }, ...index: number[]) {
  if (index.some((place, axis) => place < 0 || place >= shape[axis])) return undefined;
  return values[index.reduce((offset, place, axis) => offset * shape[axis] + place, 0)];
}

/** Floats between -1 and 1 without a pattern, the same for each seed. */
export function noise(shape: number[], seed = 1) {
  const values = indicesOf(shape).map((_, i) => Math.fround(Math.sin((i + seed) ** 2 * 12.9898)));
  return { type: 'float32', shape, values };
}

export const mapped = (tensor, change, type = tensor.type) => ({
  type,
  shape: tensor.shape,
  values: tensor.values.map((value, i) => Number(change(value, i))),
});

export const reshaped = (tensor, shape: number[]) => ({ ...tensor, shape });

export const permuted = (tensor, order: number[]) =>
  tabulate(
    order.map((axis) => tensor.shape[axis]),
    (...index) => at(tensor, ...order.map((_, axis) => index[order.indexOf(axis)])),
    tensor.type,
  );

export const channelsLast = (image) => permuted(image, [0, 2, 3, 1]);

export const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);
export const mean = (numbers: number[]) => sum(numbers) / numbers.length;

/** The sum of a term over all the indices of a shape. */
export const sumOver = (shape: number[], term) => sum(indicesOf(shape).map((i) => term(...i)));
