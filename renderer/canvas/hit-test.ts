import { controlsOf, type Control } from '$contract/picture/controls';
import { flattenEdge, type Point } from '$contract/picture/curve';
import { CARD, CHEVRON_WIDTH, FRAME } from '$contract/picture/metrics';
import { Fold, boundsOf, type Rectangle } from '$contract/picture/picture';
import { contains, distanceToSegment, grown } from './geometry';
import type { Scene } from './scene';
import { titleShift } from './sticky-title';

export type Hit =
  | { readonly part: 'box' | 'chevron' | 'inside'; readonly box: number }
  | { readonly part: 'control'; readonly box: number; readonly control: Control }
  | { readonly part: 'edge'; readonly edge: number };

export const CHEVRON_REACH = CARD.textLeft + CHEVRON_WIDTH;

/** Hits a box or a frame's header, else an edge within `reach`, else a frame. */
export function hitTest(
  scene: Scene,
  point: Point,
  reach: number,
  area: Rectangle,
): Hit | undefined {
  const { picture } = scene;
  const spot = { x: point[0], y: point[1], width: 0, height: 0 };
  const box = scene.boxesIn(spot).at(-1);

  if (box !== undefined) {
    const control = controlsOf(picture, box).find((each) => contains(grown(each.bounds, 2), point));
    if (control) return { part: 'control', box, control };

    const bounds = boundsOf(picture, box);
    const header = { ...bounds, height: FRAME.headerHeight };
    const opens = picture.boxes.fold[box] !== Fold.none;
    const chevron = {
      ...header,
      x: header.x + titleShift(picture, box, area),
      width: CHEVRON_REACH,
    };
    if (opens && contains(chevron, point)) return { part: 'chevron', box };
    if (!scene.isFrame(box) || contains(header, point)) return { part: 'box', box };
  }

  const edge = nearestEdge(scene, scene.edgesIn(grown(spot, reach)), point, reach);
  if (edge !== undefined) return { part: 'edge', edge };
  return box === undefined ? undefined : { part: 'inside', box };
}

function nearestEdge(
  { picture }: Scene,
  edges: Int32Array,
  point: Point,
  reach: number,
): number | undefined {
  let nearest: number | undefined;
  let min = reach;
  for (const edge of edges) {
    const line = flattenEdge(picture.edges, edge);
    for (let i = 1; i < line.length; i++) {
      const distance = distanceToSegment(point, line[i - 1], line[i]);
      if (distance < min) [nearest, min] = [edge, distance];
    }
  }
  return nearest;
}
