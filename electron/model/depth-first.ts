import type { IdLists } from './id-lists';

/**
 * The topological sort: a depth-first search that lists each node after all that it leads to, except
 * by an edge that closes a cycle. It has a stack of its own, since graphs are deeper than call stacks.
 */
export class DepthFirst {
  readonly postorder: number[] = [];
  private readonly isSeen: Uint8Array;
  private readonly nextEdge: Int32Array;

  /** `neighbours` has a row for each node, in the order of visiting. Negative ones are passed over. */
  constructor(private readonly neighbours: IdLists) {
    this.isSeen = new Uint8Array(neighbours.rows);
    this.nextEdge = neighbours.starts.slice();
  }

  visit(root: number): void {
    const { isSeen, nextEdge } = this;
    const { starts, items } = this.neighbours;
    if (isSeen[root]) return;
    isSeen[root] = 1;
    const path = [root];
    while (path.length > 0) {
      const node = path[path.length - 1];
      if (nextEdge[node] === starts[node + 1]) {
        this.postorder.push(node);
        path.pop();
        continue;
      }
      const next = items[nextEdge[node]++];
      if (next < 0 || isSeen[next]) continue;
      isSeen[next] = 1;
      path.push(next);
    }
  }
}

export function postorder(neighbours: IdLists, roots: Iterable<number>): number[] {
  const search = new DepthFirst(neighbours);
  for (const root of roots) search.visit(root);
  return search.postorder;
}
