// Espresso is the engine that runs Core ML's neural networks, and the form they are compiled to.
import type { ByteSource } from '../../../io/byte-source';
import type { JsonObject } from '../../../io/json';

export interface Layer {
  readonly type: string;
  readonly name: string;
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  /** All that the file says of it. */
  readonly fields: JsonObject;
}

export interface Espresso {
  readonly layers: readonly Layer[];
  /** The shape that the compiler found for each blob, at the inputs' default sizes. */
  readonly shapes: ReadonlyMap<string, readonly number[]>;
  readonly weightsFile: string;
  /** A numbered section of that file. Throws an `InputError` if it cannot be had. */
  section(id: unknown): ByteSource;
}

/** Every blob has these axes. One of a lower rank uses the last of them. */
export const AXES = ['seq', 'n', 'k', 'h', 'w'];

/** The shape in an entry that has a size for each of `AXES`; undefined if it has none. */
export function shapeOf(sizes: JsonObject, rank: unknown): number[] | undefined {
  const shape = AXES.map((axis) => sizes[axis] ?? (axis === 'seq' ? 1 : undefined));
  if (!shape.every(isSize)) return undefined;
  const unused = isSize(rank) && rank > 0 ? Math.max(AXES.length - rank, 0) : 0;
  return shape.slice(0, unused).every((size) => size === 1) ? shape.slice(unused) : shape;
}

export function isSize(value: unknown): value is number {
  return Number.isSafeInteger(value) && Number(value) >= 0;
}

export function fusedActivationOf(fields: JsonObject): string | undefined {
  return ['relu', 'tanh'].find((name) => fields[`fused_${name}`] || fields[`has_${name}`]);
}
