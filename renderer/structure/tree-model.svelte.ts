import type { TreeRow, TreeState } from '$contract/document-api';
import type { RowSource } from '../controls/rows';
import type { Session } from '../session/session.svelte';

/** Which rows of the tree show, and which of them the selection is. */
export class TreeModel {
  state: TreeState;
  /** The index of the row that the keys act on, or -1. */
  active = $state(-1);
  /** The key of the selection's row. */
  selectedKey = $state<number>();

  readonly source: RowSource<TreeRow> = $derived.by(() => {
    const { document } = this.session;
    const { state } = this;
    return (range) => document.treeRows(state, range);
  });

  constructor(private readonly session: Session) {
    this.state = $state.raw(session.overview.firstTree);
  }

  /** Opens the rows above the selection, and goes to its own. */
  async followSelection(): Promise<void> {
    const { document, selection, stage } = this.session;
    const before = this.state;
    const wanted = { ...before, hidesGroups: !stage.view.showsGroups };
    const { state, index } = await document.revealInTree(selection.element, wanted);
    const rows = index < 0 ? [] : (await document.treeRows(state, { start: index, count: 1 })).rows;
    if (selection !== this.session.selection) return;
    if (before !== this.state) return this.followSelection();
    this.state = state;
    this.active = index;
    this.selectedKey = rows.at(0)?.key;
  }

  setExpanded({ key }: TreeRow, isExpanded: boolean): void {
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
