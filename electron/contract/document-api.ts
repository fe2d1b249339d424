import type { Editability, EditTarget } from './edits-api';
import type { ElementRef } from './element';
import type { Job } from './job';
import type { Entry, Page, Range } from './lists';
import type { MeasureId, MeasureTag } from './measures-api';
import type { OperatorKind } from './operator-kind';
import type { Picture } from './picture/picture';
import type { View } from './picture/view';
import type { TensorFacts } from './weights-api';

export interface OperatorCount {
  readonly name: string;
  readonly kind: OperatorKind;
  readonly count: number;
}

export interface ModelFunction {
  readonly name: string;
  readonly graph: number;
  /** The keys of the tree's rows from the top down to that graph's. */
  readonly rows: readonly number[];
}

export interface Overview {
  readonly name: string;
  readonly formatLabel: string;
  readonly operations: number;
  /** How many of those are inside delegates. */
  readonly delegated: number;
  readonly constants: number;
  /** How many tensors there are, in a file that holds them without a graph. */
  readonly tensors?: number;
  readonly warnings: number;
  /** The most frequent first. */
  readonly operators: readonly OperatorCount[];
  readonly firstTree: TreeState;
  /** The entry points, the default one first. */
  readonly functions: readonly ModelFunction[];
  /** The names of the two files in a comparison, whose other figures are the later model's. */
  readonly compared?: readonly [before: string, after: string];
  readonly canBeCut: boolean;
  readonly canBeConverted: boolean;
  readonly canBeRun: boolean;
  readonly editability: Editability;
}

export interface TreeState {
  /** The keys of the rows that are open. */
  readonly expanded: readonly number[];
  /** If not empty, only matching rows show, with the rows above them. */
  readonly filter: string;
  /** The rows that were opened or closed under this filter, which itself opens those with matches. */
  readonly toggled?: readonly number[];
  readonly showsConstants: boolean;
  /** Operations are listed as the file has them. */
  readonly hidesGroups?: boolean;
}

export interface TreeRow extends Entry {
  readonly key: number;
  /** A heading such as "Inputs", which is no element of its own. */
  readonly isFolder: boolean;
  /** The depth counts from 1, as does `position` among its `siblings`. */
  readonly level: number;
  readonly position: number;
  readonly siblings: number;
  /** The index of the row above it, or -1. */
  readonly parentIndex: number;
  readonly measured?: MeasureTag;
  /** Undefined for a leaf. */
  readonly isExpanded: boolean | undefined;
}

export interface SearchQuery {
  readonly text: string;
  /** Keeps only the operations of exactly this operator. */
  readonly operator?: string;
}

export interface SearchHit extends Entry {
  /** The path of its graph, unless that is the main one; for a group, also the groups around it. */
  readonly place: string;
}

export interface DetailRow {
  readonly label?: string;
  /** A name that leads to another element. */
  readonly link?: { readonly text: string; readonly element: ElementRef };
  readonly value?: string;
  /** Text that is set beneath the row, for values that need the width. */
  readonly block?: string;
  readonly remark?: string;
  /** The type that the file declares, where `value` is another that was inferred. */
  readonly declared?: { readonly text: string; readonly conflicts: boolean };
  /** `muted`: not stored in the file, such as a default. */
  readonly tone?: 'muted' | 'warning' | 'inferred';
  /** Both sides' texts in place of a value, where two models are compared. */
  readonly versions?: readonly [before: string, after: string];
  readonly histograms?: readonly [before: TensorFacts, after: TensorFacts];
  /** The forms of a tensor whose charts go beneath the row: in brief, or with all its values. */
  readonly tensor?: { readonly forms: readonly TensorFacts[]; readonly isBrief: boolean };
  /** The row gives the start of a long list, and `listItems` all of it. */
  readonly list?: number;
}

export interface ListItem {
  readonly index: number;
  readonly text: string;
}

export interface DetailSection {
  readonly title: string;
  readonly rows: readonly DetailRow[];
  /** Rows or values were left out, and asking for this section in full gives more. */
  readonly isAbridged: boolean;
}

export interface Details {
  readonly title: string;
  readonly subtitle?: string;
  /** A model's architecture in one line. */
  readonly headline?: string;
  readonly summary?: string;
  /** Where its operator is defined. */
  readonly reference?: { readonly text: string; readonly url?: string };
  readonly sections: readonly DetailSection[];
}

/** All that a box or an edge stands for, in brief and uncut, for its tooltip. */
export interface Summary {
  readonly title: string;
  readonly name?: string;
  readonly sections: readonly (readonly SummaryRow[])[];
  readonly remark?: string;
}

export interface SummaryRow {
  readonly label: string;
  readonly value: string;
}

/** A structure path as we or another tool write it. */
export interface Spelling {
  /** Completes "Copy as …". */
  readonly label: string;
  readonly text: string;
}

export interface Crumb extends Entry {
  /** The next crumb, a member, says nearly as much. */
  readonly isStack: boolean;
}

export interface Selection {
  /** The structure path, as text. */
  readonly path: string;
  /** The file's name for it, in full. */
  readonly name: string;
  readonly spellings: readonly Spelling[];
  readonly element: ElementRef;
  /** The lineage, from the outermost element below the model down to this one. */
  readonly crumbs: readonly Crumb[];
  readonly details: Details;
  /** The element is a group of operations, which `withFocus` can show alone. */
  readonly canFocus?: boolean;
  /** The element is a value, a function, a call of one, or the model. */
  readonly hasSignature?: boolean;
  readonly editTarget?: EditTarget;
}

