import { checkStructure, uncheckedParts, type Finding } from '../analysis/checks/checks';
import { NO_ASSUMPTIONS } from '../contract/assumptions';
import { obstacleIn } from '../contract/edits-api';
import type { Edit, EditedInterface, EditOutcome, EditsReport } from '../contract/edits-api';
import type { Job } from '../contract/job';
import type { Editor, SourcedModel } from '../export/edit/editor';
import { loadEditor } from '../export/edit/editors';
import type { Content } from '../export/files/write-output';
import { InputError } from '../io/input-error';
import { checkLimit } from '../io/limits';
import { entryPointsOf } from '../model/entry-points';
import { subJob, waitFor } from '../model/job';
import { memoizeJob } from '../model/memoize';
import type { Declaration, Model } from '../model/model';
import { inferTypes } from '../semantics/shapes/infer';
import { typedName } from './outputs/listing';

interface Result {
  readonly editor: Editor;
  readonly model: SourcedModel;
  readonly outcomes: readonly EditOutcome[];
}

/** The result of a list, of the list before it for Undo, and of an edit that is being typed. */
const KEPT_RESULTS = 3;

/** The models that lists of edits make of a model, which itself never changes. */
export class Edits {
  readonly report = memoizeJob((edits: readonly Edit[]) => this.describe(edits));

  private readonly resultOf = memoizeJob(
    (edits: readonly Edit[]) => this.apply(edits),
    KEPT_RESULTS,
  );
  private readonly ownFindings = memoizeJob(() => check(this.original));

  constructor(private readonly original: Model) {}

  /** Without the edits that cannot be made. */
  *modelAfter(edits: readonly Edit[]): Job<Model> {
    return (yield* this.resultOf(edits)).model;
  }

  /** Throws an `InputError` unless every edit can be made, and the checks find no new error. */
  *contentAfter(edits: readonly Edit[]): Job<Content> {
    const obstacle = obstacleIn(yield* this.report(edits));
    if (obstacle) throw new InputError(obstacle);
    const { editor, model } = yield* this.resultOf(edits);
    return editor.contentOf(model);
  }

  private *apply(edits: readonly Edit[]): Job<Result> {
    const edit = edits.at(-1);
    if (!edit) {
      checkLimit('editedOperations', this.original.operations.length);
      const { editor, original } = yield* waitFor(loadEditor(this.original));
      return { editor, model: original, outcomes: [] };
    }
    const done = (edits.length - 1) / edits.length;
    const before = yield* subJob(this.resultOf(edits.slice(0, -1)), 0, done);
    yield done;
    try {
      if (edit.kind === 'rename') checkRename(edit.from, edit.to);
      const { model, notes } = yield* subJob(before.editor.apply(before.model, edit), done, 1);
      return { ...before, model, outcomes: [...before.outcomes, { notes }] };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { ...before, outcomes: [...before.outcomes, { notes: [], error: error.message }] };
    }
  }

  private *describe(edits: readonly Edit[]): Job<EditsReport> {
    const { editor, model, outcomes } = yield* subJob(this.resultOf(edits), 0, 0.5);
    const isEdited = model !== this.original;
    const { findings, unchecked } = isEdited ? yield* subJob(check(model), 0.5, 0.8) : NOTHING;
    const known = findings.length > 0 ? yield* subJob(this.ownFindings(), 0.8, 1) : NOTHING;
    return {
      outcomes,
      interfaces: interfacesOf(model),
      metadata: editor.metadataOf(model),
      findings: newAmong(findings, known.findings).map(({ severity, message }) => ({
        isError: severity === 'error',
        message,
      })),
      unchecked,
    };
  }
}

interface Checked {
  readonly findings: readonly Finding[];
  readonly unchecked: readonly string[];
}

const NOTHING: Checked = { findings: [], unchecked: [] };

function checkRename(from: string, to: string): void {
  if (to === '') throw new InputError('a name cannot be empty');
  if (to === from) throw new InputError(`it is called “${to}” already`);
  if (/[\p{Cc}\p{Cs}]/u.test(to)) throw new InputError('a name cannot hold control characters');
}

/** No edit touches a weight's values, so the rules that read those are left out. */
function* check(model: Model): Job<Checked> {
  const inference = yield* subJob(inferTypes(model, NO_ASSUMPTIONS), 0, 0.5);
  const findings = yield* subJob(checkStructure(model, inference), 0.5, 0.9);
  return {
    findings: findings.filter(({ severity }) => severity !== 'info'),
    unchecked: yield* subJob(uncheckedParts(model, inference), 0.9, 1),
  };
}

/** Names and sizes in messages change with the edits, so a rule is new only if it finds more. */
function newAmong(findings: readonly Finding[], known: readonly Finding[]): Finding[] {
  const countIn = (list: readonly Finding[], { rule, severity }: Finding): number =>
    list.filter((each) => each.rule === rule && each.severity === severity).length;
  const messages = new Set(known.map(({ message }) => message));
  return findings.filter(
    (each) => !messages.has(each.message) && countIn(findings, each) > countIn(known, each),
  );
}

function interfacesOf(model: Model): EditedInterface[] {
  const typed = (list: readonly Declaration[]): EditedInterface['inputs'] =>
    list.map(({ name, type }) => typedName(name, type));
  const { inputs, outputs, mainGraph, graphs } = model;
  // The programs in a pipeline have functions too, which no caller sees.
  const entries = graphs[mainGraph].entryName
    ? entryPointsOf(model)
    : [{ name: '', inputs, outputs }];
  return entries.map((each) => ({
    ...(entries.length > 1 && { function: each.name }),
    inputs: typed(each.inputs),
    outputs: typed(each.outputs),
  }));
}
