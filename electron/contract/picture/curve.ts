import type { Edges } from './picture';

/** The part of the canvas's path interface that pictures use. */
export interface PathSink {
  moveTo(x: number, y: number): void;
  lineTo(x: number, y: number): void;
  bezierCurveTo(x1: number, y1: number, x2: number, y2: number, x: number, y: number): void;
}

export type Point = [x: number, y: number];

/** How far the control points of a turn lie beyond its ends. */
export const TURN_REACH = 24;

/**
 * Draws an edge through its points, passing each in the picture's direction. Two points abreast are
 * where an edge that closes a cycle turns round. `trim` shortens the end, for an arrowhead.
 */
export function traceEdge(edges: Edges, edge: number, sink: PathSink, trim = 0): void {
  if (edges.isSideways) traceDownwards(edges.y, edges.x, edges, edge, transposing(sink), trim);
  else traceDownwards(edges.x, edges.y, edges, edge, sink, trim);
}

function transposing(sink: PathSink): PathSink {
  return {
    moveTo: (x, y) => sink.moveTo(y, x),
    lineTo: (x, y) => sink.lineTo(y, x),
    bezierCurveTo: (x1, y1, x2, y2, x, y) => sink.bezierCurveTo(y1, x1, y2, x2, y, x),
  };
}

function traceDownwards(
  x: Float64Array,
  y: Float64Array,
  { firstPoint }: Edges,
  edge: number,
  sink: PathSink,
  trim: number,
): void {
  const last = firstPoint[edge + 1] - 1;
  let direction = 1;
  sink.moveTo(x[firstPoint[edge]], y[firstPoint[edge]]);
  for (let to = firstPoint[edge] + 1; to <= last; to++) {
    const from = to - 1;
    if (x[from] === x[to]) {
      sink.lineTo(x[to], to === last ? y[to] - trim : y[to]);
    } else if (y[from] === y[to]) {
      const apex = y[to] + direction * TURN_REACH;
      sink.bezierCurveTo(x[from], apex, x[to], apex, x[to], y[to]);
      direction = -direction;
    } else {
      const middle = (y[from] + y[to]) / 2;
      sink.bezierCurveTo(x[from], middle, x[to], middle, x[to], y[to]);
    }
  }
}

const STEPS_IN_A_CURVE = 8;

/** Straight pieces that follow an edge's drawn line closely. */
export function flattenEdge(edges: Edges, edge: number): Point[] {
  const points: Point[] = [];
  const add = (x: number, y: number): void => void points.push([x, y]);
  traceEdge(edges, edge, {
    moveTo: add,
    lineTo: add,
    bezierCurveTo(x1, y1, x2, y2, x3, y3) {
      const [x0, y0] = points[points.length - 1];
      for (let step = 1; step <= STEPS_IN_A_CURVE; step++) {
        const t = step / STEPS_IN_A_CURVE;
        add(cubic(x0, x1, x2, x3, t), cubic(y0, y1, y2, y3, t));
      }
    },
  });
  return points;
}

function cubic(p0: number, p1: number, p2: number, p3: number, t: number): number {
  const rest = 1 - t;
  return rest ** 3 * p0 + 3 * rest ** 2 * t * p1 + 3 * rest * t ** 2 * p2 + t ** 3 * p3;
}
