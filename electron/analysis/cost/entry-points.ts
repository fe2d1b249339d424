import { NONE, type GraphId, type Model } from '../../model/model';

/** The graphs that no operation runs, the main one first. */
export function entryPoints({ graphs, operations, mainGraph }: Model): GraphId[] {
  if (graphs.length === 1) return [mainGraph];
  const called = new Set(operations.map(({ callee }) => callee));
  const others = graphs.filter(
    ({ id, owner }) => id !== mainGraph && owner === NONE && !called.has(id),
  );
  return [mainGraph, ...others.map(({ id }) => id)];
}
