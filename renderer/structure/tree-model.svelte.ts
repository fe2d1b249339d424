import { untrack } from 'svelte';
import type { TreeRow, TreeState } from '$contract/document-api';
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

  readonly source: RowSource<TreeRow> = $derived.by(() => {
    const { document, stage } = this.session;
    const { state } = this;
    const { colouring } = stage;
    // The list of measures is made anew whenever their figures change.
    if (colouring) void this.session.measures;
    // The rows of values have their inferred types.
    void this.session.analyses.types.report;
    return (range) => document.tree.rows(state, range, colouring);
  });

  constructor(private readonly session: Session) {
    this.state = $state.raw(untrack(() => session.overview.firstTree));
    this.document = untrack(() => session.document);
  }

  /** Opens the rows above the selection, and goes to its own. */
  async followSelection(): Promise<void> {
    const { document, selection, stage, overview } = this.session;
    if (document !== this.document) {
      this.document = document;
      this.state = { ...this.state, expanded: overview.firstTree.expanded };
    }
    const activeBefore = this.active;
    const before = this.state;
    const wanted = { ...before, hidesGroups: !stage.view.showsGroups };
    const { state, index } = await document.tree.reveal(selection.element, wanted);
    const rows =
      index < 0 ? [] : (await document.tree.rows(state, { start: index, count: 1 })).rows;
    if (selection !== this.session.selection) return;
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
  setExpanded({ key }: TreeRow, index: number, isExpanded: boolean): void {
    this.active = index;
    const others = this.state.expanded.filter((other) => other !== key);
    this.state = { ...this.state, expanded: isExpanded ? [...others, key] : others };
  }

  async filterBy(filter: string): Promise<void> {
    if (filter === this.state.filter) return;
    this.state = { ...this.state, filter };
    this.active = 0;
    if (filter === '') await this.followSelection();
  }

  showConstants(showsConstants: boolean): void {
    this.state = { ...this.state, showsConstants };
    this.active = -1;
  }
}
