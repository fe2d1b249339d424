<!-- A list of any length in columns, by any of which it is sorted. -->
<script lang="ts" generics="Row, Key extends string">
  import type { Snippet } from 'svelte';
  import type { Sorting } from '$contract/lists';
  import { copyNames } from '../export/outputs';
  import { fittingColumns, type Column } from './columns';
  import Icon from './Icon.svelte';
  import type { RowSource } from './rows';
  import VirtualList from './VirtualList.svelte';

  interface Props {
    label: string;
    columns: readonly Column<Key>[];
    sorting: Sorting<Key>;
    source: RowSource<Row>;
    emptyText?: string;
    cell: Snippet<[Row, Key]>;
    nameOf(row: Row): string;
    onpick(row: Row): void;
    onmove?(row: Row): void;
  }

  let { label, columns: wanted, sorting = $bindable(), cell, nameOf, ...list }: Props = $props();

  const COPY = 'Copy the Names in This Order';

  let width = $state(Infinity);
  const columns = $derived(fittingColumns(wanted, sorting.column, width));

  async function allNames(): Promise<string> {
    const { rows } = await list.source({ start: 0, count: Infinity });
    return rows.map(nameOf).join('\n');
  }

  function sortBy({ key, isNumeric = false }: Column<Key>): void {
    const isDescending = sorting.column === key ? !sorting.isDescending : isNumeric;
    sorting = { column: key, isDescending };
  }
</script>

<div
  class="table vbox"
  bind:clientWidth={width}
  style:--columns={columns.map((column) => column.width).join(' ')}
>
  <div class="headings cells" role="group" aria-label="Sort by">
    {#each columns as column (column.key)}
      {const isSorted = $derived(sorting.column === column.key)}
      <span class={['cell', { numeric: column.isNumeric }]}>
        <button
          class={['muted', { numeric: column.isNumeric, ascending: !sorting.isDescending }]}
          aria-pressed={isSorted}
          onclick={() => sortBy(column)}
        >
          <span class="ellipsis">{column.title}</span>
          {#if isSorted}<Icon name="down" size={11} />{/if}
        </button>
        {#if column === columns[0]}
          <button
            class="muted"
            aria-label={COPY}
            title={COPY}
            onclick={() => copyNames(allNames())}
          >
            <Icon name="copy" size={13} />
          </button>
        {/if}
      </span>
    {/each}
  </div>
  {#key sorting}
    <VirtualList aria-label={label} rowHeight={24} {nameOf} {...list}>
      {#snippet row(item)}
        <div class="cells">
          {#each columns as { key, isNumeric } (key)}
            <span class={['cell', { numeric: isNumeric }]}>{@render cell(item, key)}</span>
          {/each}
        </div>
      {/snippet}
    </VirtualList>
  {/key}
</div>

<style>
  .table {
    min-width: 0;
    font-variant-numeric: tabular-nums;
  }

  .table :global(.list),
  .headings {
    scrollbar-gutter: stable;
  }

  .cells {
    display: grid;
    flex: 1;
    grid-template-columns: var(--columns);
    column-gap: 12px;
    min-width: 0;
  }

  .headings {
    flex: none;
    padding: 0 12px;
    overflow: hidden;
    border-bottom: 1px solid var(--border);
  }

  button,
  .cell {
    display: flex;
    align-items: center;
    gap: 4px;
    min-width: 0;
    white-space: nowrap;
  }

  button {
    height: 26px;
  }

  button:focus-visible {
    margin-inline: -4px;
    padding-inline: 4px;
    border-radius: 5px;
    outline-offset: -2px;
  }

  [aria-pressed='true'] {
    color: var(--text);
  }

  .ascending :global(svg) {
    rotate: 180deg;
  }

  .cell.numeric {
    justify-content: end;
  }

  button.numeric {
    flex-direction: row-reverse;
  }
</style>
