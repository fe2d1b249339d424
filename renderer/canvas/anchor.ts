import type { Point } from '$contract/picture/curve';
import { FRAME } from '$contract/picture/metrics';
import { boundsOf, type Rectangle } from '$contract/picture/picture';
import { counterpartOf } from './counterparts';
import { centreOf, clamp } from './geometry';
import { CHEVRON_REACH } from './hit-test';
import type { Scene } from './scene';

/** A spot on a box that stays where it is on the screen while the picture changes. */
export interface Anchor {
  readonly box: number;
  readonly point: Point;
  /** Keeps its distance from the right edge, as a stack's buttons do. */
  readonly holdsRight?: boolean;
}

export function anchorOn({ picture }: Scene, box: number): Anchor {
  const bounds = boundsOf(picture, box);
  return { box, point: [centreOf(bounds)[0], bounds.y + FRAME.headerHeight / 2] };
}

/** Anchors on the boxes in an area, the nearest to its middle first. */
export function anchorsIn(scene: Scene, area: Rectangle): Anchor[] {
  const [x, y] = centreOf(area);
  const distance = ({ point }: Anchor): number => Math.hypot(point[0] - x, point[1] - y);
  return Array.from(scene.boxesIn(area))
    .filter((box) => !scene.isStub(box))
    .map((box) => anchorOn(scene, box))
    .sort((a, b) => distance(a) - distance(b));
}

/** Where an anchor is in the next picture: on its own box, or else on the one that swallowed it. */
export function carriedOver(anchor: Anchor, before: Scene, after: Scene): Point | undefined {
  for (let box = anchor.box; box >= 0; box = before.picture.boxes.parent[box]) {
    const counterpart = counterpartOf(before, box, after);
    if (counterpart === undefined) continue;
    if (box !== anchor.box) return anchorOn(after, counterpart).point;
    return carry(anchor, boundsOf(before.picture, box), boundsOf(after.picture, counterpart));
  }
  return undefined;
}

/** A spot on the chevron stays on the chevron, and any other on the title's line. */
function carry({ point: [x, y], holdsRight }: Anchor, from: Rectangle, to: Rectangle): Point {
  const left = x - from.x;
  const isOnChevron = left <= CHEVRON_REACH;
  const across = isOnChevron ? left : (left / from.width) * to.width;
  return [
    to.x + (holdsRight ? to.width - (from.width - left) : across),
    to.y + clamp(y - from.y, 0, Math.min(FRAME.headerHeight, to.height) - 2),
  ];
}
