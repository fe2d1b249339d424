// Formats without inference store "unknown" for the batch, and for whatever else they do not know.
// Such a size is filled in only where the operator must have carried it over from its inputs.
import type { Job } from '../../contract/job';
import type { OperatorKind } from '../../contract/operator-kind';
import { NONE, type Model, type Operation, type ValueId } from '../../model/model';
import type { Operator } from '../../model/operator';
import { elementCount } from '../../model/tensor/tensor';
import type { Typing } from '../../model/typing';
import {
  knownElementCount,
  type Dimension,
  type TensorType,
  type ValueType,
} from '../../model/value-type';
import { isPause } from '../pace';
import { sizesIn } from './sizes';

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

export function* withCarriedSizes(model: Model, stored: Typing): Job<Typing> {
  const filled = new Map<ValueId, ValueType>();
  const typing: Typing = {
    typeOf: (id) => filled.get(id) ?? stored.typeOf(id),
    inside: () => typing,
  };

  for (const operation of model.operations) {
    if (isPause(operation.id)) yield operation.id / model.operations.length;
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
