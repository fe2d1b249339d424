import { AFTER, type Both } from '../analysis/diff/both';
import { Merger } from '../analysis/diff/merge';
import { search } from '../analysis/search';
import type * as Api from '../contract/document-api';
import { sameElement, type ElementRef } from '../contract/element';
import type { Job } from '../contract/job';
import type { MeasureId, MeasureTag } from '../contract/measures-api';
import type { Picture } from '../contract/picture/picture';
import type { View } from '../contract/picture/view';
import type { Topics } from '../contract/topics';
import { Diagram } from '../diagram/diagram';
import { hasSignature } from '../export/signatures/elements';
import { Hierarchy } from '../hierarchy/hierarchy';
import { finish } from '../model/job';
import { leafOf } from '../model/leaves';
import type { Model } from '../model/model';
import { Answers } from './answers';
import { attach } from './attachments';
import { bookmarkOf, restore } from './bookmark';
import { Changes, type Merged } from './changes/changes';
import { compareFiles, namesOf } from './changes/compare';
import { differencesFromCounterparts } from './counterparts';
import { readModel } from './open/read';
import { Outputs } from './outputs';
import { entryInGroupOf, hitOf, listedLineageOf } from './panels/entries';
import { Inspector, type FileFacts } from './panels/inspector/details';
import { pageOf } from './panels/lists';
import { LongLists } from './panels/long-lists';
import { describeModel } from './panels/overview';
import { siblingsNamed } from './panels/siblings';
import { Tree } from './panels/tree';
import { Paths } from './paths';
import { Subjects } from './subjects';

/** An open model, and the questions that can be asked of it. */
export class Document implements Api.DocumentApi {
  readonly hierarchy: Hierarchy;
  readonly paths: Paths;
  readonly topics: Topics;
  readonly outputs: Outputs;
  private readonly diagram: Diagram;
  private readonly subjects: Subjects;
  private readonly tree: Tree;
  private readonly inspector: Inspector;
  private readonly answers: Answers;
  private readonly lists: LongLists;
  private readonly changes: Changes | undefined;
  private knownFirstView: View | undefined;
  private latestSearch: { query: string; hits: ElementRef[] } | undefined;

  /** Throws an `InputError` that names the cause. */
  static async open(target: string, onProgress?: (fraction: number) => void): Promise<Document> {
    const { model, file } = await readModel(target, onProgress);
    return new Document(model, file);
  }

  /** Two models as one, with what was added, removed and changed marked. Throws as `open` does. */
  static async compare(
    targets: Both<string>,
    onProgress?: (fraction: number) => void,
  ): Promise<Document> {
    const compared = await compareFiles(targets, onProgress);
    const merger = new Merger(compared.comparison);
    return new Document(merger.model, compared.file, { ...compared, merger });
  }

  constructor(
    readonly model: Model,
    readonly file: FileFacts,
    private readonly merged?: Merged,
  ) {
    this.hierarchy = Hierarchy.of(model);
    this.paths = new Paths(this.hierarchy);
    this.diagram = new Diagram(this.hierarchy);
    this.subjects = new Subjects(this.diagram, (query) => this.hitsOf(query));
    this.lists = new LongLists(model);
    this.tree = new Tree(this.hierarchy);
    this.answers = new Answers(this.hierarchy, file.name);
    this.changes = merged && new Changes(merged, this.hierarchy, this.answers);
    this.outputs = new Outputs(
      this.diagram,
      this.paths,
      this.subjects,
      this.answers,
      file,
      merged?.comparison,
    );
    this.topics = {
      ...this.answers.topics,
      outputs: this.outputs.topic,
      changes: this.changes?.topic,
    };
    this.inspector = new Inspector(this.paths, this.answers.tensors, file);
  }

  overview(): Api.Overview {
    const { merged } = this;
    return {
      ...describeModel(merged?.comparison.models[AFTER] ?? this.model, this.file),
      firstTree: this.tree.firstState(),
      ...(merged && { compared: namesOf(merged.files), canBeCut: false, canBeConverted: false }),
    };
  }

