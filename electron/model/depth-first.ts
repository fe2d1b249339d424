import type { IdLists } from './id-lists';
import { isPause, type Job } from './job';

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

/** The strongly connected components, each after those that it leads to, by Kosaraju's two searches. */
export function* stronglyConnected(
  edges: IdLists,
  isKept: (members: number[]) => boolean = () => true,
): Job<number[][]> {
  const count = edges.rows;
  const forwards = new DepthFirst(edges);
  for (let node = 0; node < count; node++) {
    if (isPause(node)) yield node / count / 2;
    forwards.visit(node);
  }
  const backwards = new DepthFirst(edges.inverted(count));
  const components: number[][] = [];
  for (let left = count; left > 0; left--) {
    if (isPause(left)) yield 1 - left / count / 2;
    backwards.visit(forwards.postorder[left - 1]);
    const members = backwards.postorder.splice(0);
    if (members.length > 0 && isKept(members)) components.push(members);
  }
  return components.reverse();
}
