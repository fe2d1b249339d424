import path from 'node:path';
import { min } from 'd3';
import { both, AFTER, BEFORE, type SideIndex, type Both } from '../analysis/diff/both';
import { listChanges, type Change, type SidedElement } from '../analysis/diff/changes';
import { Comparison } from '../analysis/diff/comparison';
import { Merger } from '../analysis/diff/merge';
import type { Pairing } from '../analysis/diff/pairing';
import { byError } from '../analysis/diff/weight-errors';
import type { WeightPair } from '../analysis/diff/weights';
import {
  figuresOf,
  formatDecibels,
  layerOf,
  nameOfLayer,
  retypingOf,
  typesOfWeights,
  verdictOf,
} from '../analysis/diff/wording';
import type { Amounts, Categories } from '../analysis/measure';
import {
  CHANGES_MEASURE,
  CHANGE_SIGNS,
  WEIGHT_ERROR_MEASURE,
  type WeightChangeRow,
  type WeightChangeColumn,
  type ChangesApi,
  type ChangeRow,
  type ChangeOptions,
} from '../contract/changes-api';
import type { Edit } from '../contract/edits-api';
import type { ElementRef } from '../contract/element';
import type { Job } from '../contract/job';
import type { Entry, Page, Range, Sorting } from '../contract/lists';
import { printable } from '../contract/wording';
import { Hierarchy } from '../hierarchy/hierarchy';
import { reasonOf, InputError } from '../io/input-error';
import { mapJob } from '../model/job';
import { leafCount } from '../model/leaves';
import { memoizeJob, memoized, lazily } from '../model/memoize';
import type { OperationId, Value } from '../model/model';
import { Edits } from './edits';
import type { MeasureSet } from './measures/measures';
import { readModel, type FileFacts } from './open/read';
import { entryOf, labelOf } from './panels/entries';
import { pageOf, sortedBy, type SortKey } from './panels/lists';
import { diffReport } from './reports/diff';
import { runInTurns } from './worker/job-runner';

const STRUCTURE_ONLY: ChangeOptions = { tolerance: 0, readsWeights: false };

const sortKeys = (pairing: Pairing): Record<WeightChangeColumn, SortKey<WeightPair>> => ({
  name: (pair) => nameOfLayer(pairing, pair) || pair.values[BEFORE].name,
  types: (pair) => describeWeight(pairing, pair),
  largest: ({ distance }) => distance?.largest ?? null,
  cosine: ({ distance }) => distance?.cosine ?? null,
  signalToNoise: ({ distance }) => distance?.signalToNoise ?? null,
});

/** Which of its layer's weights one is, and how it is stored: `W: f32 → int8`. */
function describeWeight(pairing: Pairing, pair: WeightPair): string {
  const types = retypingOf(pairing, pair) ?? typesOfWeights(pair)[AFTER];
  const isLayers = pair.argument !== '' && layerOf(pairing, pair, AFTER) === pair.readers[AFTER];
  return isLayers ? `${pair.argument}: ${types}` : types;
}

/** Two models compared. Lists are in terms of the one that is merged from them, which reports do without. */
export class Changes {
  readonly merger = lazily(() => new Merger(this.structure));
  /** Two exports often have one name, and then their folders tell them apart. */
  readonly names: Both<string>;
  /** The warnings from reading either file, under that file's name. */
  readonly warnings: readonly string[];

  private readonly withWeights = memoizeJob(() => this.structure.withWeightsRead());
  private readonly listOf = memoized((each: Comparison) => this.inOrder(listChanges(each)));

  /** Reads two models and compares their structure. Throws an `InputError` that names the cause. */
  static async open(
    targets: Both<string>,
    onProgress?: (fraction: number) => void,
  ): Promise<Changes> {
    const read = (side: SideIndex): ReturnType<typeof readModel> =>
      readModel(targets[side], (fraction) => onProgress?.((side + fraction) / 2)).catch((error) => {
        throw new InputError(
          `${path.basename(targets[side])} cannot be opened: ${reasonOf(error)}`,
        );
      });
    const [before, after] = [await read(BEFORE), await read(AFTER)];
    const structure = new Comparison(
      [before.model, after.model],
      [before.file.size, after.file.size],
    );
    return new Changes(structure, [before.file, after.file]);
  }

  /** Reads a model, and compares it with what some edits make of it. */
  static async ofEdits(
    target: string,
    edits: readonly Edit[],
    onProgress?: (fraction: number) => void,
  ): Promise<Changes> {
    const { model, file } = await readModel(target, onProgress);
    const edited = await runInTurns(new Edits(model).modelAfter(edits));
    const size = file.size + (edited.source?.bytes.size ?? 0) - (model.source?.bytes.size ?? 0);
    const structure = new Comparison([model, edited], [file.size, size]);
    return new Changes(structure, [file, { ...file, name: 'edited', size, isEdited: true }]);
  }

