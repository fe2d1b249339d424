import { Terms } from '../analysis/search';
import type { Page, Range, TreeRow, TreeState } from '../contract/document-api';
import { THE_MODEL, elementKey, elementOfKey, type ElementRef } from '../contract/element';
import { formatCount } from '../contract/wording';
import { NONE, type GraphId, type ValueId } from '../model/model';
import type { Structure } from '../model/structure';
import { entryOf } from './entries';

const FOLDERS = ['inputs', 'weights', 'outputs'] as const;
const FOLDER_LABELS = { inputs: 'Inputs', weights: 'Weights', outputs: 'Outputs' };

type Folder = (typeof FOLDERS)[number];

/** An element's key, or a negative number for one of a graph's folders. */
type RowKey = number;

function folderKey(graph: GraphId, folder: Folder): RowKey {
  return -1 - (graph * FOLDERS.length + FOLDERS.indexOf(folder));
}

function folderOfKey(key: RowKey): { graph: GraphId; folder: Folder } {
  const index = -1 - key;
  return { graph: Math.floor(index / FOLDERS.length), folder: FOLDERS[index % FOLDERS.length] };
}

/** A row that shows. Its texts are made only when it comes into view. */
interface Slot {
  readonly key: RowKey;
  readonly level: number;
  readonly parentIndex: number;
  readonly position: number;
  siblings: number;
}

/** The structure as the rows of a tree, any stretch of which can be asked for. */
export class Tree {
  private latest: { state: string; slots: Slot[] } | undefined;

  constructor(private readonly structure: Structure) {}

  firstState(): TreeState {
    const main: ElementRef = { kind: 'graph', id: this.structure.model.mainGraph };
    const expanded = this.structure.lineage(main).map(elementKey);
    return { expanded, filter: '', showsConstants: false };
  }

  rows(state: TreeState, { start, count }: Range): Page<TreeRow> {
    const slots = this.slotsOf(state);
    const rows = slots.slice(start, start + count).map((slot, i): TreeRow => {
      const showsChildren = slots[start + i + 1]?.parentIndex === start + i;
      const isLeaf = this.childrenOf(slot.key, state).length === 0;
      return {
        ...this.describe(slot.key),
        ...slot,
        isExpanded: isLeaf ? undefined : showsChildren,
      };
    });
    return { total: slots.length, rows };
  }

  reveal(element: ElementRef, before: TreeState): { state: TreeState; index: number } {
    const keys = this.keysDownTo(element);
    const key = keys.pop();
    if (key === undefined) return { state: before, index: -1 };
    const state = {
      ...before,
      expanded: [...new Set([...before.expanded, ...keys])],
      showsConstants: before.showsConstants || this.isConstant(key),
    };
    return { state, index: this.slotsOf(state).findIndex((slot) => slot.key === key) };
  }

  /** A result that is no output has no row, and is found at the operation that makes it. */
  private keysDownTo(element: ElementRef): RowKey[] {
    const keys = this.structure.lineage(element).map(elementKey);
    if (element.kind !== 'value') return keys;
    const { graphs, values } = this.structure.model;
    const { graph, producer } = values[element.id];
    const folder = FOLDERS.find((each) => graphs[graph][each].includes(element.id));
    if (folder) return keys.toSpliced(-1, 0, folderKey(graph, folder));
    return producer === NONE ? [] : this.keysDownTo({ kind: 'operation', id: producer });
  }

  private slotsOf(state: TreeState): Slot[] {
    const text = JSON.stringify(state);
    if (this.latest?.state !== text) this.latest = { state: text, slots: this.flatten(state) };
    return this.latest.slots;
  }

  private flatten(state: TreeState): Slot[] {
    const expanded = new Set(state.expanded);
    const terms = new Terms(state.filter);
    const slots: Slot[] = [];

    const addChildren = (parent: RowKey, parentIndex: number, level: number): void => {
      const added: Slot[] = [];
      for (const key of this.childrenOf(parent, state)) {
        const slot = { key, level, parentIndex, position: added.length + 1, siblings: 0 };
        const length = slots.push(slot);
        if (!terms.isEmpty || expanded.has(key)) addChildren(key, length - 1, level + 1);
        if (terms.isEmpty || slots.length > length || this.matches(key, terms)) added.push(slot);
        else slots.pop();
      }
      for (const slot of added) slot.siblings = added.length;
    };
    addChildren(elementKey(THE_MODEL), -1, 1);
    return slots;
  }

  private childrenOf(key: RowKey, { showsConstants }: TreeState): RowKey[] {
    const { graphs } = this.structure.model;
    if (key < 0) return this.valuesIn(key).map((id) => elementKey({ kind: 'value', id }));
    const element = elementOfKey(key);
    if (element.kind !== 'graph') return this.structure.nestedIn(element).map(elementKey);

    const graph = graphs[element.id];
    const folder = (name: Folder): RowKey[] =>
      graph[name].length > 0 ? [folderKey(graph.id, name)] : [];
    const operations = graph.operations
      .map((id) => elementKey({ kind: 'operation', id }))
      .filter((each) => showsConstants || !this.isConstant(each));
    return folder('inputs').concat(folder('weights'), operations, folder('outputs'));
  }

  private valuesIn(key: RowKey): readonly ValueId[] {
    const { graph, folder } = folderOfKey(key);
    return this.structure.model.graphs[graph][folder];
  }

  private isConstant(key: RowKey): boolean {
    const { kind, id } = elementOfKey(key);
    return (
      kind === 'operation' && this.structure.model.operations[id].operator.trait === 'constant'
    );
  }

  private matches(key: RowKey, terms: Terms): boolean {
    if (key < 0) return false;
    const element = elementOfKey(key);
    const { operations } = this.structure.model;
    const operator = element.kind === 'operation' ? operations[element.id].operator.name : '';
    return terms.occurIn(this.structure.nameOf(element), operator);
  }

  private describe(key: RowKey): Omit<TreeRow, keyof Slot | 'isExpanded'> {
    if (key >= 0) return { ...entryOf(this.structure, elementOfKey(key)), isFolder: false };
    const { graph, folder } = folderOfKey(key);
    return {
      element: { kind: 'graph', id: graph },
      label: FOLDER_LABELS[folder],
      note: formatCount(this.valuesIn(key).length),
      isFolder: true,
    };
  }
}
