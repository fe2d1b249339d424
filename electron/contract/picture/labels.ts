// Where the labels lie that take no room in the layout, for painting them and for pointing at them.
import type { Point } from './curve';
import { BADGE, DECK_STEP, EDGE, MARK_RADIUS, badgeWidth } from './metrics';
import type { Picture } from './picture';

/** The left end of the baseline of an edge's badge and label. */
export function edgeLabelOrigin({ boxes, edges }: Picture, edge: number): Point {
  const start = edges.firstPoint[edge];
  const pastDeck = boxes.repeat[edges.from[edge]] > 1 ? DECK_STEP : 0;
  return [
    edges.x[start] + EDGE.labelOffset + (edges.isSideways ? pastDeck : 0),
    edges.y[start] + EDGE.labelHeight - 3 + (edges.isSideways ? 0 : pastDeck),
  ];
}

/** The same for a box's figure, which sits on its top edge at the right. */
export function figureOrigin({ boxes }: Picture, box: number, text: string): Point {
  const right = boxes.x[box] + boxes.width[box] - (boxes.differs[box] ? 2 * MARK_RADIUS : 0);
  const pastMiddle = boxes.x[box] + boxes.width[box] / 2 + BADGE.gap;
  return [Math.max(right - BADGE.padding - badgeWidth(text), pastMiddle), boxes.y[box] + 2];
}
