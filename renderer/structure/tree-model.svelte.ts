import { untrack } from 'svelte';
import type { ModelFunction, TreeRow, TreeState } from '$contract/document-api';
import type { RemoteDocument } from '../app/bridge';
import type { RowSource } from '../controls/rows';
import type { Session } from '../session/session.svelte';

/** Which rows of the tree show, and which of them the selection is. */
export class TreeModel {
  state: TreeState;
  /** The index of the row that the keys act on, or -1. */
  active = $state(-1);
  /** The key of the selection's row. */
  selectedKey = $state<number>();

  /** The reading of the file that the keys of the open rows are from. */
  private document: RemoteDocument;
  /** Joins the state together with the rows that show the selection in that order. */
  private hidesGroups = false;

  readonly source: RowSource<TreeRow> = $derived.by(() => {
    const { document, stage } = this.session;
    const { state } = this;
    const { colouring } = stage;
    // The list of measures is made anew whenever their figures change.
    if (colouring) void this.session.measures;
    // The rows have their inferred types.
    void this.session.analyses.types.report;
    return (range) => document.tree.rows(state, range, colouring);
  });

  constructor(private readonly session: Session) {
    this.state = $state.raw(untrack(() => session.overview.firstTree));
    this.document = untrack(() => session.document);
  }

  /** Opens the rows above the selection, and goes to its own. */
  async followSelection(hidesGroups = this.hidesGroups): Promise<void> {
    this.hidesGroups = hidesGroups;
    const { document, selection, overview } = this.session;
    if (document !== this.document) {
      this.document = document;
      this.state = { ...this.state, expanded: overview.firstTree.expanded, toggled: [] };
    }
    const activeBefore = this.active;
    const before = this.state;
    const wanted = { ...before, hidesGroups };
    const { state, index } = await document.tree.reveal(selection.element, wanted);
    const rows =
      index < 0 ? [] : (await document.tree.rows(state, { start: index, count: 1 })).rows;
    if (selection !== this.session.selection || hidesGroups !== this.hidesGroups) return;
    if (before !== this.state) return this.followSelection();
    this.state = state;
    // The keys may have moved on meanwhile.
    if (this.active === activeBefore) this.active = index;
    // A group that has no row is only scrolled to; a value is shown by the operation that makes it.
    const [row] = rows;
    const isOwn = selection.element.kind !== 'group' || row?.element.kind !== 'operation';
    this.selectedKey = isOwn ? row?.key : undefined;
  }

  /** The keys go on from this row, since those below it get other indexes. */
  toggle({ key }: TreeRow, index: number): void {
    this.active = index;
    const list = this.isFiltered ? 'toggled' : 'expanded';
    const keys = this.state[list] ?? [];
    const flipped = keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key];
    this.state = { ...this.state, [list]: flipped };
  }

  /** Opens or closes a row and all those below it. */
  async setAllExpanded({ key }: TreeRow, isExpanded: boolean): Promise<void> {
    if (this.isFiltered) return;
    const { tree } = this.session.document;
    const { expanded } = await tree.setAllExpanded(key, isExpanded, this.state);
    this.state = { ...this.state, expanded };
  }

  /** Goes to a function, and opens its rows in place of the other functions'. */
  async turnTo({ graph, rows }: ModelFunction): Promise<void> {
    const ofAll = this.session.overview.functions.flatMap((each) => each.rows);
    const others = this.state.expanded.filter((key) => !ofAll.includes(key));
    this.state = { ...this.state, expanded: [...others, ...rows] };
    await this.session.goTo({ kind: 'graph', id: graph });
  }

  get isFiltered(): boolean {
    return this.state.filter.trim() !== '';
  }

  async filterBy(filter: string): Promise<void> {
    if (filter === this.state.filter) return;
    this.state = { ...this.state, filter, toggled: [] };
    this.active = 0;
    if (filter === '') await this.followSelection();
  }

  showConstants(showsConstants: boolean): void {
    this.state = { ...this.state, showsConstants };
    this.active = -1;
  }
}
