import type { Palette } from './palette';

/** The meaning of a picture's colours, where they do not stand for the kinds of operators. */
export interface Legend {
  /** `scale`: steps from little to much. `verdict`: in order, not in order, and some of both. */
  readonly kind: 'scale' | 'categories' | 'devices' | 'verdict' | 'changes';
  readonly title: string;
  readonly note: string;
  /** The label of each colour: for a scale, where its step ends. */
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

/** Categories past this many share the last colour. */
export const MAX_CATEGORIES = 8;

/** A box's fill; undefined if the picture's shading, if it has any, leaves it plain. */
export function fillOf(
  { shading }: { shading?: Shading },
  box: number,
  palette: Palette,
): string | undefined {
  return shading && palette.shades[shading.legend.kind][shading.shade[box]];
}
