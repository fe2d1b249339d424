import { NONE, type Model, type ValueId } from '../../model/model';
import type { Typing } from '../../model/typing';
import { formatShape, shapeIn, tensorIn, type Dimension } from '../../model/value-type';
import { Bound, isUnknown, type Figure } from '../bounds';
import { NO_BYTES, UNKNOWN_BYTES, bytesOf, sumOfBytes } from './bytes';
import { cacheOf, type CacheEntry } from './cache';

export interface CacheSize {
  /** What it is made of; undefined if none was found. */
  readonly kind: 'tokens' | 'states' | undefined;
  readonly tensors: number;
  readonly total: Figure;
  /** What one more token takes, over the whole batch. Undefined unless the cache is of tokens. */
  readonly perToken: Figure | undefined;
}

/** Reading a state, and casting it, come between a buffer and the operation that updates it. */
const MAX_STEPS_TO_UPDATE = 3;

export function cacheSizeOf(model: Model, typing: Typing): CacheSize {
  const { entries } = cacheOf(model);
  if (entries.length === 0) {
    const total = mayHideStates(model) ? UNKNOWN_BYTES : NO_BYTES;
    return { kind: undefined, tensors: 0, total, perToken: undefined };
  }
  const ofTokens = entries.filter(({ holdsTokens }) => holdsTokens);
  const perToken = sumOfBytes(ofTokens.map((entry) => bytesPerToken(model, entry, typing)));
  return {
    kind: ofTokens.length > 0 ? 'tokens' : 'states',
    tensors: entries.length,
    total: sumOfBytes(entries.map((entry) => sizeOf(entry, typing))),
    perToken: ofTokens.length > 0 ? perToken : undefined,
  };
}

function mayHideStates({ isWeightsOnly, columns }: Model): boolean {
  const delegates = columns.operationsWhere(({ trait }) => trait === 'delegate');
  return isWeightsOnly === true || delegates.some((id) => !columns.runsGraphs(id));
}

/** Some models give back only the new tokens, which the caller writes into the larger input. */
function sizeOf({ past, present, holdsTokens }: CacheEntry, typing: Typing): Figure {
  const [before, after] = [past, present].map((id) =>
    id === NONE ? NO_BYTES : bytesOf(typing.typeOf(id)),
  );
  if (isUnknown(after) && holdsTokens) return { ...before, bound: before.bound | Bound.lower };
  return after.amount > before.amount || (isUnknown(before) && present !== NONE) ? after : before;
}

function bytesPerToken(model: Model, entry: CacheEntry, typing: Typing): Figure {
  if (entry.isOfEncoder) return NO_BYTES;
  const axis = tokenAxisIn(model, entry, (id) => shapeIn(typing.typeOf(id)));
  const type = tensorIn(typing.typeOf(entry.past === NONE ? entry.present : entry.past));
  if (axis === undefined || !type?.shape || axis >= type.shape.length) return UNKNOWN_BYTES;
  return bytesOf({ ...type, shape: type.shape.with(axis, 1) });
}

type ShapeOf = (id: ValueId) => readonly Dimension[] | undefined;

/** A buffer of fixed size shows its axis of tokens only in the smaller tensor that is written to it. */
export function tokenAxisIn(model: Model, entry: CacheEntry, shapeOf: ShapeOf): number | undefined {
  const { values, operations } = model;
  const shape = entry.past === NONE ? undefined : shapeOf(entry.past);
  if (entry.tokenAxis !== undefined || !shape) return entry.tokenAxis;

  const isWhole = (id: ValueId): boolean =>
    id !== NONE && formatShape(shapeOf(id)) === formatShape(shape);
  let wholes = [entry.past];
  for (let step = 0; step < MAX_STEPS_TO_UPDATE; step++) {
    const users = [...new Set(wholes.flatMap((id) => values[id].users))].map(
      (id) => operations[id],
    );
    for (const id of users.flatMap(({ inputs }) => inputs)) {
      const axis = id === NONE ? undefined : updatedAxis(shape, shapeOf(id) ?? []);
      if (axis !== undefined) return axis;
    }
    wholes = users.flatMap(({ outputs }) => outputs.filter(isWhole));
  }
  return undefined;
}

/** One buffer may hold all layers, on a first axis of which an update has one entry or none. */
function updatedAxis(whole: readonly Dimension[], part: readonly Dimension[]): number | undefined {
  const offset = whole.length - part.length;
  if (part.length < 3 || offset < 0) return undefined;
  const differing = [...whole.keys()].filter(
    (axis) => axis > 0 && axis >= offset && whole[axis] !== part[axis - offset],
  );
  return differing.length === 1 ? differing[0] : undefined;
}
