import type { Job } from './job';
import type { TypedName } from './lists';

/** A size that is fixed, a symbol, or null for one that is open and has no name. */
export type EditedSize = number | string | null;

/** A change of a model's interface. It goes by the names that the edits before it have left. */
export type Edit = RenameEdit | ResizeEdit | OutputEdit | MetadataEdit;

interface ScopedEdit {
  /** The one function to edit. Without it, every function that has the name is edited. */
  readonly function?: string;
}

export interface RenameEdit extends ScopedEdit {
  readonly kind: 'rename';
  readonly from: string;
  readonly to: string;
}

/** Inputs that share a size must change together, so one edit holds them all. */
export interface ResizeEdit {
  readonly kind: 'resize';
  readonly inputs: readonly { readonly name: string; readonly shape: readonly EditedSize[] }[];
}

export interface OutputEdit extends ScopedEdit {
  readonly kind: 'add-output' | 'remove-output';
  readonly name: string;
}

/** An empty value removes the key. */
export interface MetadataEdit {
  readonly kind: 'metadata';
  readonly key: string;
  readonly value: string;
}

export type EditedKind = 'onnx' | 'mlmodel' | 'mlpackage';

/** The kind of file that an edited copy is, or why the model cannot be edited. */
export type Editability =
  | { readonly kind: EditedKind; readonly canResize: boolean }
  | { readonly kind?: undefined; readonly reason: string; readonly isCompiled?: boolean };

/** The value that the selection stands for, where edits can name it. */
export interface EditTarget {
  readonly name: string;
  readonly role: 'input' | 'output' | 'inner';
  readonly function?: string;
}

export interface EditOutcome {
  /** What else the edit changed, such as "Repaired 2 reshapes." */
  readonly notes: readonly string[];
  /** Why it cannot be made. The later edits then go without it. */
  readonly error?: string;
}

export interface EditedInterface {
  /** The function's name, if the model has several. */
  readonly function?: string;
  readonly inputs: readonly TypedName[];
  readonly outputs: readonly TypedName[];
}

export interface EditsReport {
  /** One for each edit. */
  readonly outcomes: readonly EditOutcome[];
  readonly interfaces: readonly EditedInterface[];
  readonly metadata: readonly { readonly key: string; readonly value: string }[];
  /** The errors and warnings of the checks that the original does not have. */
  readonly findings: readonly { readonly isError: boolean; readonly message: string }[];
  /** The parts of the result that the checks could not examine. */
  readonly unchecked: readonly string[];
}

export interface EditsApi {
  /** Makes the edits in memory, and checks the result. */
  report(edits: readonly Edit[]): Job<EditsReport>;
}

/** Why the result may not be written, if there is a reason. */
export function obstacleIn({ outcomes, findings }: EditsReport): string | undefined {
  const broken = findings.find(({ isError }) => isError);
  const refused = outcomes.find(({ error }) => error !== undefined);
  return refused?.error ?? (broken && `the result would fail a check: ${broken.message}`);
}

export function describeEdit(edit: Edit): string {
  const scope = 'function' in edit && edit.function ? ` in ${edit.function}` : '';
  switch (edit.kind) {
    case 'rename':
      return `Rename “${edit.from}” to “${edit.to}”${scope}`;
    case 'resize': {
      const inputs = edit.inputs.map(({ name, shape }) => `“${name}” to [${spellShape(shape)}]`);
      return `Set ${inputs.join(', ')}`;
    }
    case 'add-output':
      return `Add the output “${edit.name}”${scope}`;
    case 'remove-output':
      return `Remove the output “${edit.name}”${scope}`;
    case 'metadata':
      return edit.value ? `Set “${edit.key}” to “${edit.value}”` : `Remove “${edit.key}”`;
  }
}

export function spellShape(shape: readonly (EditedSize | bigint)[]): string {
  return shape.map((size) => size ?? '?').join(', ');
}

/** Reads `batch,3,64,64` or `1x3x64x64`, in brackets or not. The edit judges the symbols. */
export function parseShape(text: string): EditedSize[] {
  const list = text.trim().replace(/^[[(](.*)[\])]$/, '$1');
  if (list === '') return [];
  // A formula may have commas of its own, and a symbol an x.
  return list.split(/[,×](?![^(]*\))|(?<=(?:^|[,×x ])\d+ ?)x(?= ?\d)/).map((part) => {
    const size = part.trim();
    return /^\d{1,15}$/.test(size) ? Number(size) : size === '?' || size === '-1' ? null : size;
  });
}