  firstView(): View {
    return (this.knownFirstView ??= this.diagram.firstView(this.model.mainGraph));
  }

  draw(view?: View, colouring?: MeasureId): Picture {
    return finish(this.layOut(view, colouring));
  }

  layOut(view = this.firstView(), colouring?: MeasureId): Job<Picture> {
    return this.diagram.draw(view, colouring ? this.answers.measures.get(colouring) : undefined);
  }

  reveal(element: ElementRef, view: View): Api.Revelation {
    return this.diagram.reveal(element, view);
  }

  highlight(subject: Api.Subject, view: View): Api.Highlight {
    return this.subjects.highlight(subject, view);
  }

  patterns(): Api.Pattern[] {
    return this.subjects.patterns();
  }

  bookmark(view: View, selection: ElementRef | null): Api.Bookmark {
    return bookmarkOf(view, selection, this.hierarchy);
  }

  restore(bookmark: Api.Bookmark): Api.Restored {
    return restore(bookmark, this.hierarchy, () => this.firstView());
  }

  select(element: ElementRef, inFull: readonly string[]): Api.Selection {
    const { hierarchy } = this;
    const crumbs = listedLineageOf(hierarchy, element).map((each) =>
      entryInGroupOf(hierarchy, each),
    );
    const id = leafOf(this.model, element);
    const differences = id === undefined ? [] : differencesFromCounterparts(hierarchy, id);
    const own = this.inspector.detailsOf(element, inFull, differences);
    const details = this.answers.addTo(own, element, inFull);
    return {
      element,
      path: this.paths.textOf(element),
      spellings: this.paths.spellingsOf(element),
      canFocus: element.kind === 'group',
      hasSignature: hasSignature(this.hierarchy, element),
      crumbs,
      details: this.changes?.addTo(details, element, inFull) ?? details,
    };
  }

  listItems(list: number, filter: string, range: Api.Range): Api.Page<Api.ListItem> {
    return this.lists.items(list, filter, range);
  }

  resolvePath(text: string): Api.PathMatch | null {
    return this.paths.resolve(text);
  }

  attach(attachment: Api.Attachment): Job<Api.Attached | null> {
    return attach(attachment, this.paths, this.answers);
  }

  search(query: Api.SearchQuery, range: Api.Range): Api.Page<Api.SearchHit> {
    return pageOf(this.hitsOf(query), range, (element) => hitOf(this.hierarchy, element));
  }

  treeRows(state: Api.TreeState, range: Api.Range, colouring?: MeasureId): Api.Page<Api.TreeRow> {
    const { total, rows } = this.tree.rows(state, range);
    const tagOf = ({ element, isFolder }: Api.TreeRow): MeasureTag | undefined =>
      colouring && !isFolder ? this.answers.measures.tagOf(element, colouring) : undefined;
    return { total, rows: rows.map((row) => ({ ...row, measured: tagOf(row) })) };
  }

  revealInTree(element: ElementRef, state: Api.TreeState): { state: Api.TreeState; index: number } {
    return this.tree.reveal(element, state);
  }

  siblings(
    element: ElementRef,
    filter: string,
    range: Api.Range,
  ): Api.Page<Api.Entry> & { index: number } {
    const siblings = siblingsNamed(this.hierarchy, element, filter);
    const index = siblings.findIndex((each) => sameElement(each, element));
    return { ...pageOf(siblings, range, (each) => entryInGroupOf(this.hierarchy, each)), index };
  }

  private hitsOf(query: Api.SearchQuery): readonly ElementRef[] {
    // A search by type finds more once types are inferred, and other things at other sizes.
    const { assumptions, inference } = this.answers.types;
    const key = JSON.stringify([query, inference && assumptions]);
    if (this.latestSearch?.query !== key) {
      this.latestSearch = { query: key, hits: search(this.model, query) };
    }
    return this.latestSearch.hits;
  }
}
