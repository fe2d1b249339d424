// The pieces of one level: the boxes directly in one frame, and what joins them.

/**
 * - `box`: a leaf or a frame.
 * - `entry`, `exit`: where an edge crosses the top or the bottom of the level's own frame.
 * - `lane`: the room that a long edge takes in a row that it passes.
 * - `turn`: an end of the lane by which an edge that closes a cycle runs back up.
 */
export type Role = 'box' | 'entry' | 'exit' | 'lane' | 'turn';

/** Zero as a float. With an integer, V8 would lay every object out anew when a fraction comes. */
export const ZERO = -0;

const NO_OUTLETS: readonly Outlet[] = [];

export class Node {
  width = ZERO;
  height = 0;
  /** How far it reaches right of its centre, with the labels of its edges. */
  reach = ZERO;
  /** How far those labels reach below it. */
  drop = 0;
  /** The node's weight in choosing the main path. */
  importance = ZERO;
  rank = 0;
  /** The node's index in its row, from the left. */
  position = 0;
  /** The node's centre. */
  x = ZERO;
  /** The node's top. */
  y = ZERO;
  readonly above: Segment[] = [];
  readonly below: Segment[] = [];
  /** A leaf's outlets, which go wherever their edges leave best. */
  movableOutlets: readonly Outlet[] = NO_OUTLETS;
  /** The first lane of the straight run that this lane is in. */
  stretchStart: Node = this;

  constructor(
    readonly role: Role,
    readonly index: number,
  ) {}
}

/** A place on a node's top or bottom side, measured from its centre. */
export interface Port {
  readonly node: Node;
  offset: number;
}

export interface Inlet extends Port {
  /** The layout may put it wherever its edge arrives best. */
  isMovable: boolean;
  /** Inputs keep this order where that costs no crossing. */
  readonly order: number;
}

/** Where one value leaves a node, for any number of users. */
export interface Outlet extends Port {
  readonly labelWidth: number;
  /** The link in another level that brings the value here through a frame. */
  readonly feed: Link | undefined;
  /** One for each row that its longest link passes. All its links share them. */
  readonly lanes: Node[];
}

export interface Link {
  readonly level: Level;
  readonly outlet: Outlet;
  readonly inlet: Inlet;
  /** The link is known to close a cycle. */
  readonly leadsBack?: boolean;
  /** The reversed link along which a link that closes a cycle runs back up. */
  detour: Link | undefined;
}

/** The piece of a link between two neighbouring rows. */
export interface Segment {
  readonly upper: Port;
  readonly lower: Inlet;
  /** The segment is drawn vertically, which ties its two nodes together. */
  isStraight: boolean;
}

export interface LayoutRow {
  nodes: Node[];
  /** Between these heights every edge in the row runs vertically. */
  top: number;
  bottom: number;
}

export class Level {
  readonly nodes: Node[] = [];
  readonly links: Link[] = [];
  rows: LayoutRow[] = [];
  /** Where the level's own coordinates have their origin, in the whole picture. */
  originX = ZERO;
  originY = ZERO;

  addNode(role: Role): Node {
    const node = new Node(role, this.nodes.length);
    this.nodes.push(node);
    return node;
  }

  addLink(outlet: Outlet, inlet: Inlet, leadsBack = false): Link {
    const link = { level: this, outlet, inlet, leadsBack, detour: undefined };
    this.links.push(link);
    return link;
  }
}

export function newOutlet(node: Node, labelWidth = 0, feed?: Link): Outlet {
  return { node, offset: ZERO, labelWidth, feed, lanes: [] };
}

export function newInlet(node: Node, order = 0): Inlet {
  return { node, offset: ZERO, isMovable: false, order };
}

export function xOf({ node, offset }: Port): number {
  return node.x + offset;
}

/** A port's place along its row, before there are coordinates: within half a step of its node's. */
export function placeOf({ node, offset }: Port): number {
  return node.position + offset / (node.width + 1);
}
