import { FRAME } from '../../contract/picture/metrics';
import { subJob, type Job } from '../../model/job';
import { placeColumns } from './columns';
import { placeRows } from './heights';
import { Level, ZERO, type Inlet, type Node, type Outlet, type Port } from './level';
import { orderRows } from './order';
import { spreadPorts } from './ports';
import { fillRows } from './rows';
import { straighten } from './straighten';

/** The widths of the text at the two ends of a frame's header, which edges must not cross. */
export interface Header {
  readonly titleWidth: number;
  readonly noteWidth: number;
}

/** Where an edge passes through a frame: a node inside, and the frame's own port outside. */
interface Gate {
  readonly inside: Node;
  readonly outside: Port;
}

/** A frame's sides, in the coordinates of its level. */
interface Border {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

type Extent = [left: number, right: number];

const CLEAR_OF_TEXT = 12;
const PORT_SPACING = 18;

/** An open box, or the whole picture: a level, and the border around it. */
export class Frame {
  readonly level = new Level();
  readonly entries: Gate[] = [];
  readonly exits: Gate[] = [];
  /** Ports for edges that end or start at the frame itself. */
  readonly ownInlets: Inlet[] = [];
  readonly ownOutlets: Outlet[] = [];
  /** The outlet in this level that carries each signal. */
  readonly carriers = new Map<number, Outlet>();
  /** Where the level's origin lies, from the frame's top left corner. */
  insetX = ZERO;
  insetY = ZERO;

  constructor(
    /** The frame as a box of its parent's level. */
    readonly node: Node,
    readonly parent: Frame | undefined,
    private readonly header: Header | undefined,
  ) {}

  /** Lays out the level, whose boxes must have their sizes, and sizes the frame around it. */
  *arrange(isSideways: boolean): Job<void> {
    const { level, node } = this;
    yield* subJob(fillRows(level), 0, 0.25);
    yield* subJob(orderRows(level), 0.25, 0.6);
    const onMainPath = straighten(level);
    yield 0.7;
    spreadPorts(level);
    yield 0.8;
    if (onMainPath) yield* subJob(placeColumns(level, onMainPath), 0.8, 1);
    const contentHeight = placeRows(level, isSideways);

    const ownInletsX = this.placeOwnPorts(this.ownInlets, this.entries);
    const ownOutletsX = this.placeOwnPorts(this.ownOutlets, this.exits);
    const inletsX = [...ownInletsX, ...this.entries.map(({ inside }) => inside.x)];
    const padded = this.paddedExtent([...inletsX, ...ownOutletsX]);
    const { left, right, top, bottom } = isSideways
      ? this.withHeaderAtSide(padded, contentHeight)
      : this.withHeaderOnTop(padded, contentHeight, inletsX);
    this.insetX = -left;
    this.insetY = -top;
    node.width = right - left;
    node.height = bottom - top;

    const centre = (left + right) / 2;
    this.ownInlets.forEach((port, i) => (port.offset = ownInletsX[i] - centre));
    this.ownOutlets.forEach((port, i) => (port.offset = ownOutletsX[i] - centre));
    for (const { inside, outside } of [...this.entries, ...this.exits]) {
      outside.offset = inside.x - centre;
    }
  }

  private get padding(): number {
    return this.header ? FRAME.padding : 0;
  }

  /** Side by side about the content's middle, or right of the gates if one is in the way. */
  private placeOwnPorts(ports: readonly (Inlet | Outlet)[], gates: readonly Gate[]): number[] {
    if (ports.length === 0) return [];
    const steps = ports.map((port) => PORT_SPACING + ('labelWidth' in port ? port.labelWidth : 0));
    const span = steps.slice(0, -1).reduce((sum, step) => sum + step, 0);
    const [left, right] = this.contentExtent();
    const taken = gates.map(({ inside }) => inside.x);

    let x = (left + right - span) / 2;
    if (taken.some((gate) => gate > x - PORT_SPACING && gate < x + span + PORT_SPACING)) {
      x = taken.reduce((a, b) => Math.max(a, b)) + PORT_SPACING;
    }
    return steps.map((step) => (x += step) - step);
  }

  private contentExtent(): Extent {
    let [left, right] = this.level.nodes.length > 0 ? [Infinity, -Infinity] : [0, 0];
    for (const { x, width, reach } of this.level.nodes) {
      left = Math.min(left, x - width / 2);
      right = Math.max(right, x + Math.max(width / 2, reach));
    }
    return [left, right];
  }

  private paddedExtent(portsX: readonly number[]): Extent {
    let [left, right] = this.contentExtent();
    for (const x of portsX) [left, right] = [Math.min(left, x), Math.max(right, x)];
    return [left - this.padding, right + this.padding];
  }

  /** The row of the exits brings its own distance from the border. */
  private bottomOf(contentHeight: number): number {
    return contentHeight + (this.exits.length > 0 ? 0 : this.padding);
  }

  private withHeaderOnTop([left, right]: Extent, height: number, inletsX: number[]): Border {
    const bottom = this.bottomOf(height);
    if (!this.header) return { left, right, top: 0, bottom };

    const [titleRoom, noteRoom] = roomFor(this.header);
    for (const x of inletsX) {
      [left, right] = [Math.min(left, x - titleRoom), Math.max(right, x + noteRoom)];
    }
    const lacking = Math.max(0, titleRoom + noteRoom - (right - left));
    const top = -FRAME.headerHeight - (this.entries.length > 0 ? 0 : 8);
    return { left: left - lacking / 2, right: right + lacking / 2, top, bottom };
  }

  /** In a picture that will be turned sideways, the left side becomes the top. */
  private withHeaderAtSide([left, right]: Extent, height: number): Border {
    const bottom = this.bottomOf(height);
    if (!this.header) return { left, right, top: 0, bottom };

    const [titleRoom, noteRoom] = roomFor(this.header);
    const top = this.entries.length > 0 ? -FRAME.padding / 2 : -FRAME.padding;
    const lacking = Math.max(0, titleRoom + noteRoom - (bottom - top));
    return {
      left: left - FRAME.headerHeight + FRAME.padding / 2,
      right,
      top: top - lacking / 2,
      bottom: bottom + lacking / 2,
    };
  }
}

function roomFor({ titleWidth, noteWidth }: Header): [title: number, note: number] {
  const margins = FRAME.textInset + CLEAR_OF_TEXT;
  return [titleWidth + margins, noteWidth + margins];
}
