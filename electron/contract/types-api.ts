import type { Assumptions } from './assumptions';
import type { Job } from './job';
import type { Entry } from './lists';

export interface OpenInput {
  readonly name: string;
  /** The shape that holds now. */
  readonly assumed: string;
  /** The file's own, where the one that was set could not be passed to the model as it is. */
  readonly overruled?: string;
}

export interface TypeConflict extends Entry {
  readonly message: string;
}

export interface TypesReport {
  /** The inputs whose sizes a user can set. */
  readonly inputs: readonly OpenInput[];
  readonly symbols: readonly string[];
  /** The format has rules by which types are worked out. */
  readonly isInferring: boolean;
  /** Counts of the operations' results: all, those whose shape is known in full, and the inferred. */
  readonly results: number;
  readonly known: number;
  readonly inferred: number;
  /** The first ones, in running order. */
  readonly conflicts: readonly TypeConflict[];
  readonly conflictCount: number;
}

export interface TypesApi {
  /** The names whose sizes can be assumed. */
  openSizes(): { readonly inputs: readonly string[]; readonly symbols: readonly string[] };
  report(assumptions: Assumptions): Job<TypesReport>;
}
