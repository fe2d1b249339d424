// Which of a model's stored numbers are its parameters. Every count that is shown comes from here,
// the first picture's too, so all of it takes linear time.
import { ELEMENT_TYPES } from '../../model/element-type';
import { leafCount } from '../../model/leaves';
import { memoized } from '../../model/memoize';
import { NONE, innerGraphs } from '../../model/model';
import type { Model, Operation, OperationId, Value } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { sizesIn } from '../../model/value-type';
import { isSetting, parametersIn } from '../../semantics/parameters';
import { Bound, lowerBounds, type Figure, type Figures } from '../bounds';
import { isConstant } from '../operator-counts';
import { isExpanded, sharingKeyOf } from '../weights/stored';
import { addInnerGraphs, chargingOrder, firstReaders, graphOwners } from './charges';
import { ConstantFolding } from './constant-folding';
import { reachabilityOf, type Reachability } from './reachability';

/** An operation's figure includes what its subgraphs and its callee hold. */
export interface Parameters extends Figures {
  readonly byValue: Float64Array;
  /** The operation that each value's parameters are charged to, or `NONE`. */
  readonly readerOf: Int32Array;
  /** The total includes the weights that nothing reads. */
  readonly total: Figure;
  /** Intermediate results, kept for the callers that need them too. */
  readonly folding: ConstantFolding;
  readonly reachability: Reachability;
}

export const parametersOf = memoized(countParameters);

function countParameters(model: Model): Parameters {
  const { columns, operations, values, parameterRules: rules } = model;
  const folding = ConstantFolding.of(model);
  // Only a format that says what a run asks for keeps whole unused towers beside the used one.
  const reachability = reachabilityOf(model, model.runRules?.rootsOf !== undefined);
  const order = chargingOrder(model, folding, reachability).filter(
    (id) => !reachability.isTraining[id],
  );
  const follows = (operation: Operation, position: number): boolean =>
    isOperand(model, operation, position);
  const readerOf = firstReaders(model, folding, order, follows);
  const layers = order.filter(
    (id) =>
      columns.operatorOf(id).kind === 'layer' && isOffered(model, reachability, operations[id]),
  );
  const layerOf = firstReaders(model, folding, layers, follows);
  const countsConstants = keepsWeightsInConstants(model, layerOf);

  const byValue = new Float64Array(values.length);
  const byLeaf = new Float64Array(leafCount(model));
  const gaps = new Float64Array(leafCount(model));
  const places = new Set<unknown>();
  for (let id = 0; id < values.length; id++) {
    const isWeight = columns.originOf(id) === 'weight';
    const reader = model.isWeightsOnly ? id : readerOf[id];
    if (reader === NONE && (!isWeight || columns.users.lengthOf(id) > 0)) continue;
    const value = values[id];
    const isData = countsConstants || isWeight || layerOf[id] !== NONE;
    const counts = (value.layout && isData) || isDecompressed(model, value);
    if (!counts || !isLearned(model, value)) continue;
    const count = parametersIn(model, value) ?? elementsOf(value);
    const place = placeOf(model, value);
    if (count === 0 || places.has(place)) continue;
    if (place !== undefined) places.add(place);
    byValue[id] = Number.isNaN(count) ? elementsOf(value) : count;
    if (reader === NONE) continue;
    byLeaf[reader] += byValue[id];
    if (Number.isNaN(count)) gaps[reader]++;
  }

  let amount = byValue.reduce((sum, count) => sum + count, 0);
  for (const [id, count] of rules?.countUnstored?.(model) ?? []) {
    if (Number.isNaN(count)) gaps[id]++;
    byLeaf[id] += count || 0;
    amount += count || 0;
  }
  for (const id of opaqueDelegates(model)) gaps[id]++;
  const owners = graphOwners(model);
  addInnerGraphs(model, owners, byLeaf);
  addInnerGraphs(model, owners, gaps);

  const bounds = lowerBounds(gaps);
  const isPartial = model.lacksTensors || bounds.includes(Bound.lower);
  const total = { amount, bound: isPartial ? Bound.lower : Bound.exact };
  // A shard that is missing may hold tensors of any module.
  const groupBound = model.lacksTensors ? Bound.lower : Bound.exact;
  return { byValue, byLeaf, bounds, groupBound, readerOf, total, folding, reachability };
}

/** Whether an input is something that its operation computes with, and not how or from what. */
function isOperand(model: Model, operation: Operation, position: number): boolean {
  if (position >= operation.firstConstantOperand || operation.operator.trait === 'reads-shape')
    return false;
  // Codes, a palette and scales count as the weight that they are expanded to.
  if (isConstant(operation) && operation.outputs.length > 0) return false;
  return !isOpaque(operation) && !isSetting(model, operation, position);
}

/** A delegate that cannot be opened. Its weights are somewhere in its compiled code. */
export function isOpaque(operation: Operation): boolean {
  return operation.operator.trait === 'delegate' && innerGraphs(operation).length === 0;
}

export function opaqueDelegates({ columns, operations }: Model): OperationId[] {
  return columns
    .operationsWhere(({ trait }) => trait === 'delegate')
    .filter((id) => isOpaque(operations[id]));
}

/** A function that nothing calls may be one more trace of the same layers, with their constants again. */
function isOffered(
  { graphs, mainGraph }: Model,
  { entry }: Reachability,
  { id, graph }: Operation,
): boolean {
  const start = entry[id] === NONE ? graph : entry[id];
  return start === mainGraph || graphs[start].entryName !== undefined;
}

/** Whether layers take more elements from constants than from weights, or have no weights. */
function keepsWeightsInConstants({ graphs, values }: Model, layerOf: Int32Array): boolean {
  if (graphs.every(({ weights }) => weights.length === 0)) return true;
  let excess = 0;
  for (let id = 0; id < layerOf.length; id++) {
    const value = values[id];
    if (layerOf[id] === NONE || !value.layout) continue;
    excess += value.origin === 'weight' ? -elementsOf(value) : elementsOf(value);
  }
  return excess > 0;
}

/** Tells by type what could be learned from text, masks, indices and the numbers in a formula. */
function isLearned({ operations, parameterRules, isWeightsOnly }: Model, value: Value): boolean {
  const { layout, origin } = value;
  if (!layout || isWeightsOnly) return true;
  const isVariable = origin === 'weight' && parameterRules?.hasVariables;
  if (layout.shape.length === 0 && !isVariable) return false;
  if (!layout.elementType) return true;
  const { family, bits } = ELEMENT_TYPES[layout.elementType];
  if (family === 'string' || family === 'bool') return false;
  if (family === 'float' || family === 'complex' || bits < 32 || value.tensor?.dequantized)
    return true;
  // A tensor of wide integers is a parameter only as a quantized bias.
  return value.users.some((user) =>
    ['layer', 'quantization'].includes(operations[user].operator.kind),
  );
}

function isDecompressed(model: Model, value: Value): boolean {
  const { producer } = value;
  return producer !== NONE && isConstant(model.operations[producer]) && isExpanded(model, value);
}

/** Equal for values that share their data. */
function placeOf(model: Model, value: Value): unknown {
  if (!isDecompressed(model, value)) return sharingKeyOf(value);
  const parts = model.operations[value.producer].inputs.flatMap((id) => model.values[id] ?? []);
  const largest = parts.reduce((a, b) => (elementsOf(b) > elementsOf(a) ? b : a));
  return largest.tensor?.place ?? value;
}

function elementsOf({ type, layout }: Value): number {
  const sizes = sizesIn(type) ?? layout?.shape;
  return sizes?.every((size) => size >= 0) ? elementCount(sizes) : 0;
}
