import { obstacleIn, type Edit, type EditsReport, type EditTarget } from '$contract/edits-api';
import type { Overview } from '$contract/document-api';
import { asSentence } from '$contract/wording';
import { shell, type Pending, type RemoteDocument } from '../app/bridge';
import { notices } from '../app/notices.svelte';
import { Work } from '../app/work.svelte';

interface Host {
  readonly document: RemoteDocument;
  readonly overview: Overview;
  analysisTab: string | undefined;
  produce<Made>(pending: Pending<Made>, deliver: (made: Made) => string): Promise<void>;
}

/** An edit that needs the user's words, and so a dialog. */
export type EditForm =
  | { readonly kind: 'rename'; readonly name: string }
  | { readonly kind: 'resize' }
  | { readonly kind: 'add-output'; readonly function?: string }
  | { readonly kind: 'metadata'; readonly key: string };

type List = readonly Edit[];

const NO_EDITS: List = [];

/** The edits of a window's model, with their history. The picture goes on showing the original. */
export class Edits {
  form = $state.raw<EditForm>();
  /** The latest report, which stays until the next one comes. */
  shown = $state.raw<{ readonly list: List; readonly report: EditsReport }>();

  readonly checking = new Work<EditsReport>();
  /** An edit that is tried before it joins the list. */
  readonly trying = new Work<EditsReport>();

  private history = $state.raw<readonly List[]>([NO_EDITS]);
  private position = $state(0);
  private saved = $state.raw(NO_EDITS);

  constructor(private readonly session: Host) {}

  get list(): List {
    return this.history[this.position];
  }

  get report(): EditsReport | undefined {
    return this.shown?.report;
  }

  get isUnsaved(): boolean {
    return this.list.length > 0 && this.list !== this.saved;
  }

  get canSave(): boolean {
    const { shown, list } = this;
    return list.length > 0 && shown?.list === list && !obstacleIn(shown.report);
  }

  canStep(by: 1 | -1): boolean {
    return this.history[this.position + by] !== undefined;
  }

  /** Undoes, or redoes. */
  step(by: 1 | -1): Promise<void> {
    this.position += by;
    return this.show();
  }

  /** Gives the reason if the edit cannot be made, and then leaves the list as it is. */
  async add(edit: Edit): Promise<string | undefined> {
    const before = this.list;
    const list = [...before, edit];
    const report = await this.trying.follow(this.session.document.edits.report(list));
    const { state } = this.trying;
    if (state.phase === 'failed') return state.reason;
    const error = report?.outcomes.at(-1)?.error;
    if (report && error === undefined && before === this.list) await this.replace(list);
    return error;
  }

  /** For an edit that has no dialog to say why it is refused. */
  async addOrWarn(edit: Edit): Promise<void> {
    const error = await this.add(edit);
    if (error !== undefined) notices.warn(asSentence(error));
  }

  replace(list: List): Promise<void> {
    this.history = [...this.history.slice(0, this.position + 1), list];
    return this.step(1);
  }

  /** Takes the list that the main process has: one that was lost with a page, or a discarded one. */
  adopt(list: List): void {
    const isLost = this.history.length === 1;
    if (list.length === 0 ? this.list.length > 0 : isLost) void this.replace(list);
  }

  async open(form: EditForm): Promise<void> {
    if (this.shown?.list !== this.list) await this.check();
    const { state } = this.checking;
    if (state.phase === 'failed') notices.warn(asSentence(state.reason));
    else if (this.report) this.form = form;
  }

  /** A value of the original, with the name and the role that the edits have given it. */
  current({ name: original, role, function: scope }: EditTarget): EditTarget {
    let name = original;
    for (const [index, edit] of (this.shown?.list ?? []).entries()) {
      const isMade = this.report?.outcomes[index].error === undefined;
      if (edit.kind === 'rename' && isMade && edit.from === name) name = edit.to;
    }
    const ends = this.report?.interfaces.find((each) => each.function === scope);
    if (!ends) return { name, role, function: scope };
    const isOutput = ends.outputs.some((each) => each.name === name);
    return { name, function: scope, role: isOutput ? 'output' : role === 'input' ? role : 'inner' };
  }

  /** Makes the edits anew, as after a reload. */
  async check(): Promise<void> {
    const { list } = this;
    const report = await this.checking.follow(this.session.document.edits.report(list));
    if (report) this.shown = { list, report };
  }

  /** The edits outlive a reading of the file, and those that no longer apply say so. */
  async carryOver(): Promise<void> {
    [this.shown, this.form] = [undefined, undefined];
    if (this.list.length === 0) return;
    await this.check();
    if (!this.report || !obstacleIn(this.report)) return;
    this.session.analysisTab = 'Edits';
    notices.warn('The file has changed, and not all of the edits still apply.');
  }

  async save(name: string): Promise<void> {
    const { list, session } = this;
    const { kind } = session.overview.editability;
    if (!kind) return;
    const pending = session.document.save({ what: 'edited', kind, edits: list }, name);
    await session.produce(pending, (written) => {
      this.saved = list;
      return `Saved ${written}.`;
    });
  }

  private show(): Promise<void> {
    shell.reportEdits(this.list, this.isUnsaved);
    this.session.analysisTab = 'Edits';
    return this.check();
  }
}
