import type { Edit, EditsReport } from '../../contract/edits-api';
import type { Job } from '../../contract/job';
import { counted, listFirst } from '../../contract/wording';
import { InputError } from '../../io/input-error';
import type { Model } from '../../model/model';
import type { Content } from '../files/write-output';

/** A model whose file is at hand. */
export type SourcedModel = Model & Required<Pick<Model, 'source'>>;

export interface Edited {
  /** Read from the edited bytes, which lie in no file: all but the changes is still the original's. */
  readonly model: SourcedModel;
  readonly notes: readonly string[];
}

/** The edits of one format. */
export interface Editor {
  /** Throws an `InputError` that gives the rule which the edit breaks. */
  apply(model: SourcedModel, edit: Edit): Job<Edited>;
  metadataOf(model: SourcedModel): EditsReport['metadata'];
  contentOf(model: SourcedModel): Content;
}

const MAX_NAMES = 12;

export function quoted(names: readonly string[]): string {
  return listFirst(
    names.map((name) => `“${name}”`),
    MAX_NAMES,
  );
}

export function unknownName(noun: string, name: string, known: readonly string[]): InputError {
  const choices = quoted([...new Set(known)]) || 'none';
  return new InputError(`the model has no ${noun} “${name}”; it has ${choices}`);
}

export function nameTaken(name: string, scope: string): InputError {
  return new InputError(`“${name}” is taken, and a name must be unique in ${scope}`);
}

export function lastOutput(name: string): InputError {
  return new InputError(`“${name}” is the only output, and a model needs one; add another first`);
}

/** What went with an output, as notes. */
export function describeRemoved(
  counts: Readonly<Record<string, number>>,
  inputs: readonly string[],
): string[] {
  const parts = Object.entries(counts).flatMap(([noun, n]) => (n > 0 ? counted(n, noun) : []));
  if (inputs.length > 0) parts.push(`the input${inputs.length > 1 ? 's' : ''} ${quoted(inputs)}`);
  const list = new Intl.ListFormat('en-GB').format(parts);
  return parts.length > 0 ? [`Also removed ${list}, which nothing else needed.`] : [];
}
