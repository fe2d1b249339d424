import { CHANGES_MEASURE } from '$contract/changes-api';
import type { Overview, Selection } from '$contract/document-api';
import { THE_MODEL, sameElement, type ElementRef } from '$contract/element';
import type { View } from '$contract/picture/view';
import type { Saving } from '$contract/saving';
import { asSentence } from '$contract/wording';
import { shell, type Pending, type RemoteDocument } from '../app/bridge';
import { notices } from '../app/notices.svelte';
import { Work } from '../app/work.svelte';
import { Footprint } from '../canvas/footprint.svelte';
import { Stage } from '../canvas/stage.svelte';
import { Analysis } from './analysis.svelte';
import { Attachments } from './attachments.svelte';
import { Changes } from './changes.svelte';
import { History } from './history.svelte';
import { Marks } from './marks.svelte';
import { PathFinder } from './path-finder.svelte';

const ANSWER_TABS = ['Weights', 'Shapes', 'Cost', 'Checks', 'Overlay'] as const;

export type AnswerTab = (typeof ANSWER_TABS)[number] | 'Changes';

export type ExportDialog = 'picture' | 'cut' | 'conversion';

interface SelectOptions {
  /** Opens whatever hides the element, and brings it into view. */
  readonly reveal?: boolean;
  /** It is a jump that Back retraces. */
  readonly remember?: boolean;
}

/** An open model in its window, with the one selection that all the panels share. */
export class Session {
  document: RemoteDocument;
  overview: Overview;
  selection: Selection;
  /** What was selected before the selection was extended, oldest first. */
  alsoSelected = $state.raw<readonly ElementRef[]>([]);
  /** The elements whose boxes stand in for a selection that has none of its own. */
  holders = $state.raw<readonly ElementRef[]>([]);
  /** The tab that is open under the picture. */
  answerTab = $state<AnswerTab>();
  dialog = $state<ExportDialog>();
  /** The files and copies that are being made. */
  producing = $state.raw<readonly Work<unknown>[]>([]);

  readonly stage: Stage;
  readonly marks = new Marks();
  readonly history = new History(this);
  readonly pathFinder = new PathFinder(this);
  readonly footprint = new Footprint(this);
  readonly analysis = new Analysis(this);
  readonly changes = new Changes(this);
  readonly attachments = new Attachments(this);

  private sectionsInFull: readonly string[] = [];
  /** Answers come late; only the latest wish to select something is carried out. */
  private latestWish = 0;

  static async open(document: RemoteDocument): Promise<Session> {
    // Only a comparison has changes, and any other model is coloured by kind.
    const [picture, view, overview, selection] = await Promise.all([
      document.layOut(undefined, CHANGES_MEASURE),
      document.firstView(),
      document.overview(),
      document.select(THE_MODEL, []),
    ]);
    return new Session(document, overview, selection, new Stage(document, view, picture));
  }

  constructor(document: RemoteDocument, overview: Overview, selection: Selection, stage: Stage) {
    this.document = $state.raw(document);
    this.overview = $state.raw(overview);
    this.selection = $state.raw(selection);
    this.stage = stage;
    if (this.isComparison) [stage.colouring, this.answerTab] = [CHANGES_MEASURE, 'Changes'];
  }

  get isComparison(): boolean {
    return this.overview.compared !== undefined;
  }

  /** Shapes, cost and checks would be those of a model that is merged from two, and so of neither. */
  get answerTabs(): AnswerTab[] {
    const tabs: readonly AnswerTab[] = this.isComparison ? ['Changes', 'Overlay'] : ANSWER_TABS;
    return tabs.filter((tab) =>
      tab === 'Overlay' ? this.attachments.overlays.length > 0 : tab !== 'Shapes' || this.hasGraph,
    );
  }

  /** False for a file of tensors alone, which has nothing to trace, infer or run. */
  get hasGraph(): boolean {
    return this.overview.tensors === undefined;
  }

  get selectedElements(): readonly ElementRef[] {
    return [...this.alsoSelected, this.selection.element];
  }

