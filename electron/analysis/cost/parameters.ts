// Which of a model's stored numbers are its parameters.
import type { Job } from '../../contract/job';
import { ELEMENT_TYPES } from '../../model/element-type';
import type { Model, Operation, Value } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { isConstant } from '../census';
import { isPause } from '../pace';
import { isExpanded } from '../weights/stored';
import type { Readers } from './readers';
import { sizesIn } from './sizes';

/** Shapes, axes and paddings are no longer than this. */
const LONGEST_SETTING = 16;

/** The parameters in each value, by its id. */
export function* parametersOf(model: Model, readers: Readers): Job<Float64Array> {
  const countsConstants = yield* keepsWeightsInConstants(model, readers);
  const parameters = new Float64Array(model.values.length);
  const places = new Set<unknown>();
  for (const value of model.values) {
    if (isPause(value.id)) yield 1;
    const counts =
      value.origin === 'weight' ||
      isDecompressed(model, value) ||
      (countsConstants && isConstantData(model, value));
    if (!counts || isCompressedPart(model, value)) continue;
    const place = placeOf(model, value);
    const unpadded = model.unpaddedSizes?.(value);
    if (!places.has(place))
      parameters[value.id] = unpadded ? elementCount(unpadded) : elementsOf(value);
    places.add(place);
  }
  return parameters;
}

/** Its layers take more elements from constant operations than from weights, or it has no weights. */
function* keepsWeightsInConstants(model: Model, readers: Readers): Job<boolean> {
  if (model.graphs.every(({ weights }) => weights.length === 0)) return true;
  let excess = 0;
  for (const operation of model.operations) {
    if (isPause(operation.id)) yield operation.id / model.operations.length;
    if (operation.operator.kind !== 'layer') continue;
    for (const id of readers.sourcesOf(operation)) {
      const value = model.values[id];
      if (!value.tensor || isCompressedPart(model, value)) continue;
      excess += value.origin === 'weight' ? -elementsOf(value) : elementsOf(value);
    }
  }
  return excess > 0;
}

/** Of constants, those that are neither text, nor one number, nor settings. */
function isConstantData({ operations }: Model, { id, tensor, users }: Value): boolean {
  if (!tensor?.elementType || tensor.elementType === 'string') return false;
  if (elementCount(tensor.shape) > LONGEST_SETTING) return true;
  const { family } = ELEMENT_TYPES[tensor.elementType];
  const isOperand = ({ inputs, firstSetting }: Operation): boolean =>
    inputs.indexOf(id) < firstSetting;
  const isReal = family === 'float' || family === 'complex';
  return isReal && tensor.shape.length > 0 && users.some((user) => isOperand(operations[user]));
}

function isDecompressed(model: Model, value: Value): boolean {
  return isExpanded(model, value) && isConstant(model.operations[value.producer]);
}

/** Codes, a palette or scales, which count as the weight that they are expanded to. */
function isCompressedPart({ operations }: Model, { users }: Value): boolean {
  const expands = (operation: Operation): boolean =>
    isConstant(operation) && operation.outputs.length > 0;
  return users.length > 0 && users.every((user) => expands(operations[user]));
}

/** Equal for values that share their data. */
function placeOf(model: Model, value: Value): unknown {
  if (!isDecompressed(model, value)) return value.tensor?.place ?? value.tensor;
  const parts = model.operations[value.producer].inputs.flatMap((id) => model.values[id] ?? []);
  const largest = parts.reduce((a, b) => (elementsOf(b) > elementsOf(a) ? b : a));
  return largest.tensor?.place ?? value;
}

function elementsOf({ type, tensor }: Value): number {
  const sizes = sizesIn(type) ?? tensor?.shape;
  return sizes?.every((size) => size >= 0) ? elementCount(sizes) : 0;
}
