// The sizes of generated inputs. A size of 1, which Cost takes, would hide most of what a model does.
import type { Assumptions } from '../../contract/assumptions';
import type { Job } from '../../model/job';
import type { Model, Value } from '../../model/model';
import { symbolsIn } from '../../model/sizes/parse';
import type { Inference } from '../../model/typing';
import { isKnownSize, shapeIn } from '../../model/value-type';
import { axisName } from '../../semantics/shapes/constraints';
import { inferTypes } from '../../semantics/shapes/infer';
import { cacheOf } from '../cost/cache';
import { completeAssumptions } from '../cost/open-sizes';

export const SEQUENCE_LENGTH = 8;
const IMAGE_SIDE = 64;
const VOLUME_SIDE = 16;
const IMAGE_CHANNELS = 3;

/** The types of a model's values, with a size chosen for each that `given` leaves open. */
export function* typesOfRun(model: Model, given: Assumptions): Job<Inference> {
  const infer = (sizes: Assumptions): Job<Inference> => inferTypes(model, sizes);
  const usual = yield* completeAssumptions(model, given, infer, usualSizesOf(model));
  const types = yield* infer(usual.assumptions);
  if (types.conflicts.length === 0 || usual.chosen.size === 0) return types;
  const smallest = yield* infer((yield* completeAssumptions(model, given, infer)).assumptions);
  return smallest.conflicts.length < types.conflicts.length ? smallest : types;
}

/** By symbol, or by `input[axis]`. The first input with a symbol decides what it stands for. */
function usualSizesOf(model: Model): Map<string, number> {
  const { past, new: added, total } = cacheOf(model).symbols;
  const sizes = new Map<string, number>();
  if (past) sizes.set(past, 0);
  for (const symbol of [added, total]) if (symbol) sizes.set(symbol, SEQUENCE_LENGTH);
  for (const input of model.graphs[model.mainGraph].inputs.map((id) => model.values[id])) {
    shapeIn(input.type)?.forEach((size, axis) => {
      if (isKnownSize(size)) return;
      const [name, ...others] = size === null ? [axisName(input.name, axis)] : symbolsIn(size);
      if (others.length > 0 || sizes.has(name)) return;
      sizes.set(name, usualSize(model, input, axis, size ?? ''));
    });
  }
  return sizes;
}

function usualSize(model: Model, input: Value, axis: number, symbol: string): number {
  const { lengthAxes, entries } = cacheOf(model);
  const counted = lengthAxes.find((each) => each.input === input.id && each.axis === axis);
  if (counted) return counted.length === 'past' ? 0 : SEQUENCE_LENGTH;
  if (/batch/i.test(symbol)) return 1;
  if (/seq|time|frame|token/i.test(symbol)) return SEQUENCE_LENGTH;
  if (axis === 0) return 1;
  const rank = shapeIn(input.type)?.length ?? 0;
  if (rank < 4 || entries.some(({ past }) => past === input.id)) return SEQUENCE_LENGTH;
  if (/chan/i.test(symbol)) return IMAGE_CHANNELS;
  return rank === 4 ? IMAGE_SIDE : VOLUME_SIDE;
}
