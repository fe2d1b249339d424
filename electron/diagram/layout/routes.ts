import { xOf, type Level, type Link, type Node } from './level';

/** The points of all edges, one edge after another. */
export class Routes {
  readonly x: number[] = [];
  readonly y: number[] = [];
  readonly firstPoint = [0];

  /** Adds the edge whose last link this is. It has one link in each level that it passes. */
  add(last: Link): void {
    const links = [last];
    for (let { feed } = last.outlet; feed; feed = feed.outlet.feed) links.push(feed);
    for (const link of links.reverse()) this.follow(link);
    this.firstPoint.push(this.x.length);
  }

  private follow({ level, outlet, inlet, detour }: Link): void {
    const { rows } = level;
    const source = outlet.node;
    const target = inlet.node;
    this.visit(level, xOf(outlet), source.y + source.height);
    this.visit(level, xOf(outlet), rows[source.rank].bottom);
    if (detour) {
      for (const [x, y] of lanePoints(detour).reverse()) this.visit(level, x, y);
    } else if (target.rank - source.rank > 1) {
      for (const [x, y] of lanePoints({ level, outlet, inlet, detour })) this.visit(level, x, y);
    }
    this.visit(level, xOf(inlet), rows[target.rank].top);
    this.visit(level, xOf(inlet), target.y);
  }

  /** Adds a point, but extends the last piece where the edge only goes on vertically. */
  private visit(level: Level, localX: number, localY: number): void {
    const { x, y } = this;
    const last = x.length - 1;
    const pointsSoFar = x.length - this.firstPoint[this.firstPoint.length - 1];
    const pointY = level.originY + localY;
    let pointX = level.originX + localX;
    // Sums along different routes differ in their last bits.
    if (pointsSoFar > 0 && Math.abs(pointX - x[last]) < 0.01) pointX = x[last];

    if (pointsSoFar > 1 && pointX === x[last] && pointX === x[last - 1]) {
      y[last] = pointY;
    } else {
      x.push(pointX);
      y.push(pointY);
    }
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
