import { longListsOf } from './panels/lists';
import { attachmentsApi } from './panels/overlays';
import { editabilityOf } from '../export/edit/editors';
import { canBeConverted, canBeCut, canBeRun } from '../export/models';
import type { Overview } from '../contract/document-api';
import { countOperators } from '../analysis/operator-counts';
import type { Both } from '../analysis/diff/both';
import { channelRangesOf } from '../analysis/weights/channel-ranges';
import { cellsOf, heatMapOf } from '../analysis/weights/slices';
import type { DocumentApi, Context } from '../contract/api';
import type { TreeApi, ModelApi, DiagramApi } from '../contract/document-api';
import type { Edit } from '../contract/edits-api';
import { sameElement } from '../contract/element';
import type { Job } from '../contract/job';
import type { Saving } from '../contract/saving';
import type { WeightsApi } from '../contract/weights-api';
import { Diagram } from '../diagram/diagram';
import { withWorstMembers } from '../diagram/worst-members';
import { mapJob, finish, subJob } from '../model/job';
import { memoizeJob, lazily } from '../model/memoize';
import type { Model } from '../model/model';
import { Analyses, type Results } from './analyses';
import { bookmarkOf, restore } from './bookmark';
import { Changes } from './changes';
import { findingRow, checksReport } from './findings';
import { HighlightFinder } from './highlights';
import { Breakdowns } from './measures/breakdown';
import { costReport } from './measures/cost';
import { memoryPoint } from './measures/memory';
import { readModel, type FileFacts } from './open/read';
import { Outputs } from './outputs/outputs';
import { hitOf, withInferredType } from './panels/entries';
import { Inspector } from './panels/inspector/details';
import { pageOf } from './panels/lists';
import { Summaries } from './panels/summaries';
import { siblingsNamed, Tree } from './panels/tree';
import { treeEntryOf } from './panels/tree-entries';
import type { Paths } from './paths';
import { reportsApi } from './reports/reports';
import { onlyTensor } from './reports/tensors';
import { typesApi } from './panels/shapes';
import { WeightList } from './weights/weight-list';