  constructor(
    readonly structure: Comparison,
    readonly files: Both<FileFacts>,
  ) {
    const areNamesakes = files[BEFORE].name === files[AFTER].name;
    this.names = both((side) => {
      const { name, path: file } = files[side];
      return areNamesakes ? path.join(path.basename(path.dirname(file)), name) : name;
    });
    this.warnings = structure.models.flatMap(({ warnings }, side) =>
      warnings.map(({ message }) => `${this.names[side]}: ${message}`),
    );
  }

  /** The two files as one, so that all their side files are watched. */
  get file(): FileFacts {
    const [before, after] = this.files;
    const sideFiles = [before.path, ...before.sideFiles, ...after.sideFiles];
    return { ...after, name: this.names.join(' → '), sideFiles };
  }

  *comparison({ tolerance, readsWeights } = STRUCTURE_ONLY): Job<Comparison> {
    const comparison = readsWeights ? yield* this.withWeights() : this.structure;
    return tolerance > 0 ? comparison.withTolerance(tolerance) : comparison;
  }

  /** The namespace in the context that gave this comparison. */
  api(comparison = this.structure): ChangesApi {
    const placesOf = (change: number): Change['occurrences'] =>
      this.listOf(comparison)[change]?.occurrences ?? [];
    return {
      summary: () => comparison.summary,
      report: (options) =>
        mapJob(this.comparison(options), (each) => ({
          verdict: verdictOf(each),
          changes: this.listOf(each).length,
          weights: each.changedWeights.length,
          isRequantized: each.isRequantized,
        })),
      describe: (format, options, top) =>
        mapJob(this.comparison(options), (each) => diffReport(each, this, format, top)),
      rows: (range) => pageOf(this.listOf(comparison), range, (change) => this.rowOf(change)),
      occurrences: (change, range) =>
        pageOf(placesOf(change), range, ([first]) => this.entryAt(first)),
      elements: (change) =>
        placesOf(change)
          .flat()
          .map((place) => this.elementAt(place)),
      weights: (sorting, range) => this.weights(comparison, sorting, range),
    };
  }

  private inOrder(changes: readonly Change[]): Change[] {
    const { graphs, operations } = this.merger().model;
    const positions = new Int32Array(operations.length);
    graphs.flatMap((graph) => graph.operations).forEach((id, index) => (positions[id] = index));
    const positionOf = ({ occurrences: [[first]], isOfWeights }: Change): number | null => {
      const { kind, id } = this.elementAt(first);
      return kind === 'operation' && !isOfWeights ? positions[id] : null;
    };
    return sortedBy(changes, positionOf, false);
  }

  private rowOf({ kind, title, detail, occurrences }: Change): ChangeRow {
    const [count, place] = [occurrences.length, this.entryAt(occurrences[0][0])];
    return { kind, title: labelOf(title), detail: detail && labelOf(detail), count, place };
  }

  private weights(
    comparison: Comparison,
    { column, isDescending }: Sorting<WeightChangeColumn>,
    range: Range,
  ): Page<WeightChangeRow> {
    const { pairing } = comparison;
    const ranked = comparison.changedWeights.toSorted(byError);
    const isByError = column === 'signalToNoise' && !isDescending;
    const pairs = isByError ? ranked : sortedBy(ranked, sortKeys(pairing)[column], isDescending);
    const lowest = min(ranked, ({ distance }) => distance?.signalToNoise) ?? 0;
    return pageOf(pairs, range, (pair) => {
      const [layer, ratio] = [
        layerOf(pairing, pair, AFTER),
        pair.distance?.signalToNoise ?? Infinity,
      ];
      return {
        ...figuresOf(pair),
        element: layer
          ? { kind: 'operation', id: layer.id }
          : { kind: 'value', id: pair.values[AFTER].id },
        name: labelOf(nameOfLayer(pairing, pair) || pair.values[BEFORE].name),
        weight: labelOf(pair.values[BEFORE].name),
        types: printable(describeWeight(pairing, pair)),
        share: 10 ** ((lowest - ratio) / 20),
      };
    });
  }

  private elementAt({ side, element }: SidedElement): ElementRef {
    return side === BEFORE ? this.merger().elementFor(element) : element;
  }

  private entryAt(place: SidedElement): Entry {
    return entryOf(Hierarchy.of(this.merger().model), this.elementAt(place));
  }
}

