import { Terms, search } from '../analysis/search';
import type * as Api from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import type { Picture } from '../contract/picture/picture';
import type { View } from '../contract/picture/view';
import { Diagram } from '../diagram/diagram';
import { firstView } from '../diagram/folds';
import { Captures } from '../model/captures';
import type { Model } from '../model/model';
import { Structure } from '../model/structure';
import { Inspector, type FileFacts } from './details/details';
import { entryOf, hitOf } from './entries';
import { describeModel } from './overview';
import { Paths } from './paths';
import { readModel } from './read';
import { Tree } from './tree';

/** An open model, and the questions that can be asked of it. */
export class Document implements Api.DocumentApi {
  readonly structure: Structure;
  readonly paths: Paths;
  private readonly captures: Captures;
  private readonly tree: Tree;
  private readonly inspector: Inspector;
  private lazyDiagram: Diagram | undefined;
  private latestSearch: { query: string; hits: ElementRef[] } | undefined;

  /** Throws an `InputError` that names the cause. */
  static async open(target: string, onProgress?: (fraction: number) => void): Promise<Document> {
    const { model, file } = await readModel(target, onProgress);
    return new Document(model, file);
  }

  constructor(
    readonly model: Model,
    readonly file: FileFacts,
  ) {
    this.structure = new Structure(model);
    this.paths = new Paths(this.structure);
    this.captures = new Captures(model);
    this.tree = new Tree(this.structure);
    this.inspector = new Inspector(this.paths, this.captures, file);
  }

  overview(): Api.Overview {
    const { model } = this;
    return {
      ...describeModel(model, this.file),
      firstView: firstView(model, model.mainGraph),
      firstTree: this.tree.firstState(),
    };
  }

  draw(view: View): Picture {
    return this.diagram.draw(view);
  }

  reveal(element: ElementRef, view: View): Api.Revelation {
    return this.diagram.reveal(element, view);
  }

  select(element: ElementRef, inFull: readonly string[]): Api.Selection {
    return {
      element,
      path: this.paths.textOf(element),
      spellings: this.paths.spellingsOf(element),
      crumbs: this.structure.lineage(element).map((each) => entryOf(this.structure, each)),
      details: this.inspector.detailsOf(element, inFull),
    };
  }

  resolvePath(text: string): Api.PathMatch | null {
    return this.paths.resolve(text);
  }

  search(query: Api.SearchQuery, range: Api.Range): Api.Page<Api.SearchHit> {
    const key = JSON.stringify(query);
    if (this.latestSearch?.query !== key) {
      this.latestSearch = { query: key, hits: search(this.model, query) };
    }
    return pageOf(this.latestSearch.hits, range, (element) => hitOf(this.structure, element));
  }

  treeRows(state: Api.TreeState, range: Api.Range): Api.Page<Api.TreeRow> {
    return this.tree.rows(state, range);
  }

  revealInTree(element: ElementRef, state: Api.TreeState): { state: Api.TreeState; index: number } {
    return this.tree.reveal(element, state);
  }

  siblings(element: ElementRef, filter: string, range: Api.Range): Api.Page<Api.Entry> {
    const terms = new Terms(filter);
    const siblings = this.structure
      .siblingsOf(element)
      .filter((each) => terms.isEmpty || terms.occurIn(this.structure.nameOf(each)));
    return pageOf(siblings, range, (each) => entryOf(this.structure, each));
  }

  private get diagram(): Diagram {
    return (this.lazyDiagram ??= new Diagram(this.model, this.captures));
  }
}

function pageOf<Item, Row>(
  items: readonly Item[],
  { start, count }: Api.Range,
  toRow: (item: Item) => Row,
): Api.Page<Row> {
  return { total: items.length, rows: items.slice(start, start + count).map(toRow) };
}