  /** Turns to a new reading of the file, or to another dump, and keeps the zoom, the folds and the selection. */
  async carryOver(document: RemoteDocument): Promise<void> {
    const bookmark = await this.document.bookmark(this.stage.wantedView, this.selection.element);
    await this.attachments.giveTo(document);
    const { view, selection: element } = await document.restore(bookmark);
    const [overview, picture, selection, { holders }] = await Promise.all([
      document.overview(),
      document.layOut(view),
      document.select(element ?? THE_MODEL, []),
      document.reveal(element ?? THE_MODEL, view),
    ]);

    // All at once, since no index of one reading means anything in the other.
    const isSameFile = overview.name === this.overview.name;
    this.latestWish++;
    this.document = document;
    this.overview = overview;
    this.stage.turnTo(document, view, picture);
    this.setSelection(selection, holders);
    this.pathFinder.clear();
    this.marks.clearUnlessSearch();
    notices.tell(`${isSameFile ? 'Reloaded' : 'Showing'} ${overview.name}.`);
    this.analysis.forget();
    void this.analyse();
    void this.attachments.catchUp();
  }

  /** Works out what the first picture does not wait for. */
  analyse(): Promise<void> {
    return this.isComparison ? this.changes.run() : this.analysis.run();
  }

  async select(element: ElementRef, { reveal, remember }: SelectOptions = {}): Promise<void> {
    const { document, stage } = this;
    if (remember && !sameElement(element, this.selection.element)) this.history.remember();
    const wish = ++this.latestWish;
    const [selection, { view, holders }] = await Promise.all([
      document.select(element, []),
      document.reveal(element, stage.wantedView),
    ]);
    if (wish !== this.latestWish) return;
    this.setSelection(selection, holders);
    if (!reveal) return;

    await (view ? stage.show(view) : stage.drawn);
    const { focus } = this.footprint;
    if (wish === this.latestWish && focus) stage.frame(focus);
  }

  goTo(element: ElementRef): Promise<void> {
    return this.select(element, { reveal: true, remember: true });
  }

  /** Selects an element besides what is selected already. One that is, drops out. */
  async extendTo(element: ElementRef): Promise<void> {
    const before = this.selectedElements.filter(({ kind }) => kind !== 'model');
    const others = before.filter((each) => !sameElement(each, element));
    const latest = others.length === before.length ? element : (others.pop() ?? THE_MODEL);
    await this.select(latest);
    if (sameElement(latest, this.selection.element)) this.alsoSelected = others;
  }

  /** Draws another view, keeping the selection in place if it is in sight. */
  async changeView(view: View): Promise<void> {
    await this.stage.show(view, this.stage.anchorAmong(this.footprint.boxes));
  }

  /** Catches up with what the document has learnt. */
  async refresh(): Promise<void> {
    await Promise.all([this.stage.refresh(), this.refreshDetails()]);
  }

  async showSectionInFull(title: string): Promise<void> {
    this.sectionsInFull = [...this.sectionsInFull, title];
    await this.refreshDetails();
  }

  save(saving: Saving, suggestedName: string): Promise<void> {
    return this.produce(this.document.save(saving, suggestedName), (name) => `Saved ${name}.`);
  }

  /** Waits for something that is made from the model. `deliver` takes it, and says what was done. */
  async produce<Made>(pending: Pending<Made>, deliver: (made: Made) => string): Promise<void> {
    const work = new Work<Made>();
    this.producing = [...this.producing, work];
    const made = await work.follow(pending);
    this.producing = this.producing.filter((other) => other !== work);
    if (made !== undefined) notices.tell(deliver(made));
    if (work.state.phase === 'failed') notices.warn(asSentence(work.state.cause));
  }

  copyPath(text = this.selection.path): void {
    shell.copy(text);
    notices.tell('Copied the structure path.');
  }

  async refreshDetails(): Promise<void> {
    const before = this.selection;
    const selection = await this.document.select(before.element, this.sectionsInFull);
    if (before === this.selection) this.selection = selection;
  }

  private setSelection(selection: Selection, holders: readonly ElementRef[]): void {
    this.selection = selection;
    this.holders = holders;
    this.alsoSelected = [];
    this.sectionsInFull = [];
  }
}
