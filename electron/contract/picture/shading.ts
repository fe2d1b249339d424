import type { Palette } from './palette';

/** What a picture's colours stand for, where they do not stand for the kinds of operators. */
export interface Legend {
  /** `scale`: steps from little to much. `verdict`: in order, not in order, and some of both. */
  readonly kind: 'scale' | 'categories' | 'verdict' | 'changes';
  readonly title: string;
  readonly note: string;
  /** For a scale, where each step ends. */
  readonly labels: readonly string[];
}

export interface Shading {
  readonly legend: Legend;
  /** For each box, an index into the legend's labels, or -1. */
  readonly shade: Int8Array;
  /** For each box, an index into the picture's strings: its amount, or what it holds. */
  readonly figure: Int32Array;
}

export const SCALE_STEPS = 5;

/** Further categories share the last colour. */
export const MAX_CATEGORIES = 8;

/** Undefined for a box that the picture's shading, if it has any, leaves plain. */
export function fillOf(
  { shading }: { shading?: Shading },
  box: number,
  palette: Palette,
): string | undefined {
  return shading && palette.shades[shading.legend.kind][shading.shade[box]];
}
