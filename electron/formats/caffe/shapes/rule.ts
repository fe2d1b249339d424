import { formatShape } from '../../../model/value-type';
import type { Settings } from '../settings';

/** A size that is not known is NaN, which arithmetic carries along. */
export type Shape = readonly number[];

/** A layer as its rule sees it. The ranks of all its inputs are known. */
export interface Site {
  readonly settings: Settings;
  readonly inputs: readonly Shape[];
  readonly weights: readonly Shape[];
  readonly outputCount: number;
}

/** The shapes of a layer's results. Those that it leaves out are unknown. */
export type Rule = (site: Site) => readonly Shape[];

/** Each key lists types of layers, with spaces between them. */
export type Rules = Readonly<Record<string, Rule>>;

/** A layer cannot take its inputs. The message is a clause. */
export class ShapeError extends Error {}

export function differ(a: number, b: number): boolean {
  return a !== b && !Number.isNaN(a) && !Number.isNaN(b);
}

export function toDimensions(shape: Shape): (number | null)[] {
  return shape.map((size) => (Number.isSafeInteger(size) && size >= 0 ? size : null));
}

export function shown(shape: Shape): string {
  return formatShape(toDimensions(shape));
}

/** An axis, which may count from the end. */
export function axisIn(shape: Shape, axis: number): number {
  if (axis >= -shape.length && axis < shape.length) return axis < 0 ? axis + shape.length : axis;
  throw new ShapeError(`its input of ${shown(shape)} has no axis ${axis}`);
}
