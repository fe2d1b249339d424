import { EDGE } from '../../contract/picture/metrics';
import type { Rectangle } from '../../contract/picture/picture';
import { finish, mapping, subJob, type Job } from '../../model/job';
import { Frame, type Header } from './frame';
import { Node, newInlet, newOutlet, type Link, type Outlet } from './level';
import { PORT_SPACING, MAX_PORTS_WIDTH, reachOverLabels } from './ports';
import { findStretches, routeOf, turned, type Route } from './routes';

export interface LayoutBox {
  /** The frame around it, which comes earlier in the list, or -1. */
  readonly parent: number;
  /** The least size of a leaf. A frame's size follows from what it holds. */
  readonly width: number;
  readonly height: number;
  /** Only a frame has a header. */
  readonly header: Header | undefined;
  /** The path with the greatest sum of this runs straight. */
  readonly importance: number;
}

/** A value that leaves a box at one place, for any number of edges. */
export interface LayoutSignal {
  readonly box: number;
  /** 0 for no label. */
  readonly labelWidth: number;
}

export interface LayoutEdge {
  readonly signal: number;
  readonly to: number;
  /** The edge's position among the inputs of its target. */
  readonly order: number;
  /** The edge carries a value to the next iteration of a loop. */
  readonly leadsBack?: boolean;
}

export interface LayoutInput {
  readonly boxes: readonly LayoutBox[];
  readonly signals: readonly LayoutSignal[];
  readonly edges: readonly LayoutEdge[];
  /** Edges lead to the right, not down. */
  readonly isSideways: boolean;
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly Rectangle[];
  readonly routes: readonly Route[];
}

export const MARGIN = 24;
/** Most frames are small, and pausing within each would cost more than its layout. */
const MAX_NODES_AT_ONCE = 500;

/**
 * A layered layout of boxes in nested frames. Each frame is laid out on its own, from the inside
 * out, and an edge passes from one to the next through ports on their borders.
 */
export function* layOut(input: LayoutInput): Job<Layout> {
  const layout = yield* new Nesting(input).layOut();
  return input.isSideways ? transposed(layout) : layout;
}

/** A sideways picture is laid out upright, from boxes that lie on their sides, and turned after. */
function transposed({ width, height, boxes, routes }: Layout): Layout {
  return {
    width: height,
    height: width,
    boxes: boxes.map((box) => ({ x: box.y, y: box.x, width: box.height, height: box.width })),
    routes: routes.map(turned),
  };
}

class Nesting {
  private readonly root = new Frame(new Node('box', -1), undefined, undefined);
  private readonly nodes: Node[] = [];
  private readonly frames = new Map<number, Frame>();
  /** Each signal's outlet at its own box. */
  private sources: Outlet[] = [];

  constructor(private readonly input: LayoutInput) {}

  *layOut(): Job<Layout> {
    const lastLinks = yield* subJob(this.build(), 0, 0.15);
    yield* subJob(this.arrange(), 0.15, 0.85);
    const boxes = this.toPictureCoordinates();
    const routes = yield* subJob(mapping(lastLinks, routeOf), 0.85, 1);
    const { width, height } = this.root.node;
    return { width: width + 2 * MARGIN, height: height + 2 * MARGIN, boxes, routes };
  }

  /** Fills the levels with nodes and links. Gives the last link of each edge. */
  private *build(): Job<Link[]> {
    const { boxes, signals, edges } = this.input;
    yield* subJob(
      mapping(boxes, (box, index) => this.addBox(box, index)),
      0,
      0.4,
    );
    this.sources = signals.map((signal) => this.outletFor(signal));
    return yield* subJob(
      mapping(edges, (edge) => this.connect(edge)),
      0.4,
      1,
    );
  }

  /** A frame's share of the progress is its share of the nodes. */
  private *arrange(): Job<void> {
    const outlets = this.outletsByBox();
    this.sizeLeaves(outlets);
    const total = [...this.frames.values()].reduce(
      (sum, { level }) => sum + level.nodes.length,
      this.root.level.nodes.length,
    );
    let done = 0;
    for (const [box, frame] of [...this.frames].reverse()) {
      const before = done;
      done += frame.level.nodes.length;
      frame.ownOutlets.push(...(outlets[box] ?? []));
      const job = frame.arrange(this.input.isSideways);
      if (done - before > MAX_NODES_AT_ONCE) yield* subJob(job, before / total, done / total);
      else finish(job);
      yield done / total;
      reachOverLabels(frame.node, frame.ownOutlets);
    }
    yield* subJob(this.root.arrange(this.input.isSideways), done / (total || 1), 1);
  }

