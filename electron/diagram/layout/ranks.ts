/** A directed graph as two columns with one entry an edge. */
export interface Wiring {
  readonly nodeCount: number;
  readonly from: ArrayLike<number>;
  readonly to: ArrayLike<number>;
  /** The edges that are known to close cycles. A search alone may cut a loop at another place. */
  readonly leadsBack?: readonly boolean[];
}

/** Each node's outgoing edges: those from `first[node]` up to `first[node + 1]` in `edges`. */
interface Outgoing {
  readonly first: Int32Array;
  readonly edges: Int32Array;
}

export interface Ordering {
  /** Every node, each before those that it leads to, except by an edge that closes a cycle. */
  readonly nodes: Int32Array;
  readonly closesCycle: Uint8Array;
  readonly outgoing: Outgoing;
}

function outgoingEdges({ nodeCount, from }: Wiring): Outgoing {
  const first = new Int32Array(nodeCount + 1);
  for (let edge = 0; edge < from.length; edge++) first[from[edge] + 1]++;
  for (let node = 0; node < nodeCount; node++) first[node + 1] += first[node];
  const next = first.slice();
  const edges = new Int32Array(from.length);
  for (let edge = 0; edge < from.length; edge++) edges[next[from[edge]]++] = edge;
  return { first, edges };
}

const [UNSEEN, ON_PATH, DONE] = [0, 1, 2];

/** Sorts by a depth-first search with a stack of its own, since graphs are deeper than call stacks. */
export function sortTopologically(wiring: Wiring): Ordering {
  const { nodeCount, to } = wiring;
  const outgoing = outgoingEdges(wiring);
  const nextEdge = outgoing.first.slice();
  const state = new Uint8Array(nodeCount);
  const closesCycle = new Uint8Array(to.length);
  wiring.leadsBack?.forEach((isBack, edge) => (closesCycle[edge] = Number(isBack)));
  const nodes = new Int32Array(nodeCount);
  let unplaced = nodeCount;

  function walkFrom(root: number): void {
    const path = [root];
    state[root] = ON_PATH;
    while (path.length > 0) {
      const node = path[path.length - 1];
      if (nextEdge[node] === outgoing.first[node + 1]) {
        state[node] = DONE;
        nodes[--unplaced] = node;
        path.pop();
        continue;
      }
      const edge = outgoing.edges[nextEdge[node]++];
      if (closesCycle[edge]) continue;
      if (state[to[edge]] === ON_PATH) closesCycle[edge] = 1;
      if (state[to[edge]] === UNSEEN) {
        state[to[edge]] = ON_PATH;
        path.push(to[edge]);
      }
    }
  }

  // Sources first, so that a cycle is entered where the data enters it.
  const hasInput = new Uint8Array(nodeCount);
  for (let edge = 0; edge < to.length; edge++) if (!closesCycle[edge]) hasInput[to[edge]] = 1;
  for (let node = 0; node < nodeCount; node++) if (!hasInput[node]) walkFrom(node);
  for (let node = 0; node < nodeCount; node++) if (state[node] === UNSEEN) walkFrom(node);
  return { nodes, closesCycle, outgoing };
}

/** A branch with no more spare rows than this starts level with its siblings. */
const SHORT_SLACK = 6;

/**
 * Gives each node a row, from 0, so that edges lead downwards and are short: a node sits just above
 * its first user, unless it has no users or its last producer is near: then just below that.
 */
export function assignRanks(wiring: Wiring, ordering = sortTopologically(wiring)): Int32Array {
  const { nodes, closesCycle, outgoing } = ordering;
  const ranks = new Int32Array(wiring.nodeCount);
  const isSink = new Uint8Array(wiring.nodeCount).fill(1);

  function forEachUser(node: number, visit: (user: number) => void): void {
    for (let i = outgoing.first[node]; i < outgoing.first[node + 1]; i++) {
      const edge = outgoing.edges[i];
      if (!closesCycle[edge]) visit(wiring.to[edge]);
    }
  }

  function pushUsersDown(node: number): void {
    forEachUser(node, (user) => {
      ranks[user] = Math.max(ranks[user], ranks[node] + 1);
      isSink[node] = 0;
    });
  }

  for (const node of nodes) pushUsersDown(node);
  for (const node of nodes.toReversed()) {
    let firstUser = Infinity;
    let lastSink = ranks[node] + 1;
    forEachUser(node, (user) => {
      if (isSink[user]) lastSink = Math.max(lastSink, ranks[user]);
      else firstUser = Math.min(firstUser, ranks[user]);
    });
    // Sinks follow their producers, so they hold back only a node that has no other user.
    ranks[node] = (firstUser < Infinity ? firstUser : lastSink) - 1;
  }

  const earliest = new Int32Array(wiring.nodeCount);
  for (const node of nodes) {
    const isNear = earliest[node] > 0 && ranks[node] - earliest[node] <= SHORT_SLACK;
    if (isNear) ranks[node] = earliest[node];
    forEachUser(node, (user) => (earliest[user] = Math.max(earliest[user], ranks[node] + 1)));
  }
  return ranks;
}
