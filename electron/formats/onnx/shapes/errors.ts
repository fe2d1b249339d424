import { toDimension, type Size } from '../../../model/sizes/expression';
import type { Conflict } from '../../../model/typing';
import { formatShape } from '../../../model/value-type';
import type { Shape } from './facts';

/** An operation lacks an input or an attribute, or has one that makes no sense. */
export class MalformedError extends Error {}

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