  private addBox(box: LayoutBox, index: number): void {
    const parent = this.frameAround(index);
    const node = parent.level.addNode('box');
    node.width = this.input.isSideways ? box.height : box.width;
    node.height = this.input.isSideways ? box.width : box.height;
    node.importance = box.importance;
    this.nodes.push(node);
    if (box.header) this.frames.set(index, new Frame(node, parent, box.header));
  }

  private outletFor({ box, labelWidth }: LayoutSignal): Outlet {
    const node = this.nodes[box];
    if (labelWidth === 0) return newOutlet(node);
    const { isSideways } = this.input;
    node.drop = Math.max(node.drop, isSideways ? EDGE.labelOffset + labelWidth : EDGE.labelHeight);
    return newOutlet(node, isSideways ? EDGE.labelHeight - EDGE.labelOffset : labelWidth);
  }

  private frameAround(box: number): Frame {
    return this.frames.get(this.input.boxes[box].parent) ?? this.root;
  }

  private connect({ signal, to, order, leadsBack }: LayoutEdge): Link {
    const frame = this.frameAround(to);
    const inlet = newInlet(this.nodes[to], order);
    const target = this.frames.get(to);
    if (target) target.ownInlets.push(inlet);
    else inlet.isMovable = true;
    const outlet = this.carrier(signal, frame);
    return frame.level.addLink(outlet, inlet, leadsBack && outlet.node.role === 'box');
  }

  /** The outlet from which a signal can be had in a frame, with gates made on the way to it. */
  private carrier(signal: number, frame: Frame): Outlet {
    const home = this.frameAround(this.input.signals[signal].box);
    if (home === frame) return this.sources[signal];
    let carrier = frame.carriers.get(signal);
    if (!carrier) {
      let child: Frame | undefined = home;
      while (child && child.parent !== frame) child = child.parent;
      carrier = child ? this.bringOut(signal, child) : this.bringIn(signal, frame);
      frame.carriers.set(signal, carrier);
    }
    return carrier;
  }

  private bringOut(signal: number, frame: Frame): Outlet {
    const inside = frame.level.addNode('exit');
    inside.importance = 1;
    const feed = frame.level.addLink(this.carrier(signal, frame), newInlet(inside));
    const outside = newOutlet(frame.node, 0, feed);
    frame.exits.push({ inside, outside });
    return outside;
  }

  private bringIn(signal: number, frame: Frame): Outlet {
    const parent = frame.parent ?? this.root;
    const outside = newInlet(frame.node);
    const feed = parent.level.addLink(this.carrier(signal, parent), outside);
    const inside = frame.level.addNode('entry');
    inside.importance = 1;
    frame.entries.push({ inside, outside });
    return newOutlet(inside, 0, feed);
  }

  private outletsByBox(): (Outlet[] | undefined)[] {
    const outlets = new Array<Outlet[] | undefined>(this.nodes.length);
    this.input.signals.forEach(({ box }, signal) =>
      (outlets[box] ??= []).push(this.sources[signal]),
    );
    return outlets;
  }

  private sizeLeaves(outlets: (Outlet[] | undefined)[]): void {
    const inputCounts = new Int32Array(this.nodes.length);
    for (const { to } of this.input.edges) inputCounts[to]++;
    this.nodes.forEach((node, box) => {
      if (this.frames.has(box)) return;
      const forInputs = Math.min(inputCounts[box] * PORT_SPACING, MAX_PORTS_WIDTH);
      node.width = Math.max(node.width, forInputs);
      node.movableOutlets = outlets[box] ?? node.movableOutlets;
    });
  }

  private toPictureCoordinates(): Rectangle[] {
    const setOrigin = (frame: Frame, x: number, y: number): void => {
      frame.level.originX = x + frame.insetX;
      frame.level.originY = y + frame.insetY;
      findStretches(frame.level);
    };
    setOrigin(this.root, MARGIN, MARGIN);
    return this.nodes.map(({ x: centre, y: top, width, height }, box) => {
      const { originX, originY } = this.frameAround(box).level;
      const bounds = { x: originX + centre - width / 2, y: originY + top, width, height };
      const frame = this.frames.get(box);
      if (frame) setOrigin(frame, bounds.x, bounds.y);
      return bounds;
    });
  }
}
