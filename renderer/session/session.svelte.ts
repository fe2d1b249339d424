import { CHANGES_MEASURE } from '$contract/changes-api';
import type { Overview, PathMatch, Selection } from '$contract/document-api';
import { THE_MODEL, sameElement, type ElementRef } from '$contract/element';
import type { View } from '$contract/picture/view';
import { OPSETS, type Saving } from '$contract/saving';
import { isTarget, type Target } from '$contract/targets';
import { asSentence } from '$contract/wording';
import type { Context } from '$contract/api';
import type { MeasureChoice } from '$contract/measures-api';
import { shell, type Pending, type RemoteDocument } from '../app/bridge';
import { notices } from '../app/notices.svelte';
import { Work } from '../app/work.svelte';
import { Footprint } from '../canvas/footprint.svelte';
import { Stage } from '../canvas/stage.svelte';
import { Running } from '../run/running.svelte';
import { Edits } from '../edit/edits.svelte';
import { Analyses } from './analysis.svelte';
import { Attachments } from './attachments.svelte';
import { Changes } from './changes.svelte';
import { Highlights } from './highlights.svelte';
import { History } from './history.svelte';

const ANALYSIS_TABS = ['Weights', 'Shapes', 'Cost', 'Checks', 'Run', 'Edits', 'Overlay'] as const;

export type AnalysisTab = (typeof ANALYSIS_TABS)[number] | 'Changes';

export type ExportDialog = 'picture' | 'cut' | 'conversion';

interface SelectOptions {
  /** Opens whatever hides the element, and brings it into view. */
  readonly reveal?: boolean;
  /** Brings it to the middle, even if it is in view. */
  readonly centre?: boolean;
  /** The selection is a jump that Back retraces. */
  readonly remember?: boolean;
}

/** An open model in its window, with the one selection that all the panels share. */
export class Session {
  document: RemoteDocument;
  overview: Overview;
  selection: Selection;
  /** The elements that were selected before the selection was extended, oldest first. */
  alsoSelected = $state.raw<readonly ElementRef[]>([]);
  /** The elements whose boxes stand in for a selection that has none of its own. */
  proxies = $state.raw<readonly ElementRef[]>([]);
  /** The tab that is open under the picture. */
  analysisTab = $state<AnalysisTab>();
  /** The open tab takes most of the picture's height. */
  isTabMaximized = $state(false);
  costView = $state<'table' | 'memory'>('table');
  dialog = $state<ExportDialog>();
  /** The result of the latest path that was gone to, for the structure panel to show. */
  pathMatch = $state.raw<PathMatch>();
  /** The measures that the picture can be coloured by. */
  measures = $state.raw<readonly MeasureChoice[]>([]);
  /** The files and copies that are being made. */
  producing = $state.raw<readonly Work<unknown>[]>([]);

  readonly stage: Stage;
  readonly highlights = new Highlights();
  readonly history = new History(this);
  readonly footprint = new Footprint(this);
  readonly analyses = new Analyses(this);
  readonly changes = new Changes(this);
  readonly edits = new Edits(this);
  readonly attachments = new Attachments(this);
  readonly running = new Running(this);

  private sectionsInFull: readonly string[] = [];
  /** Answers come late; only the latest wish to select something is carried out. */
  private latestWish = 0;

  static async open(document: RemoteDocument): Promise<Session> {
    // Only a comparison has changes, and any other model is coloured by kind.
    const [picture, view, overview, selection] = await Promise.all([
      document.diagram.draw(undefined, CHANGES_MEASURE),
      document.diagram.firstView(),
      document.model.overview(),
      document.inspector.select(THE_MODEL, []),
    ]);
    return new Session(document, overview, selection, new Stage(document, view, picture));
  }

  constructor(document: RemoteDocument, overview: Overview, selection: Selection, stage: Stage) {
    this.document = $state.raw(document);
    this.overview = $state.raw(overview);
    this.selection = $state.raw(selection);
    this.stage = stage;
    if (this.isComparison) [stage.colouring, this.analysisTab] = [CHANGES_MEASURE, 'Changes'];
  }

  get isComparison(): boolean {
    return this.overview.compared !== undefined;
  }

  /** Shapes, cost and checks would be those of a model that is merged from two, and so of neither. */
  get analysisTabs(): AnalysisTab[] {
    const tabs: readonly AnalysisTab[] = this.isComparison
      ? ['Changes', 'Run', 'Overlay']
      : ANALYSIS_TABS;
    const { editability } = this.overview;
    const isOffered: Partial<Record<AnalysisTab, boolean>> = {
      Shapes: this.hasGraph,
      Run: this.hasGraph,
      Edits: editability.kind !== undefined || editability.isCompiled === true,
      Overlay: this.attachments.overlays.length > 0,
    };
    return tabs.filter((tab) => isOffered[tab] ?? true);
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
    const bookmark = await this.document.diagram.bookmark(
      this.stage.wantedView,
      this.selection.element,
    );
    await this.attachments.giveTo(document);
    const { view, selection: element } = await document.diagram.restore(bookmark);
    const [overview, picture, selection, { proxies }] = await Promise.all([
      document.model.overview(),
      document.diagram.draw(view),
      document.inspector.select(element ?? THE_MODEL, []),
      document.diagram.reveal(element ?? THE_MODEL, view),
    ]);

    // All at once, since no index of one reading means anything in the other.
    const isSameFile = overview.name === this.overview.name;
    this.latestWish++;
    this.document = document;
    this.overview = overview;
    this.stage.turnTo(document, view, picture);
    this.setSelection(selection, proxies);
    this.clearPathMatch();
    this.highlights.clearUnlessSearch();
    notices.tell(`${isSameFile ? 'Reloaded' : 'Showing'} ${overview.name}.`);
    this.analyses.forget();
    this.running.forget();
    // Another file may be of a format that does not run there.
    if (!isSameFile) this.analyses.target = undefined;
    void this.attachments.adopt();
    void this.edits.carryOver();
    void this.analyse();
  }

