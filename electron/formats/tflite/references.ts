// The options by which operators refer to subgraphs.
import { optionsOf } from './options';
import type { OperatorEntry } from './tables';

export interface Reference {
  /** What the subgraph is to the operator: `then`, `body`, `branch 2`. */
  readonly role: string;
  readonly index: number;
  /** The operator does nothing but run it, as it would a function. */
  readonly isCall: boolean;
}

const REFERRING = /^(?:(\w+)_)?subgraph(?:_index|_indices)?$|^called_computations$/;
const CALLS = ['subgraph', 'init_subgraph_index', 'decomposition_subgraph_index'];

export function referencesOf(entry: OperatorEntry): Reference[] {
  return Object.entries(optionsOf(entry)?.fields ?? {}).flatMap(([field, stored]) => {
    const match = REFERRING.exec(field);
    if (!match) return [];
    const role = match[1] ?? 'computation';
    const isCall = CALLS.includes(field);
    if (!field.endsWith('s')) return [{ role, index: Number(stored ?? 0), isCall }];
    const indexes: number[] = Array.isArray(stored) ? stored : [];
    return indexes.map((index, i) => ({ role: `${role} ${i}`, index, isCall }));
  });
}
