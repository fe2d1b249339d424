import type { Flow } from './flow';
import { isGroup, type Item } from './group';
import type { Scope } from './scope';

/** A module that has been arranged. */
export interface Template {
  readonly steps: readonly number[];
  /** How many scopes are around its items. */
  readonly depth: number;
  readonly items: readonly Item[];
}

/**
 * Whether a module's steps are the template's, moved along the flow, with the same names within.
 * Most layers of a model are, and so need not be arranged again.
 */
export function follows(
  template: Template,
  steps: readonly number[],
  flow: Flow,
  scopes: readonly Scope[],
): boolean {
  const [ourStart, theirStart] = [steps[0], template.steps[0]];
  const shift = ourStart - theirStart;
  const readsAlike = (ours: readonly number[], theirs: readonly number[]): boolean =>
    ours.length === theirs.length &&
    ours.every((source, port) =>
      source < ourStart ? theirs[port] < theirStart : source === theirs[port] + shift,
    );
  const isNamedAlike = ({ path: ours }: Scope, { path: theirs }: Scope): boolean =>
    ours.length === theirs.length &&
    ours.every(({ name }, depth) => depth < template.depth || name === theirs[depth].name);

  return steps.every((step, i) => {
    const model = template.steps[i];
    return (
      step === model + shift &&
      flow.labels[step] === flow.labels[model] &&
      readsAlike(flow.sources[step], flow.sources[model]) &&
      isNamedAlike(scopes[step], scopes[model])
    );
  });
}

export function moved(item: Item, by: number): Item {
  const { name } = item;
  const start = item.start + by;
  const end = item.end + by;
  if (!isGroup(item)) return { kind: 'leaf', start, end, name };
  const { kind, parts, isParallel } = item;
  return { kind, start, end, name, parts: parts.map((part) => moved(part, by)), isParallel };
}