export interface RevealResult {
  /** A view that shows the element; null if the given one does already. */
  readonly view: View | null;
  /** The boxes that hold it, for an element without a box or an edge of its own. */
  readonly proxies: readonly ElementRef[];
}

export interface PathMatch {
  /** The elements that the text names; with an error, the deepest one on its path, if any. */
  readonly hits: readonly SearchHit[];
  /** The hits belong together, as a debug handle's operations do. Otherwise one of them is meant. */
  readonly isSet: boolean;
  /** The part that the model lacks, why the text is no path, or why the hits are only a guess. */
  readonly error?: string;
}

/** The elements to highlight. A group among them stands for all its operations. */
export type HighlightQuery =
  | { readonly kind: 'search'; readonly query: SearchQuery }
  | { readonly kind: 'elements' | 'weights'; readonly elements: readonly ElementRef[] }
  | { readonly kind: 'upstream' | 'downstream'; readonly element: ElementRef }
  | { readonly kind: 'between'; readonly from: ElementRef; readonly to: ElementRef }
  /** Every occurrence of the same operators, wired in the same way. */
  | { readonly kind: 'like'; readonly elements: readonly ElementRef[] }
  | { readonly kind: 'pattern'; readonly id: number };

/** Parts of one view's picture, by index. */
export interface Highlight {
  /** The boxes to highlight, with each closed box or stack that hides a hit. */
  readonly boxes: Int32Array;
  readonly edges: Int32Array;
  /** How many there are in the whole model: hits, traced operations, or occurrences. */
  readonly count: number;
}

/** A subgraph that occurs several times. */
export interface Pattern {
  readonly id: number;
  readonly label: string;
  /** The file's name for the occurrences, or a number among patterns that would read alike. */
  readonly name: string;
  /** A block's numbers, or else the pattern's main blocks or operators. */
  readonly note: string;
  readonly tint?: OperatorKind;
  /** The operations of one occurrence, without those that are hidden. */
  readonly size: number;
  readonly count: number;
  /** The first occurrence. */
  readonly element: ElementRef;
}

/** A view and a selection in terms that still hold when the file has been rewritten. */
export interface Bookmark {
  readonly view: View;
  /** The structure path of each element that the view mentions, by its `ElementKey`. */
  readonly paths: Readonly<Record<number, string>>;
  readonly selection: string | null;
}

/** The part of a bookmark that still exists in the model. */
export interface Restored {
  readonly view: View;
  readonly selection: ElementRef | null;
}

/** A sentence for the user on how something went. */
export interface Notice {
  readonly text: string;
  readonly tone: 'plain' | 'warning';
}

export interface ModelApi {
  overview(): Overview;
  /** The reader's warnings. */
  warnings(): string[];
  /** Resolves a path; null for plain words that name nothing and are no attempt at one. */
  resolvePath(text: string): PathMatch | null;
  pathOf(element: ElementRef): string;
  /** `doubt` says why the hits of a pasted message are only a guess. */
  search(query: SearchQuery, range: Range): Page<SearchHit> & { readonly doubt?: string };
}

export interface DiagramApi {
  firstView(): View;
  /** Lays out a view, by default the first one. Without a measure, it is coloured by kind. */
  draw(view?: View, colouring?: MeasureId): Job<Picture>;
  /** The view in which each stack shows its worst member by a measure; null if this one does. */
  worstMembers(view: View, colouring: MeasureId): Job<View | null>;
  reveal(element: ElementRef, view: View): RevealResult;
  highlight(highlightQuery: HighlightQuery, view: View): Highlight;
  /** The repeated patterns; those that cover the most operations come first. */
  patterns(): Pattern[];
  /** Ask the old document for this, and give it to `restore` of the one that replaces it. */
  bookmark(view: View, selection: ElementRef | null): Bookmark;
  restore(bookmark: Bookmark): Restored;
}

export interface InspectorApi {
  /** `inFull` lists the titles of the sections not to abridge. */
  select(element: ElementRef, inFull: readonly string[]): Selection;
  boxSummary(element: ElementRef, colouring?: MeasureId): Summary;
  /** `from` and `to` are what the boxes at the edge's ends stand for. */
  edgeSummary(value: ElementRef, from: ElementRef, to: ElementRef): Summary;
  /** The items of a row's `list` that hold `filter`, after the one that it is the index of. */
  listItems(list: number, filter: string, range: Range): Page<ListItem>;
}

export interface TreeApi {
  rows(state: TreeState, range: Range, colouring?: MeasureId): Page<TreeRow>;
  /** The state in which the element's row shows, and that row's index or -1. */
  reveal(element: ElementRef, state: TreeState): { state: TreeState; index: number };
  /** The state in which a row and all below it are open, or closed. */
  setAllExpanded(key: number, isExpanded: boolean, state: TreeState): TreeState;
  /** The elements at the same level as this one whose names hold `filter`, and its index. */
  siblings(element: ElementRef, filter: string, range: Range): Page<Entry> & { index: number };
}
