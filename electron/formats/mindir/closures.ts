import { cached } from '../../model/lazily';
import type { Graph, Value } from '../../model/model';
import { REFERENCE, type GraphProto } from './messages';

/**
 * For each function, the values of other graphs that it reads, itself or through the functions
 * that it uses. Weights are left out, since they have no edges.
 */
export function findClosures(
  bodies: ReadonlyMap<Graph, GraphProto>,
  graphs: ReadonlyMap<string, Graph>,
  values: ReadonlyMap<string, Value>,
): Map<Graph, Set<Value>> {
  const closures = new Map<Graph, Set<Value>>();
  if (bodies.size === 1) return closures;
  const usersOf = cached<Graph, Set<Graph>>(() => new Set());
  const pending: [Graph, Value][] = [];
  for (const [graph, body] of bodies) {
    for (const name of namesUsedIn(body)) {
      const value = values.get(name);
      const used = graphs.get(name);
      if (value && value.origin !== 'weight') pending.push([graph, value]);
      else if (used) usersOf(used).add(graph);
    }
  }
  for (const [graph, value] of pending) {
    if (value.graph === graph.id || closures.get(graph)?.has(value)) continue;
    closures.set(graph, (closures.get(graph) ?? new Set<Value>()).add(value));
    for (const user of usersOf(graph)) pending.push([user, value]);
  }
  return closures;
}

function* namesUsedIn({ node, output }: GraphProto): Generator<string> {
  for (const { input, opType } of node ?? []) {
    if (opType?.startsWith(REFERENCE)) yield opType.slice(REFERENCE.length);
    yield* input ?? [];
  }
  for (const { name } of output ?? []) yield name ?? '';
}
