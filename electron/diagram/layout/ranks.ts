import { DepthFirst } from '../../model/depth-first';
import { IdLists } from '../../model/id-lists';

/** A directed graph's nodes in topological order. */
export class Ordering {
  /** Every node, each before those that it leads to, except by an edge that closes a cycle. */
  readonly nodes: readonly number[];
  private readonly places: number[];
  private readonly users: IdLists;

  /** The edges are two columns with one entry each. */
  constructor(nodeCount: number, from: readonly number[], to: readonly number[]) {
    this.users = IdLists.grouping(to, from, nodeCount);
    // Sources first, so that a cycle is entered where the data enters it.
    const hasInput = new Uint8Array(nodeCount);
    for (const node of to) hasInput[node] = 1;
    const search = new DepthFirst(this.users);
    for (let node = 0; node < nodeCount; node++) if (!hasInput[node]) search.visit(node);
    for (let node = 0; node < nodeCount; node++) search.visit(node);
    this.nodes = search.postorder.reverse();
    this.places = [...this.nodes];
    this.nodes.forEach((node, place) => (this.places[node] = place));
  }

  closesCycle(from: number, to: number): boolean {
    return this.places[to] <= this.places[from];
  }

  /** Leaves out the edges that close cycles. */
  forEachUser(node: number, visit: (user: number) => void): void {
    const { starts, items } = this.users;
    for (let at = starts[node]; at < starts[node + 1]; at++) {
      if (!this.closesCycle(node, items[at])) visit(items[at]);
    }
  }
}

/** A branch with no more spare rows than this starts level with its siblings. */
const SHORT_SLACK = 6;

/**
 * Gives each node a row, from 0, so that edges lead downwards and are short: a node sits just above
 * its first user, unless it has no users or its last producer is near: then just below that.
 */
export function assignRanks(ordering: Ordering): Int32Array {
  const { nodes } = ordering;
  const ranks = new Int32Array(nodes.length);
  const isSink = new Uint8Array(nodes.length).fill(1);
  for (const node of nodes) {
    ordering.forEachUser(node, (user) => {
      ranks[user] = Math.max(ranks[user], ranks[node] + 1);
      isSink[node] = 0;
    });
  }

  for (const node of nodes.toReversed()) {
    let firstUser = Infinity;
    let lastSink = ranks[node] + 1;
    ordering.forEachUser(node, (user) => {
      if (isSink[user]) lastSink = Math.max(lastSink, ranks[user]);
      else firstUser = Math.min(firstUser, ranks[user]);
    });
    // Sinks follow their producers, so they hold back only a node that has no other user.
    ranks[node] = (firstUser < Infinity ? firstUser : lastSink) - 1;
  }

  const earliest = new Int32Array(nodes.length);
  for (const node of nodes) {
    const isNear = earliest[node] > 0 && ranks[node] - earliest[node] <= SHORT_SLACK;
    if (isNear) ranks[node] = earliest[node];
    ordering.forEachUser(
      node,
      (user) => (earliest[user] = Math.max(earliest[user], ranks[node] + 1)),
    );
  }
  return ranks;
}
