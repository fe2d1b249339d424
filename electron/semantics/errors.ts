import { InputError } from '../io/input-error';
import { toDimension, type Size } from '../model/sizes/expression';
import type { Conflict } from '../model/typing';
import { formatShape } from '../model/value-type';
import type { Shape } from './facts';

/**
 * An operation lacks an argument, or has one that is not known or makes no sense. There is only
 * this one, since errors are slow to make and a model may have a great many such operations.
 */
export const UNKNOWN_ARGUMENT = new Error('An argument is not known');

export function known<Item>(item: Item | undefined): Item {
  if (item === undefined) throw UNKNOWN_ARGUMENT;
  return item;
}

/** A function's result; undefined if it needs an argument that is unknown, unfit or unreadable. */
export function unlessUnknown<Result>(compute: () => Result): Result | undefined {
  try {
    return compute();
  } catch (error) {
    const isExpected = error instanceof ShapeError || error instanceof InputError;
    if (error === UNKNOWN_ARGUMENT || isExpected) return undefined;
    throw error;
  }
}

/** No run can get past this operation. The message is a clause that says why. */
export class ShapeError extends Error {
  constructor(
    message: string,
    readonly kind: Conflict['kind'] = 'shape',
  ) {
    super(message);
  }
}

export function showShape(shape: Shape | undefined): string {
  return formatShape(shape?.map(toDimension));
}

export function showSize(size: Size): string {
  return String(toDimension(size) ?? '?');
}
