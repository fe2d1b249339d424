// A picture as a list of SVG elements, and the parts of it that lie in an area.
import type { Rectangle } from '../../contract/picture/picture';
import type { Mark } from './svg-surface';

export interface Poster {
  readonly area: Rectangle;
  /** Undefined where it is transparent. */
  readonly background?: string;
  /** The areas that marks are clipped to, each under the `clipId` of its index. */
  readonly clips?: readonly Rectangle[];
  /** The marks in the order of painting. */
  readonly marks: readonly Mark[];
}

/** Strokes and arrowheads reach this far past a mark's bounds. */
const BLEED = 4;

export const clipId = (index: number): string => `clip${index}`;

export function touches({ bounds }: Mark, area: Rectangle, bleed = BLEED): boolean {
  const isAcross =
    bounds.x - bleed < area.x + area.width && area.x < bounds.x + bounds.width + bleed;
  return (
    isAcross && bounds.y - bleed < area.y + area.height && area.y < bounds.y + bounds.height + bleed
  );
}

/** The marks in the poster's clip of this index. What it cuts off must not show beside it. */
export function clipped(marks: readonly Mark[], clip: Rectangle, index: number): Mark[] {
  const isWithin = ({ x, y, width, height }: Rectangle): boolean =>
    x >= clip.x &&
    y >= clip.y &&
    x + width <= clip.x + clip.width &&
    y + height <= clip.y + clip.height;
  return marks
    .filter((mark) => touches(mark, clip, 0))
    .map((mark) =>
      isWithin(mark.bounds)
        ? mark
        : { ...mark, markup: `<g clip-path="url(#${clipId(index)})">${mark.markup}</g>` },
    );
}