  /** Works out what the first picture does not wait for. */
  async analyse(): Promise<void> {
    if (this.isComparison) return this.changes.run();
    const { analyses, overview } = this;
    await analyses.turnTo(this.stage.view.graph);
    await Promise.all([
      analyses.run(),
      overview.canBeConverted && analyses.conversion.run({ opset: OPSETS.usual, anySize: false }),
    ]);
  }

  /** Shapes and cost are those of the function that shows. */
  async followFunction(): Promise<void> {
    const { analyses, isComparison, stage } = this;
    if (!isComparison && (await analyses.turnTo(stage.view.graph))) await analyses.run();
  }

  async select(
    element: ElementRef,
    { reveal, centre, remember }: SelectOptions = {},
  ): Promise<void> {
    const { document, stage } = this;
    if (remember && !sameElement(element, this.selection.element)) this.history.remember();
    const wish = ++this.latestWish;
    const { context } = document;
    const [selection, { view, proxies }] = await Promise.all([
      document.inspector.select(element, []),
      document.diagram.reveal(element, stage.wantedView),
    ]);
    if (wish !== this.latestWish) return;
    this.setSelection(selection, proxies);
    if (context !== document.context) void this.refreshDetails();
    if (!reveal) return;

    await (view ? stage.show(view) : stage.drawn);
    const { focus } = this.footprint;
    if (wish === this.latestWish && focus) stage.frame(focus, centre);
  }

  goTo(element: ElementRef): Promise<void> {
    return this.select(element, { reveal: true, remember: true });
  }

  /** Goes to something that was searched for, which the eye then looks for in the middle. */
  goToHit(element: ElementRef): Promise<void> {
    return this.select(element, { reveal: true, centre: true, remember: true });
  }

  /** Goes to the first that a path, a debug symbol or a debug handle names. False if the text is none. */
  async goToPath(text: string): Promise<boolean> {
    const match = text.trim() === '' ? null : await this.document.model.resolvePath(text);
    this.clearPathMatch();
    if (!match) return false;

    this.pathMatch = match;
    const elements = match.hits.map(({ element }) => element);
    if (match.isSet) this.highlights.set({ kind: 'elements', elements }, `Handle ${text.trim()}`);
    if (elements.length > 0) await this.goToHit(elements[0]);
    return true;
  }

  clearPathMatch(): void {
    this.pathMatch = undefined;
    this.highlights.clear('elements');
  }

  /** Selects an element besides what is selected already. One that is, drops out. */
  async extendTo(element: ElementRef): Promise<void> {
    const before = this.selectedElements.filter(({ kind }) => kind !== 'model');
    const others = before.filter((each) => !sameElement(each, element));
    const latest = others.length === before.length ? element : (others.pop() ?? THE_MODEL);
    await this.select(latest);
    if (sameElement(latest, this.selection.element)) this.alsoSelected = others;
  }

  /** Extends the selection by a step of the keys. A step back onto it takes the last one back. */
  async growTo(element: ElementRef): Promise<void> {
    const previous = this.alsoSelected.at(-1);
    const isBack = previous !== undefined && sameElement(previous, element);
    const kept = (isBack ? this.alsoSelected : this.selectedElements).filter(
      (each) => each.kind !== 'model' && !sameElement(each, element),
    );
    await this.select(element);
    if (sameElement(element, this.selection.element)) this.alsoSelected = kept;
  }

  /** Draws another view, keeping the selection in place if it is in sight. */
  async changeView(view: View): Promise<void> {
    await this.stage.show(view, this.stage.anchorAmong(this.footprint.boxes));
  }

  async catchUp(changed: keyof Context): Promise<void> {
    const { document, stage } = this;
    const { colouring } = stage;
    const isColoured = colouring !== undefined && (changed !== 'checks' || isTarget(colouring));
    const isDrawn = changed === 'types' || changed === 'run' || isColoured;
    await Promise.all([
      document.measures.choices().then((measures) => (this.measures = measures)),
      isDrawn && stage.refresh(),
      this.refreshDetails(),
    ]);
  }

  /** Checks the model for a target or for none, and colours what stands in the way. */
  async checkFor(target: Target | undefined): Promise<void> {
    const { analyses, stage } = this;
    const wasColoured = stage.colouring === analyses.target;
    analyses.target = target;
    await analyses.check();
    if (analyses.target === target && (target ?? wasColoured)) await stage.colourBy(target);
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
    if (work.state.phase === 'failed') notices.warn(asSentence(work.state.reason));
  }

  copyPath(text = this.selection.path): void {
    shell.copy(text);
    notices.tell('Copied the structure path.');
  }

  private async refreshDetails(): Promise<void> {
    const { document } = this;
    const selection = await document.inspector.select(this.selection.element, this.sectionsInFull);
    const isCurrent =
      document === this.document && sameElement(selection.element, this.selection.element);
    if (isCurrent) this.selection = selection;
  }

  private setSelection(selection: Selection, proxies: readonly ElementRef[]): void {
    this.selection = selection;
    this.proxies = proxies;
    this.alsoSelected = [];
    this.sectionsInFull = [];
  }
}
