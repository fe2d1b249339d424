import type { Highlight } from '$contract/document-api';

/** Boxes and edges that stand out. */
export interface Emphasis {
  readonly boxes: readonly number[];
  readonly edges: readonly number[];
}

/** Hits, which get a halo, or a trace, beside which all else is dimmed. */
export interface Highlighted {
  readonly boxes: ReadonlySet<number>;
  readonly edges: ReadonlySet<number>;
  readonly dimsTheRest: boolean;
}

export function marking({ boxes, edges }: Highlight, dimsTheRest: boolean): Highlighted {
  return { boxes: new Set(boxes), edges: new Set(edges), dimsTheRest };
}

/** A highlighter's yellow, which shows on both backgrounds and is no operator's colour. */
export const HALO = '#ffc400b0';

/** The opacity of what a trace does not reach. */
export const DIMMED = 0.2;