const NAMES = ['added', 'removed', 'changed'] as const;
const [ADDED, REMOVED, CHANGED] = NAMES.keys();
const UNCHANGED = -1;

export function changeMeasures(comparison: Comparison, merger: Merger): MeasureSet {
  return { title: 'Changes', measures: { [CHANGES_MEASURE]: changeMarks(comparison, merger) } };
}

/** Each layer's lowest ratio of signal to noise. There is none until some weight has one. */
export function errorMeasures(
  { pairing, changedWeights }: Comparison,
  { model }: Merger,
): MeasureSet[] {
  const byLeaf = new Float64Array(leafCount(model)).fill(NaN);
  let total = Infinity;
  for (const pair of changedWeights) {
    const ratio = pair.distance?.signalToNoise ?? null;
    const leaf = model.isWeightsOnly ? pair.values[AFTER] : layerOf(pairing, pair, AFTER);
    if (ratio === null || !leaf) continue;
    if (!(byLeaf[leaf.id] < ratio)) byLeaf[leaf.id] = ratio;
    total = Math.min(total, ratio);
  }
  const measure: Amounts = {
    ...{ kind: 'amounts', title: 'Weight SNR', combine: 'worst', worst: 'low', byLeaf, total },
    format: formatDecibels,
    note: 'A group shows its lowest value; low is bad.',
  };
  return total < Infinity
    ? [{ title: 'Weight error', measures: { [WEIGHT_ERROR_MEASURE]: measure } }]
    : [];
}

/** The kind of change of each operation of the merged model. */
function changeMarks(comparison: Comparison, merger: Merger): Categories {
  const { visibility } = Hierarchy.of(merger.model);
  const { operations, values } = merger.model;
  const marks = new Int32Array(leafCount(merger.model)).fill(UNCHANGED);
  const categories = {
    kind: 'categories',
    title: 'Changes',
    names: NAMES,
    signs: NAMES.map((name) => CHANGE_SIGNS[name]),
    byLeaf: marks,
  } as const;
  if (merger.model.isWeightsOnly) {
    for (const { values } of comparison.changedWeights) marks[values[AFTER].id] = CHANGED;
    for (const { id } of comparison.weights.loose[AFTER]) marks[id] = ADDED;
    for (const { id } of comparison.weights.loose[BEFORE])
      marks[merger.elementFor({ kind: 'value', id }).id] = REMOVED;
    return categories;
  }

  for (const edit of comparison.edits) if (edit.isOwn) marks[edit.operations[AFTER].id] = CHANGED;
  for (const pair of comparison.changedWeights) {
    const users = comparison.pairing.sides[AFTER].usersOf(pair.values[AFTER]);
    for (const id of users) marks[id] = CHANGED;
  }
  for (const { id } of comparison.areRelated ? comparison.unpaired[AFTER] : []) marks[id] = ADDED;
  marks.fill(REMOVED, comparison.models[AFTER].operations.length);

  // A hidden operation has no box, so the boxes that it is written in show that something differs.
  const isHidden = (id: OperationId): boolean => !visibility.isDrawn(id);
  const hidden = new Set([...marks.keys()].filter((id) => marks[id] !== UNCHANGED && isHidden(id)));
  const holders = new Set<OperationId>();
  for (const id of hidden) {
    for (const user of operations[id].outputs.flatMap((output) => values[output]?.users ?? [])) {
      (isHidden(user) ? hidden : holders).add(user);
    }
  }
  const implied = new Set([...holders].filter((id) => marks[id] === UNCHANGED));

  const { graphs, inputs, outputs } = comparison.pairing;
  const [earlier, later] = comparison.models;
  // A pipeline that is compared with its stage has that stage's inputs too, in another graph.
  const isOfStage = graphs.partnerOf(AFTER, later.mainGraph) !== earlier.mainGraph;
  const isKept = ({ name }: Value): boolean =>
    isOfStage &&
    comparison.models.every((model) => model.inputs.some((each) => each.name === name));
  const byValue = new Map<number, number>();
  for (const id of comparison.areRelated ? merger.model.graphs.flatMap((g) => g.inputs) : []) {
    if (isKept(merger.model.values[id])) continue;
    if (id >= later.values.length) byValue.set(id, REMOVED);
    else if (!inputs.has(AFTER, id)) byValue.set(id, ADDED);
  }
  const keptOutputs = new Set(outputs.map((pair) => pair[AFTER].id));
  for (const id of comparison.areRelated && !isOfStage ? later.graphs[later.mainGraph].outputs : [])
    if (!keptOutputs.has(id)) byValue.set(id, ADDED);
  return {
    ...categories,
    byValue,
    implied: { category: CHANGED, operations: implied },
  };
}
