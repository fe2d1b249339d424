import path from 'node:path';
import { countOperators } from '../analysis/census';
import { Terms, search } from '../analysis/search';
import type * as Api from '../contract/document-api';
import { THE_MODEL, type ElementRef } from '../contract/element';
import type { Picture } from '../contract/picture/picture';
import type { View } from '../contract/picture/view';
import { PathSyntaxError, parsePath, printPath } from '../contract/structure-path';
import { Diagram } from '../diagram/diagram';
import { firstView } from '../diagram/folds';
import { Captures } from '../model/captures';
import type { Model } from '../model/model';
import { Structure } from '../model/structure';
import { Inspector, type FileFacts } from './details/details';
import { entryOf } from './entries';
import { locate } from './locate';
import { Tree } from './tree';

/** An open model, and the questions that can be asked of it. */
export class Document implements Api.DocumentApi {
  readonly structure: Structure;
  private readonly captures: Captures;
  private readonly tree: Tree;
  private readonly inspector: Inspector;
  private lazyDiagram: Diagram | undefined;
  private latestSearch: { query: string; hits: ElementRef[] } | undefined;

  /** Throws an `InputError` that names the cause. */
  static async open(target: string, onProgress?: (fraction: number) => void): Promise<Document> {
    const { path: file, format, input, folder } = locate(path.resolve(target));
    const model = await format.read({ ...input, onProgress });
    const facts = { name: input.name, path: file, size: input.file.size, sideFiles: folder.files };
    return new Document(model, facts);
  }

  constructor(
    readonly model: Model,
    readonly file: FileFacts,
  ) {
    this.structure = new Structure(model);
    this.captures = new Captures(model);
    this.tree = new Tree(this.structure);
    this.inspector = new Inspector(this.structure, this.captures, file);
  }

  overview(): Api.Overview {
    const { model } = this;
    return {
      name: this.file.name,
      formatLabel: model.formatLabel,
      operations: model.operations.length,
      constants: model.operations.filter(({ operator }) => operator.trait === 'constant').length,
      warnings: model.warnings.length,
      operators: countOperators(model),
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
      path: this.pathOf(element),
      crumbs: this.structure.lineage(element).map((each) => entryOf(this.structure, each)),
      details: this.inspector.detailsOf(element, inFull),
    };
  }

  resolvePath(text: string): Api.PathMatch {
    try {
      const { element, missing } = this.structure.resolve(parsePath(text));
      if (missing.length === 0) return { element };
      const place = this.pathOf(element) || 'The model';
      return { element, fault: `${place} has no ${printPath(missing.slice(0, 1))}.` };
    } catch (error) {
      if (error instanceof PathSyntaxError) return { element: THE_MODEL, fault: error.message };
      throw error;
    }
  }

  search(query: Api.SearchQuery, range: Api.Range): Api.Page<Api.SearchHit> {
    const key = JSON.stringify(query);
    if (this.latestSearch?.query !== key) {
      this.latestSearch = { query: key, hits: search(this.model, query) };
    }
    return pageOf(this.latestSearch.hits, range, (element) => {
      const graph = this.structure.parentOf(element) ?? THE_MODEL;
      const place = graph.id === this.model.mainGraph ? '' : this.pathOf(graph);
      return { ...entryOf(this.structure, element), place };
    });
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

  pathOf(element: ElementRef): string {
    return printPath(this.structure.pathOf(element));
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
