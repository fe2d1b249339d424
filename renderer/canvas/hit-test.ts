import { controlsOf, type Control } from '$contract/picture/controls';
import { flattenEdge, type Point } from '$contract/picture/curve';
import { edgeLabelOrigin, figureOrigin } from '$contract/picture/labels';
import { BADGE, CARD, CHEVRON_WIDTH, FONTS, FRAME, badgeWidth } from '$contract/picture/metrics';
import { Fold, boundsOf, type Rectangle } from '$contract/picture/picture';
import { contains, distanceToSegment, grown } from './geometry';
import type { Scene } from './scene';
import { titleShift } from './sticky-title';

export type Hit =
  | { readonly part: 'box' | 'chevron' | 'inside'; readonly box: number }
  | { readonly part: 'control'; readonly box: number; readonly control: Control }
  | { readonly part: 'edge'; readonly edge: number };

export const CHEVRON_REACH = CARD.textLeft + CHEVRON_WIDTH;

/** A label reaches this far to the right of what it belongs to. */
const LABEL_REACH = 320;
/** The width of a character of the monospaced face, in ems. */
const MONO_ADVANCE = 0.6;

/** Hits a box or a frame's header, else a label, else an edge within `reach`, else a frame. */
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

  const label = labelAt(scene, point);
  if (label) return label;
  const edge = nearestEdge(scene, scene.edgesIn(grown(spot, reach)), point, reach);
  if (edge !== undefined) return { part: 'edge', edge };
  return box === undefined ? undefined : { part: 'inside', box };
}

/** A box's figure counts as the box, and an edge's chip and label as the edge. */
function labelAt(scene: Scene, point: Point): Hit | undefined {
  const { picture } = scene;
  const { edges, strings, shading } = picture;
  const near = {
    x: point[0] - LABEL_REACH,
    y: point[1] - 2 * BADGE.height,
    width: LABEL_REACH,
    height: 3 * BADGE.height,
  };
  const isOn = ([x, baseline]: Point, width: number): boolean =>
    contains({ x, y: baseline - BADGE.height + 3, width, height: BADGE.height }, point);

  const box = scene.boxesIn(near).find((each) => {
    const figure = strings[shading?.figure[each] ?? 0];
    return figure !== '' && isOn(figureOrigin(picture, each, figure), badgeWidth(figure));
  });
  if (box !== undefined) return { part: 'box', box };

  const edge = scene.edgesIn(near).find((each) => {
    const [badge, label] = [strings[edges.badge[each]], strings[edges.label[each]]];
    const width =
      (badge ? badgeWidth(badge) + BADGE.gap : 0) + label.length * FONTS.detail.size * MONO_ADVANCE;
    return width > 0 && isOn(edgeLabelOrigin(picture, each), width);
  });
  return edge === undefined ? undefined : { part: 'edge', edge };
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
