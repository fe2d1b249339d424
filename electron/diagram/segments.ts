// An edge of a stack's hidden member is laid out as if it were the shown member's, which keeps the
// main path straight. Here it is cut at the stack's frame, so that no box has another's edge.
import { mapping, type Job } from '../model/job';
import type { Value } from '../model/model';
import { formatType } from '../model/value-type';
import type { FrameCrossing, PictureDraft, DraftEdge, Source } from './draft';
import type { Layout } from './layout/layout';
import { turned, type Route } from './layout/routes';

/** An edge as it is drawn. */
export interface EdgeSegment {
  readonly from: number;
  readonly to: number;
  /** Undefined for a control edge. */
  readonly value: Value | undefined;
  /** Whose label it may bear. */
  readonly source: Source | undefined;
  readonly route: Route;
}

/** A source to label for each edge that leaves a stack with another type than is shown. */
export function sourcesAtFrames({ edges }: PictureDraft): Map<DraftEdge, Source> {
  const found = new Map<DraftEdge, Source>();
  const labelled = new Set<Source>();
  for (const edge of edges) {
    const { source, value, leaves } = edge;
    if (!leaves || !value || source.mixed || labelled.has(source)) continue;
    if (leaves.own && formatType(leaves.own.type) === formatType(value.type)) continue;
    labelled.add(source);
    found.set(edge, { box: leaves.frame, value, order: source.order, badge: source.badge });
  }
  return found;
}

export function* cutAtFrames(
  draft: PictureDraft,
  atFrames: ReadonlyMap<DraftEdge, Source>,
  { boxes, routes }: Layout,
  isSideways: boolean,
): Job<EdgeSegment[]> {
  const isIn = (box: number, frame: number): boolean =>
    box > frame && (draft.boxes[box].parent === frame || isIn(draft.boxes[box].parent, frame));
  const crosses = ({ frame }: FrameCrossing, inner: number, outer: number): boolean =>
    isIn(inner, frame) && !isIn(outer, frame);
  const cut = (route: Route, frame: number, side: 'start' | 'end'): Route[] => {
    const { x, y, width, height } = boxes[frame];
    const [start, length] = isSideways ? [x, width] : [y, height];
    const level = side === 'start' ? start : start + length;
    return isSideways ? cutAt(turned(route), level).map(turned) : cutAt(route, level);
  };

  const segments: EdgeSegment[] = [];
  const handedOn = new Set<Source>();
  yield* mapping(draft.edges, (edge, index) => {
    const { source, to, value, leaves, enters } = edge;
    let segment: EdgeSegment = { from: source.box, to, value, source, route: routes[index] };
    if (leaves && crosses(leaves, source.box, to)) {
      const [inner, outer] = cut(segment.route, leaves.frame, 'end');
      if (leaves.own && !handedOn.has(source)) {
        handedOn.add(source);
        segments.push({ ...segment, to: leaves.frame, value: leaves.own, route: inner });
      }
      segment = { ...segment, from: leaves.frame, source: atFrames.get(edge), route: outer };
    }
    if (enters && crosses(enters, to, source.box)) {
      const [outer, inner] = cut(segment.route, enters.frame, 'start');
      const { frame, own } = enters;
      if (own) segments.push({ from: frame, to, value: own, source: undefined, route: inner });
      segment = { ...segment, to: frame, route: outer };
    }
    segments.push(segment);
  });
  return segments;
}

/** The parts before and after a route passes a height on its way down, as it does vertically. */
function cutAt({ x, y }: Route, level: number): Route[] {
  // Sums along different routes differ in their last bits.
  const passes = (_: number, i: number): boolean =>
    i > 0 && x[i - 1] === x[i] && y[i - 1] < level + 0.01 && y[i] > level - 0.01;
  const next = Math.max(1, y.findIndex(passes));
  return [
    { x: [...x.slice(0, next), x[next]], y: [...y.slice(0, next), level] },
    { x: [x[next], ...x.slice(next)], y: [level, ...y.slice(next)] },
  ];
}
