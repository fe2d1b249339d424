import type { ZoomTransform } from 'd3';
import type { Overview, PathMatch, Selection } from '$contract/document-api';
import { THE_MODEL, sameElement, type ElementRef } from '$contract/element';
import type { View } from '$contract/picture/view';
import { shell, type RemoteDocument } from '../app/bridge';
import { notices } from '../app/notices.svelte';
import { locate, type Located } from '../canvas/locate';
import { Stage } from '../canvas/stage.svelte';
import { History } from './history.svelte';
import { Marks } from './marks.svelte';

/** A place is kept as a structure path, which still holds after the file is read again. */
interface Place {
  readonly path: string;
  readonly view: View;
  readonly transform: ZoomTransform;
}

/** An open model in its window, with the one selection that all the panels share. */
export class Session {
  document: RemoteDocument;
  overview: Overview;
  selection: Selection;
  readonly stage: Stage;
  readonly history = new History<Place>();
  readonly marks = new Marks();
  /** What was selected before the selection was extended, oldest first. */
  alsoSelected = $state.raw<readonly ElementRef[]>([]);

  /** The boxes that stand in for a selection which has none of its own. */
  private holders = $state.raw<readonly ElementRef[]>([]);
  private sectionsInFull: readonly string[] = [];
  /** Answers come late; only the latest wish to select something is carried out. */
  private latestWish = 0;

  /** Where the selection is in the picture. */
  readonly located: Located = $derived.by(() =>
    locate(this.stage.scene, this.selection.element, this.holders, this.alsoSelected),
  );

  static async open(document: RemoteDocument): Promise<Session> {
    const overview = await document.overview();
    const [picture, selection] = await Promise.all([
      document.draw(overview.firstView),
      document.select(THE_MODEL, []),
    ]);
    const stage = new Stage(document, overview.firstView, picture);
    return new Session(document, overview, selection, stage);
  }

  constructor(document: RemoteDocument, overview: Overview, selection: Selection, stage: Stage) {
    this.document = $state.raw(document);
    this.overview = $state.raw(overview);
    this.selection = $state.raw(selection);
    this.stage = stage;
  }

  /** Turns to a new reading of the same file, and keeps the zoom, the folds and the selection. */
  async carryOver(document: RemoteDocument): Promise<void> {
    const bookmark = await this.document.bookmark(this.stage.view, this.selection.element);
    const [overview, restored] = await Promise.all([
      document.overview(),
      document.restore(bookmark),
    ]);
    const element = restored.selection ?? THE_MODEL;
    const [selection, { holders }] = await Promise.all([
      document.select(element, []),
      document.reveal(element, restored.view),
    ]);
    this.marks.clearUnlessSearch();
    await this.stage.turnTo(document, restored.view);
    this.document = document;
    this.overview = overview;
    this.adopt(selection, holders);
    notices.tell(`Reloaded ${overview.name}.`);
  }

  /** Selects what is in view already, and leaves the picture as it is. */
  async select(element: ElementRef): Promise<void> {
    const wish = ++this.latestWish;
    const [selection, { holders }] = await Promise.all([
      this.document.select(element, []),
      this.document.reveal(element, this.stage.view),
    ]);
    if (wish === this.latestWish) this.adopt(selection, holders);
  }

  /** Like `select`, keeping what is selected already. An element that is, drops out. */
  async extendTo(element: ElementRef): Promise<void> {
    const before = this.selectedElements.filter(({ kind }) => kind !== 'model');
    const others = before.filter((each) => !sameElement(each, element));
    const latest = others.length === before.length ? element : (others.pop() ?? THE_MODEL);
    await this.select(latest);
    if (sameElement(latest, this.selection.element)) this.alsoSelected = others;
  }

  /** Selects an element and brings it into view, opening whatever hides it. */
  async show(element: ElementRef): Promise<void> {
    const wish = ++this.latestWish;
    const [selection, { view, holders }] = await Promise.all([
      this.document.select(element, []),
      this.document.reveal(element, this.stage.view),
    ]);
    if (wish !== this.latestWish) return;
    this.adopt(selection, holders);
    if (view) await this.stage.show(view);
    if (wish === this.latestWish && this.located.focus) this.stage.frame(this.located.focus);
  }

  /** Like `show`, as a jump that Back retraces. */
  async goTo(element: ElementRef): Promise<void> {
    this.leaveUnless(element);
    await this.show(element);
  }

  /** Like `select`, as a jump that Back retraces. */
  async pick(element: ElementRef): Promise<void> {
    this.leaveUnless(element);
    await this.select(element);
  }

  async goToPath(text: string): Promise<void> {
    const match = await this.document.resolvePath(text);
    if (!match) return notices.warn(`${this.overview.name} has nothing at “${text}”.`);
    if (match.fault) notices.warn(match.fault);
    await this.goToMatch(match, text);
  }

  /** Goes to the first hit, and marks them all if they belong together. */
  async goToMatch({ hits, isSet }: PathMatch, text: string): Promise<void> {
    const elements = hits.map(({ element }) => element);
    if (isSet) this.marks.set({ kind: 'elements', elements }, `Handle ${text.trim()}`);
    else this.marks.clear('elements');
    if (elements.length > 0) await this.goTo(elements[0]);
  }

  async retrace(direction: 'back' | 'forward'): Promise<void> {
    const place = this.history.step(direction, this.place);
    if (!place) return;
    const element = await elementAt(this.document, place.path);
    if (place.view !== this.stage.view) return this.show(element);
    this.stage.camera.glideTo(place.transform);
    await this.select(element);
  }

  /** Draws another view, keeping the selection in place if it is in sight. */
  async changeView(view: View): Promise<void> {
    await this.stage.show(view, this.stage.anchorAmong(this.located.boxes));
  }

  async showSectionInFull(title: string): Promise<void> {
    const wish = this.latestWish;
    this.sectionsInFull = [...this.sectionsInFull, title];
    const selection = await this.document.select(this.selection.element, this.sectionsInFull);
    if (wish === this.latestWish) this.selection = selection;
  }

  copyPath(text = this.selection.path): void {
    shell.copy(text);
    notices.tell('Copied the structure path.');
  }

  get selectedElements(): readonly ElementRef[] {
    return [...this.alsoSelected, this.selection.element];
  }

  private get place(): Place {
    const { view, camera } = this.stage;
    return { path: this.selection.path, view, transform: camera.transform };
  }

  private leaveUnless(element: ElementRef): void {
    if (!sameElement(element, this.selection.element)) this.history.leave(this.place);
  }

  private adopt(selection: Selection, holders: readonly ElementRef[]): void {
    this.selection = selection;
    this.holders = holders;
    this.alsoSelected = [];
    this.sectionsInFull = [];
  }
}

/** The deepest part of a path that the model has. */
async function elementAt(document: RemoteDocument, path: string): Promise<ElementRef> {
  const match = path === '' ? null : await document.resolvePath(path);
  return match?.hits[0]?.element ?? THE_MODEL;
}
