// What rules ask about wires and axes. What a program leaves open or gets wrong is refused.
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import type { Wire } from './nodes';
import { refuse } from './row';

const LONGEST_LIST = 1 << 16;

export function typeOf(wire: Wire | undefined): ElementType {
  return wire?.type ?? refuse('the program does not declare an element type that it needs');
}

export function shapeOf(wire: Wire | undefined): readonly (number | null)[] {
  return wire?.shape ?? refuse('the program does not declare a rank that it needs');
}

export function rankOf(wire: Wire | undefined): number {
  return shapeOf(wire).length;
}

/** An axis counted from the front. */
export function axisOf(wire: Wire, axis: number): number {
  const rank = rankOf(wire);
  if (axis < -rank || axis >= rank) refuse(`its input has no axis ${axis}`);
  return axis < 0 ? axis + rank : axis;
}

export function isFloat(type: ElementType): boolean {
  return ELEMENT_TYPES[type].family === 'float';
}

export function range(start: number, end: number): number[] {
  const length = end - start;
  if (length > LONGEST_LIST) refuse(`it asks for a list of ${length} items`);
  return Array.from({ length }, (_, i) => start + i);
}

export function repeat(value: number, count: number): number[] {
  return range(0, count).fill(value);
}
