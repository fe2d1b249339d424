import { xOf, type Level, type Link, type Node } from './level';

/** The points of an edge. */
export interface Route {
  readonly x: number[];
  readonly y: number[];
}

/** The route of the edge whose last link this is. It has one link in each level that it passes. */
export function routeOf({ level, outlet, inlet, detour }: Link): Route {
  const route = outlet.feed ? routeOf(outlet.feed) : { x: [], y: [] };
  const visit = (x: number, y: number): void => extend(route, level.originX + x, level.originY + y);
  const source = outlet.node;
  const target = inlet.node;
  visit(xOf(outlet), source.y + source.height);
  visit(xOf(outlet), level.rows[source.rank].bottom);
  if (detour) {
    for (const [x, y] of lanePoints(detour).reverse()) visit(x, y);
  } else if (target.rank - source.rank > 1) {
    for (const [x, y] of lanePoints({ level, outlet, inlet, detour })) visit(x, y);
  }
  visit(xOf(inlet), level.rows[target.rank].top);
  visit(xOf(inlet), target.y);
  return route;
}

/** Swaps the axes. */
export function turned({ x, y }: Route): Route {
  return { x: y, y: x };
}

/** Adds a point, but extends the last piece where the edge only goes on vertically. */
function extend({ x, y }: Route, nextX: number, nextY: number): void {
  const last = x.length - 1;
  // Sums along different routes differ in their last bits.
  const isVertical = last >= 0 && Math.abs(nextX - x[last]) < 0.01;
  if (isVertical && last > 0 && x[last] === x[last - 1]) {
    y[last] = nextY;
  } else {
    x.push(isVertical ? x[last] : nextX);
    y.push(nextY);
  }
}

/** Notes where each straight run of lanes starts, so that a route need not visit each lane. */
export function findStretches({ rows }: Level): void {
  for (const { nodes } of rows) {
    for (const node of nodes) {
      const upper = node.role === 'lane' ? node.above[0].upper.node : undefined;
      if (upper?.role === 'lane' && upper.x === node.x) node.stretchStart = upper.stretchStart;
    }
  }
}

/** The two ends of each straight run of a link's lanes, from the top. */
function lanePoints({ level: { rows }, outlet, inlet }: Link): [number, number][] {
  const laneAt = (rank: number): Node | undefined => outlet.lanes[rank - outlet.node.rank - 1];
  const points: [number, number][] = [];
  for (let end = laneAt(inlet.node.rank - 1); end; end = laneAt(end.stretchStart.rank - 1)) {
    points.push([end.x, rows[end.rank].bottom], [end.x, rows[end.stretchStart.rank].top]);
  }
  return points.reverse();
}