/** An open model. `at` gives its API in a context, and does the analyses that this takes in. */
export class Document {
  readonly paths: Paths;
  private readonly analyses: Analyses;
  private readonly diagram: Diagram;
  private readonly highlights: HighlightFinder;
  private readonly tree: Tree;
  private readonly listItems: DocumentApi['inspector']['listItems'];
  private readonly firstView = lazily(() => this.diagram.firstView(this.model.mainGraph));
  private readonly weights = lazily(
    () => new WeightList(this.analyses.hierarchy, this.analyses.tensors, this.file.name),
  );
  private readonly apiAt = memoizeJob((context: Context) =>
    mapJob(this.analyses.resultsOf(context), (results) => this.apiFrom(results, context)),
  );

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
    const changes = await Changes.open(targets, onProgress);
    return new Document(changes.merger().model, changes.file, changes);
  }

  /** A model compared with what some edits make of it. Throws as `open` does. */
  static async preview(
    target: string,
    edits: readonly Edit[],
    onProgress?: (fraction: number) => void,
  ): Promise<Document> {
    const changes = await Changes.ofEdits(target, edits, onProgress);
    return new Document(changes.merger().model, changes.file, changes);
  }

  constructor(
    readonly model: Model,
    readonly file: FileFacts,
    changes?: Changes,
  ) {
    this.analyses = new Analyses(model, file, changes);
    this.paths = this.analyses.paths;
    this.diagram = new Diagram(this.analyses.hierarchy);
    this.highlights = new HighlightFinder(this.diagram);
    this.tree = new Tree(this.analyses.hierarchy);
    this.listItems = longListsOf(model);
  }

  /** In the empty context, which has only what the file says. */
  get api(): DocumentApi {
    return finish(this.at({}));
  }

  *at(context: Context): Job<DocumentApi> {
    return (yield* this.apiAt(context)).api;
  }

  /** Writing is no part of the API, so that no page can name a file to write. */
  *outputsAt(context: Context): Job<Outputs> {
    return (yield* this.apiAt(context)).outputs;
  }

  *save(saving: Saving, target: string, context: Context = {}, draftId?: string): Job<void> {
    yield* (yield* this.outputsAt(context)).save(saving, target, draftId);
  }

  private apiFrom(results: Results, context: Context): { api: DocumentApi; outputs: Outputs } {
    const { analyses, listItems } = this;
    const { model, hierarchy } = analyses;
    const diagram = this.diagramApi(results);
    const outputs = new Outputs(analyses, results, diagram, this.highlights, context.types);
    const inspector = new Inspector(analyses, results);
    const summaries = new Summaries(hierarchy, results.inferred);
    const breakdowns = new Breakdowns(hierarchy, results.measures);
    const api: DocumentApi = {
      model: this.modelApi(results),
      diagram,
      inspector: {
        select: (element, inFull) => inspector.select(element, inFull),
        boxSummary: (element, colouring) =>
          summaries.ofBox(element, results.measures.rowsAt(element, colouring)),
        edgeSummary: (value, from, to) => summaries.ofEdge(value, from, to),
        listItems,
      },
      tree: this.treeApi(results),
      weights: this.weightsApi(results),
      types: typesApi(analyses),
      checks: {
        *report(options) {
          const checked = yield* subJob(analyses.checks(options), 0, 0.95);
          return yield* subJob(checksReport(model, checked, options), 0.95, 1);
        },
        findings: (range) => pageOf(results.findings, range, (each) => findingRow(hierarchy, each)),
      },
      measures: {
        cost: (sizes) => mapJob(analyses.cost(sizes), (cost) => costReport(cost, sizes)),
        memoryAt: (sizes, step) =>
          mapJob(analyses.cost(sizes), ({ memory }) => memoryPoint(hierarchy, memory, step)),
        choices: () => results.measures.choices(),
        rows: (query, range) => breakdowns.rows(query, range),
        trail: (within) => breakdowns.trail(within),
      },
      attachments: attachmentsApi(analyses, results),
      outputs: outputs.api,
      reports: reportsApi(analyses, results),
      edits: { report: analyses.edits.report },
      run: analyses.runs.api(results.run),
      changes: analyses.changes?.api(results.comparison),
    };
    return { api, outputs };
  }

  private modelApi({ search, doubtAbout, paths, inferred }: Results): ModelApi {
    const { model, hierarchy } = this.analyses;
    return {
      overview: () => this.overview(),
      warnings: () => model.warnings.map(({ message }) => message),
      resolvePath: (text) => paths.resolvePasted(text),
      pathOf: (element) => paths.textOf(element),
      search: (query, range) => ({
        ...pageOf(search(query), range, (each) =>
          withInferredType(hitOf(hierarchy, each), inferred),
        ),
        doubt: doubtAbout(query),
      }),
    };
  }

  /** Operations inside delegates can be browsed like the rest, so here they count with the rest. */
  private overview(): Overview {
    const { file, changes, subject } = this.analyses;
    const { model } = subject;
    const { all, delegated } = countOperators(model);
    return {
      name: file.name,
      formatLabel: model.formatLabel,
      ...all,
      delegated: delegated.operations,
      tensors: model.isWeightsOnly ? model.values.length : undefined,
      warnings: model.warnings.length,
      canBeCut: canBeCut(model),
      canBeConverted: !changes && canBeConverted(model),
      canBeRun: (changes?.structure.models ?? [model]).every(canBeRun),
      editability: changes ? { reason: 'a comparison cannot be edited' } : editabilityOf(model),
      firstTree: this.tree.firstState(),
      functions: this.tree.functions(),
      compared: changes?.names,
    };
  }

  private diagramApi(results: Results): DiagramApi {
    const { measures, search } = results;
    const { diagram, highlights, firstView } = this;
    return {
      firstView,
      *draw(view, colouring) {
        return yield* diagram.draw(view ?? firstView(), results, measures.get(colouring));
      },
      *worstMembers(view, colouring) {
        const measure = measures.get(colouring);
        return measure ? yield* withWorstMembers(diagram.hierarchy, view, measure) : null;
      },
      reveal: (element, view) => diagram.reveal(element, view),
      highlight: (highlightQuery, view) => highlights.highlight(highlightQuery, view, search),
      patterns: () => highlights.patterns(),
      bookmark: (view, selection) => bookmarkOf(view, selection, diagram.hierarchy),
      restore: (bookmark) => restore(bookmark, diagram.hierarchy, firstView),
    };
  }

  private treeApi({ measures, inferred }: Results): TreeApi {
    const { hierarchy } = this.analyses;
    return {
      rows: (state, range, colouring) => {
        const { total, rows } = this.tree.rows(state, range, inferred);
        return {
          total,
          rows: colouring ? rows.map((row) => measures.rowWithTag(row, colouring)) : rows,
        };
      },
      reveal: (element, state) => this.tree.reveal(element, state),
      setAllExpanded: (key, isExpanded, state) => this.tree.setAllExpanded(key, isExpanded, state),
      siblings(element, filter, range) {
        const siblings = siblingsNamed(hierarchy, element, filter);
        const index = siblings.findIndex((each) => sameElement(each, element));
        const page = pageOf(siblings, range, (each) => treeEntryOf(hierarchy, each, inferred));
        return { ...page, index };
      },
    };
  }

  private weightsApi({ run }: Results): WeightsApi {
    const { tensors, paths } = this.analyses;
    return {
      rows: (query, range) => this.weights().rows(query, range),
      rowsWithExtremes: (query, range) => this.weights().rowsWithExtremes(query, range),
      resolve: (choice) => onlyTensor(paths, choice),
      compression: () => this.weights().compression(),
      byteMap: (element) => this.weights().shares.mapOf(element),
      statistics: (ref) => tensors.statistics(ref, run),
      channelRanges: (ref, axis) => tensors.read(ref, run, (is) => channelRangesOf(is, axis)),
      heatMap: (ref, slice) => tensors.read(ref, run, (is) => heatMapOf(is, slice)),
      cells: (ref, slice, rows, columns) =>
        tensors.read(ref, run, (is) => cellsOf(is, slice, rows, columns)),
    };
  }
}
