// Formats without inference store "unknown" for the batch, and for whatever else they do not know.
import type { Job } from '../../contract/job';
import type { OperatorKind } from '../../contract/operator-kind';
import { NONE, type Model, type Operation, type ValueId } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import type { Typing } from '../../model/typing';
import { knownElementCount, type Dimension, type ValueType } from '../../model/value-type';
import { isPause } from '../pace';

/** The first axis of their results is one that their inputs have. */
const KEEPS_BATCH: readonly OperatorKind[] = [
  'layer',
  'attention',
  'activation',
  'normalization',
  'pooling',
  'arithmetic',
  'quantization',
];

/** Formats spell these alike. */
const KEEPS_ELEMENTS = /reshape|flatten|squeeze|expand_?dims|transpose|permute|shuffle|dropout/i;
const CHANGES_OTHER_AXES = /concat|split|interp|resize|upsample/i;

type Shape = readonly Dimension[];

/** All of a tensor's sizes, if they are all known. */
export function sizesIn(type: ValueType | undefined): readonly number[] | undefined {
  const shape = type?.kind === 'tensor' ? type.shape : undefined;
  const isKnown = (size: Dimension): size is number => typeof size === 'number' && size >= 0;
  return shape?.every(isKnown) ? shape : undefined;
}

/** Fills in a result's one unknown size where it follows from the sizes of the inputs. */
export function* withBatch(model: Model, stored: Typing): Job<Typing> {
  const filled = new Map<ValueId, ValueType>();
  const typing: Typing = {
    typeOf: (id) => filled.get(id) ?? stored.typeOf(id),
    inside: () => typing,
  };

  for (const operation of model.operations) {
    if (isPause(operation.id)) yield operation.id / model.operations.length;
    for (const id of operation.outputs) {
      const type = id === NONE ? undefined : stored.typeOf(id);
      if (type?.kind !== 'tensor' || !type.shape || !hasOneUnknown(type.shape)) continue;
      const size = unknownSize(model, operation, type, typing);
      if (size === undefined) continue;
      filled.set(id, { ...type, shape: type.shape.map((each) => each ?? size) });
    }
  }
  return typing;
}

function unknownSize(
  model: Model,
  { operator, inputs }: Operation,
  result: ValueType,
  typing: Typing,
): number | undefined {
  const given = inputs.filter((id) => id !== NONE);
  const shape = shapeIn(result);
  const isLayer = operator.kind === 'layer';
  if (operator.trait === 'converts' || (!isLayer && KEEPS_ELEMENTS.test(operator.name))) {
    // Some formats list arguments by name, so that a target shape may come before the data.
    const data = given.find((id) => elementTypeIn(typing.typeOf(id)) === elementTypeIn(result));
    const sizes = given.length > 0 ? sizesIn(typing.typeOf(data ?? given[0])) : undefined;
    const size = sizes && elementCount(sizes) / (knownElementCount(result) ?? NaN);
    return Number.isInteger(size) ? size : undefined;
  }

  const open = given.filter((id) => !sizesIn(model.values[id].type));
  const batches = new Set(
    open.map((id) =>
      isBatched(model.values[id].type) ? sizesIn(typing.typeOf(id))?.[0] : undefined,
    ),
  );
  if (shape[0] !== null || batches.size !== 1) return undefined;
  const isElsewhere = (): boolean => {
    const input = shapeIn(model.values[open[0]].type);
    return input.length === shape.length && input.some((size, axis) => size !== shape[axis]);
  };
  const keepsBatch =
    KEEPS_BATCH.includes(operator.kind) ||
    (CHANGES_OTHER_AXES.test(operator.name) && isElsewhere());
  return keepsBatch ? [...batches][0] : undefined;
}

function shapeIn(type: ValueType | undefined): Shape {
  return (type?.kind === 'tensor' ? type.shape : undefined) ?? [];
}

function elementTypeIn(type: ValueType | undefined): string | undefined {
  return type?.kind === 'tensor' ? type.elementType : undefined;
}

function hasOneUnknown(shape: Shape): boolean {
  return shape.filter((size) => typeof size !== 'number').length === 1 && shape.includes(null);
}

function isBatched(type: ValueType | undefined): boolean {
  const shape = shapeIn(type);
  return shape[0] === null && hasOneUnknown(shape);
}
