// Formats without inference store "unknown" for the batch, and for whatever else they do not know.
// Such a size is filled in only where the operator must have carried it over from its inputs.
import type { Job } from '../../contract/job';
import type { OperatorKind } from '../../contract/operator-kind';
import { isPause } from '../../model/job';
import { NONE } from '../../model/model';
import type { Model, Operation, OperationId, ValueId } from '../../model/model';
import type { Operator } from '../../model/operator';
import { elementCount } from '../../model/tensor/tensor';
import type { Typing } from '../../model/typing';
import { knownElementCount, sizesIn } from '../../model/value-type';
import type { Dimension, TensorType, ValueType } from '../../model/value-type';
import { operationsWithin } from '../operator-counts';

type Shape = readonly Dimension[];

/** Each size of their results is fixed, or is one that an input has, unless they slide a window. */
const COPIES_SIZES: readonly OperatorKind[] = [
  'layer',
  'attention',
  'activation',
  'normalization',
  'pooling',
  'arithmetic',
  'quantization',
];

// Formats spell these alike.
const KEEPS_ELEMENTS = /reshape|flatten|squeeze|expand_?dims|transpose|permute|shuffle|dropout/i;
const CHANGES_ONE_AXIS = /concat|split/i;
const LOOKS_UP = /^gather(v2)?$/i;
const RESIZES = /interp|resize|upsample/i;
const SLIDES = /conv|pool|roi/i;

/** Calls inside one another, and calls that are followed. Real models stay far below both. */
const MAX_DEPTH = 50;
const MAX_CALLS = 2000;

export function withCarriedSizes(model: Model, stored: Typing): Job<Typing> {
  return new Carrier(model, stored).carry(model.operations, new Map(), 0);
}

class Carrier {
  private calls = 0;

  constructor(
    private readonly model: Model,
    private readonly stored: Typing,
  ) {}

  /** `filled` starts with what a call has passed. */
  *carry(
    operations: readonly Operation[],
    filled: Map<ValueId, ValueType>,
    depth: number,
  ): Job<Typing> {
    const { model, stored } = this;
    const insides = new Map<OperationId, Typing>();
    const typing: Typing = {
      typeOf: (id) => filled.get(id) ?? stored.typeOf(id),
      inside: (call) => insides.get(call) ?? typing,
    };

    for (const operation of operations) {
      if (isPause(operation.id)) yield operation.id / model.operations.length;
      const passed = this.passedBy(operation, typing);
      if (passed.size > 0 && depth < MAX_DEPTH && this.calls++ < MAX_CALLS) {
        const body = operationsWithin(model, operation.callee).map((id) => model.operations[id]);
        const inside = yield* this.carry(body, passed, depth + 1);
        insides.set(operation.id, inside);
        const returned = model.graphs[operation.callee].outputs;
        for (const [id, type] of this.completed(operation.outputs, returned, inside)) {
          filled.set(id, type);
        }
        continue;
      }
      for (const id of operation.outputs) {
        const type = id === NONE ? undefined : stored.typeOf(id);
        if (type?.kind !== 'tensor' || !type.shape?.includes(null)) continue;
        const size = keepsElements(operation)
          ? remainingSize(operation, type, typing)
          : copiedSize(model, operation, type.shape, typing);
        if (size === undefined) continue;
        filled.set(id, { ...type, shape: type.shape.map((each) => each ?? size) });
      }
    }
    return typing;
  }

  /** A function may read the stored values that it is passed directly, and not as its inputs. */
  private passedBy({ callee, inputs }: Operation, typing: Typing): Map<ValueId, ValueType> {
    if (callee === NONE) return new Map();
    const { graphs, values } = this.model;
    const parameters = graphs[callee].inputs;
    const isOneToOne = inputs.length === parameters.length;
    const given = isOneToOne ? inputs : inputs.filter((id) => !values[id]?.tensor);
    return this.completed(parameters, given, typing);
  }

  /** Fills in the open types whose counterparts' sizes fit them. */
  private completed(
    open: readonly ValueId[],
    counterparts: readonly ValueId[],
    typing: Typing,
  ): Map<ValueId, ValueType> {
    const types = new Map<ValueId, ValueType>();
    if (open.length !== counterparts.length) return types;
    for (const [i, id] of open.entries()) {
      if (id === NONE || counterparts[i] === NONE) continue;
      const [type, sizes] = [this.stored.typeOf(id), sizesIn(typing.typeOf(counterparts[i]))];
      if (type?.kind !== 'tensor' || !type.shape?.includes(null)) continue;
      if (sizes?.length !== type.shape.length) continue;
      const fits = type.shape.every((size, axis) => size === null || size === sizes[axis]);
      if (fits) types.set(id, { ...type, shape: sizes });
    }
    return types;
  }
}

function keepsElements({ operator: { name, kind, trait } }: Operation): boolean {
  return trait === 'converts' || (kind !== 'layer' && KEEPS_ELEMENTS.test(name));
}

/** The one size that leaves the result with as many elements as the data has. */
function remainingSize(
  { inputs }: Operation,
  result: TensorType,
  typing: Typing,
): number | undefined {
  if (result.shape?.filter((size) => typeof size !== 'number').length !== 1) return undefined;
  const data =
    inputs.length > 0 && inputs[0] !== NONE ? sizesIn(typing.typeOf(inputs[0])) : undefined;
  const size = data && elementCount(data) / (knownElementCount(result) ?? NaN);
  return Number.isInteger(size) ? size : undefined;
}

/** The size that all the open axes of the inputs have, if they have just one. */
function copiedSize(
  { values }: Model,
  { operator, inputs }: Operation,
  result: Shape,
  typing: Typing,
): number | undefined {
  const open = inputs.filter((id) => id !== NONE && !sizesIn(values[id].type));
  const declared = open.map((id) => shapeIn(values[id].type));
  const sizes = new Set<number>();
  for (const [i, id] of open.entries()) {
    const actual = sizesIn(typing.typeOf(id));
    if (!actual || actual.length !== declared[i].length) return undefined;
    for (const [axis, size] of declared[i].entries()) {
      if (typeof size !== 'number') sizes.add(actual[axis]);
    }
  }
  return sizes.size === 1 && copiesSizes(operator, declared, result) ? [...sizes][0] : undefined;
}

function copiesSizes({ kind, name }: Operator, inputs: readonly Shape[], result: Shape): boolean {
  const isOnlyBatchOpen = [result, ...inputs].every((shape) => shape.lastIndexOf(null) === 0);
  if (RESIZES.test(name)) return isOnlyBatchOpen;
  if (COPIES_SIZES.includes(kind)) return isOnlyBatchOpen || !SLIDES.test(name);
  if (!CHANGES_ONE_AXIS.test(name)) return LOOKS_UP.test(name);
  // The axis that it changes shows to be another.
  const isChanged = (size: Dimension, axis: number): boolean =>
    size !== null && result[axis] !== null && size !== result[axis];
  return inputs[0].length === result.length && inputs[0].some(isChanged);
}

function shapeIn(type: ValueType | undefined): Shape {
  return (type?.kind === 'tensor' ? type.shape : undefined) ?? [];
}
