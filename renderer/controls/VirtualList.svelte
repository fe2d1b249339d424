<!-- A list that fetches and renders only the rows in view. Its rows are options unless told otherwise. -->
<script lang="ts" generics="Row">
  import { untrack, type Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import { asSentence, messageOf } from '$contract/wording';
  import { isSecondaryClick } from '../canvas/buttons';
  import { hasModifier } from '../commands/keys';
  import { showNameMenu } from '../commands/menus';
  import { rowAfterKey, type RowSource } from './rows';

  interface Props extends HTMLAttributes<HTMLDivElement> {
    source: RowSource<Row>;
    row: Snippet<[Row, number]>;
    /** The index of the row that the keys act on, or -1. */
    active?: number;
    total?: number;
    emptyText?: string;
    rowHeight?: number;
    rowAttributes?(row: Row, index: number): HTMLAttributes<HTMLDivElement>;
    /** The name that a row's context menu copies. */
    nameOf?(row: Row): string;
    onpick(row: Row, index: number): void;
    /** A key has moved to this row. */
    onmove?(row: Row): void;
    /** These rows are in view now. */
    onview?(rows: readonly Row[]): void;
  }

  const ownId = $props.id();
  let {
    id = ownId,
    source,
    row,
    active = $bindable(-1),
    total = $bindable(0),
    emptyText = 'Nothing matches.',
    rowHeight = 26,
    rowAttributes,
    nameOf,
    onpick,
    onmove,
    onview,
    ...attributes
  }: Props = $props();

  /** Rows are fetched in steps of this many, with one step to spare on either side. */
  const STEP = 16;

  let scroller: HTMLDivElement;
  let scrollTop = $state(0);
  let height = $state(0);
  let fetched = $state.raw<{ start: number; rows: readonly Row[]; error?: string }>();

  /** A message then takes the list's place, since a list may hold only rows. */
  const isEmpty = $derived(fetched !== undefined && total === 0);
  const pageSize = $derived(Math.ceil(height / rowHeight));
  const start = $derived(Math.max(Math.floor(scrollTop / rowHeight / STEP) - 1, 0) * STEP);
  const count = $derived((Math.ceil(pageSize / STEP) + 3) * STEP);

  // One at a time, so that a slow source is never asked for rows that have been overtaken.
  let fetching = Promise.resolve();
  $effect(() => {
    let isWanted = true;
    const [rowsIn, range] = [source, { start, count }];
    fetching = fetching.then(async () => {
      const page = isWanted && (await rowsIn(range).catch(errorPage));
      if (!page || !isWanted) return;
      total = page.total;
      fetched = { ...page, start: range.start };
    });
    return () => (isWanted = false);
  });

  $effect(() => {
    const first = Math.floor(scrollTop / rowHeight) - (fetched?.start ?? 0);
    if (fetched && first >= 0) onview?.(fetched.rows.slice(first, first + pageSize + 1));
  });

  function errorPage(error: unknown): { total: 0; rows: []; error: string } {
    return { total: 0, rows: [], error: asSentence(messageOf(error)) };
  }

  // The active row is also shown once the list has grown to hold it, or has come into view.
  const canShowActive = $derived(active >= 0 && active < total && height > 0);
  $effect(() => {
    const top = active * rowHeight;
    if (canShowActive) untrack(() => scrollTo(top));
  });

  function scrollTo(top: number): void {
    const above = scroller.scrollTop - top;
    const below = top + rowHeight - scroller.scrollTop - height;
    if (Math.max(above, below) > 2 * rowHeight) scroller.scrollTop = top - height / 2;
    else if (above > 0) scroller.scrollTop -= above;
    else if (below > 0) scroller.scrollTop += below;
  }

  export async function rowAt(index: number): Promise<Row | undefined> {
    return index < 0 ? undefined : (await source({ start: index, count: 1 })).rows[0];
  }

  /** Brings a row into view, and gives the place in the window for its menu. */
  export function pointBelow(index: number): { x: number; y: number } {
    scrollTo(index * rowHeight);
    const { left, top, width } = scroller.getBoundingClientRect();
    const y = top + (index + 1) * rowHeight - scroller.scrollTop;
    return { x: Math.round(left + width / 3), y: Math.round(y) };
  }

  /** A right click is on a row of its own, and the menu key means the active one. */
  async function showMenu(event: MouseEvent, index: number): Promise<void> {
    if (!nameOf) return;
    event.stopPropagation();
    const position = isSecondaryClick(event) ? undefined : pointBelow(index);
    const found = await rowAt(index);
    if (found !== undefined) showNameMenu(nameOf(found), position);
  }

  export function focus(): void {
    scroller.focus();
  }

  export async function moveTo(index: number): Promise<void> {
    active = index;
    const found = onmove && (await rowAt(index));
    if (found !== undefined) onmove?.(found);
  }

  /** Handles the list's own keys, and those of a text box that steers it. */
  export async function handleKey(event: KeyboardEvent): Promise<void> {
    if (hasModifier(event) || event.isComposing) return;
    const movesCaret = event.target !== scroller && ['Home', 'End'].includes(event.key);
    const target = movesCaret ? undefined : rowAfterKey(event.key, { active, total, pageSize });
    if (target === undefined && event.key !== 'Enter') return;
    event.preventDefault();
    if (target !== undefined) return moveTo(target);

    const index = Math.max(active, 0);
    const found = await rowAt(index);
    if (found !== undefined) onpick(found, index);
  }
</script>

{#if fetched && isEmpty}
  <p class={fetched.error ? 'warning' : 'muted'}>{fetched.error ?? emptyText}</p>
{/if}
<div
  bind:this={scroller}
  bind:clientHeight={height}
  {id}
  class="list"
  role="listbox"
  hidden={isEmpty}
  tabindex="0"
  aria-activedescendant={active >= 0 && active < total ? `${id}-${active}` : undefined}
  onscroll={() => (scrollTop = scroller.scrollTop)}
  onkeydown={handleKey}
  oncontextmenu={(event) => isSecondaryClick(event) || showMenu(event, active)}
  {...attributes}
>
  <div class="rows" role="presentation" style:height="{total * rowHeight}px">
    {#if fetched}
      {#each fetched.rows as item, offset (fetched.start + offset)}
        {const index = $derived(fetched.start + offset)}
        <div
          id="{id}-{index}"
          class={['row hbox hoverable', { active: index === active }]}
          style:top="{index * rowHeight}px"
          style:height="{rowHeight}px"
          role="option"
          aria-selected={index === active}
          aria-posinset={index + 1}
          aria-setsize={total}
          onclick={() => onpick(item, (active = index))}
          oncontextmenu={(event) => showMenu(event, index)}
          {...rowAttributes?.(item, index)}
        >
          {@render row(item, index)}
        </div>
      {/each}
    {/if}
  </div>
</div>

<style>
  .list {
    flex: 1 1 auto;
    min-height: 0;
    overflow: hidden auto;
    outline: none;
  }

  .rows {
    position: relative;
  }

  .row {
    position: absolute;
    inset-inline: 0;
    gap: 7px;
    padding: 0 12px;
    cursor: default;
  }

  .row[aria-selected='true'] {
    background: var(--selected);
  }

  .list:focus-visible:not(:has(.active)),
  .list:focus-visible .active {
    outline: 1px solid var(--accent);
    outline-offset: -1px;
  }

  p {
    flex: 1 1 auto;
    padding: 8px 12px;
    overflow-wrap: anywhere;
  }
</style>
