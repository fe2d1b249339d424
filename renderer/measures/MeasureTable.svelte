<!-- Measures by group, kind of block, operation or by operator. A row leads to its place in the graph. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { shortLabelOf, type Entry, type Sorting } from '$contract/lists';
  import type { ElementRef } from '$contract/element';
  import type { Breakdown, MeasureRow } from '$contract/measures-api';
  import Bar from '../controls/Bar.svelte';
  import EntryLabel from '../controls/EntryLabel.svelte';
  import Icon from '../controls/Icon.svelte';
  import type { RowSource } from '../controls/rows';
  import Segments from '../controls/Segments.svelte';
  import type { Column } from '../controls/columns';
  import Table from '../controls/Table.svelte';
  import Trail from '../controls/Trail.svelte';
  import type { Session } from '../session/session.svelte';

  interface Props {
    session: Session;
    label: string;
    /** One for each measure, under its id. */
    columns: readonly Column<string>[];
    sorting: Sorting<string>;
    breakdown: Breakdown;
    /** The rows are asked for again when this changes. */
    version: unknown;
    /** Controls of the tab's own, at the end of the table's. */
    children?: Snippet;
  }

  let {
    session,
    label,
    columns,
    sorting = $bindable(),
    breakdown = $bindable(),
    version,
    children,
  }: Props = $props();

  const BREAKDOWNS = {
    groups: 'Groups',
    blocks: 'Blocks',
    operations: 'Operations',
    operators: 'Operators',
  };
  const WITHOUT_GRAPH = { groups: 'Groups', operations: 'Tensors' };
  const NAME: Column<string> = { key: 'name', title: 'Name', width: 'minmax(190px, 2.6fr)' };

  const { document } = $derived(session);
  const choices = $derived(session.hasGraph ? BREAKDOWNS : WITHOUT_GRAPH);
  const graph = $derived(session.stage.view.graph);
  let within: ElementRef = $derived({ kind: 'graph', id: graph });
  let trail = $state.raw<readonly Entry[]>([]);

  $effect(() => void document.measures.trail(within).then((steps) => (trail = steps)));

  const source = $derived.by((): RowSource<MeasureRow> => {
    void version;
    const query = { measures: columns.map(({ key }) => key), breakdown, within, sorting };
    return (range) => document.measures.rows(query, range);
  });

  function pick({ element, hasParts, label, block }: MeasureRow): void {
    if (element) void session.goTo(element);
    if (element && hasParts) within = element;
    if (block) session.highlights.set({ kind: 'search', query: { text: `block:${block}` } }, label);
    if (breakdown === 'operators') {
      session.highlights.set({ kind: 'search', query: { text: '', operator: label } }, label);
    }
  }
</script>

<div class="vbox">
  <header class="table-controls hbox">
    <Segments label="Break down by" {choices} bind:current={breakdown} />
    <Trail label="Level" steps={trail} onpick={(element) => (within = element)} />
    {@render children?.()}
  </header>
  {#key [within, breakdown]}
    <Table
      {label}
      columns={[NAME, ...columns]}
      {source}
      bind:sorting
      emptyText="Nothing here has a figure."
      nameOf={(row) => shortLabelOf(row)}
      onpick={pick}
      onmove={({ element }) => element && session.select(element, { reveal: true })}
    >
      {#snippet cell(row, column)}
        {#if column === 'name'}
          {#if row.hasParts}<Icon name="right" size={10} />{/if}
          <EntryLabel entry={row} />
        {:else}
          {const { text, share } = $derived(row.figures[column] ?? { text: '', share: 0 })}
          <Bar {text} share={column === sorting.column ? share : 0} />
        {/if}
      {/snippet}
    </Table>
  {/key}
</div>
