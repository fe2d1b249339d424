<!-- The values of a slice. Only the cells in sight are read. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { SliceTable } from '$contract/tensor-slice';
  import type { Slice, TensorFacts } from '$contract/weights-api';
  import { asSentence, messageOf } from '$contract/wording';
  import type { RemoteDocument } from '../app/bridge';
  import { hasModifier } from '../commands/keys';
  import { GridAxis } from './grid-axis.svelte';

  interface Props {
    document: RemoteDocument;
    tensor: TensorFacts;
    slice: Slice;
  }

  const { document, tensor, slice }: Props = $props();

  const ROW_HEIGHT = 20;
  const CHARACTER = 6.6;
  const PADDING = 14;
  const MAX_CELL_WIDTH = 320;

  const table = $derived(new SliceTable(tensor.shape, slice));
  const rows = $derived(new GridAxis(table.rows, ROW_HEIGHT));
  const columns = $derived(new GridAxis(table.columns, 40));
  const headingWidth = $derived(widthOf(String(table.rows - 1)));

  let scroller: HTMLElement;
  let width = $state(0);
  let height = $state(0);
  let shown = $state.raw<{ row: number; labels: string[]; cells: string[][]; error?: string }>();

  function widthOf(text: string): number {
    return Math.min(Math.ceil(text.length * CHARACTER + PADDING), MAX_CELL_WIDTH);
  }

  $effect(() => {
    rows.room = height - ROW_HEIGHT;
    columns.room = width - headingWidth;
  });

  // One at a time, so that fast scrolling asks for nothing that it has passed.
  let fetching = Promise.resolve();
  $effect(() => {
    let isWanted = true;
    const [down, across] = [rows, columns].map(({ first, page }) => ({
      start: first,
      count: page + 1,
    }));
    const question = [tensor, slice, down, across] as const;
    fetching = fetching.then(async () => {
      try {
        const cells = isWanted ? await document.weights.cells(...question) : [];
        if (isWanted) show(cells, down.start, across.start);
      } catch (error) {
        shown = { row: 0, labels: [], cells: [], error: asSentence(messageOf(error)) };
      }
    });
    return () => (isWanted = false);
  });

  /** Columns only ever widen, or they would jitter while it scrolls. */
  function show(cells: string[][], row: number, column: number): void {
    const labels = (cells[0] ?? []).map((_, i) => table.columnLabel(column + i));
    columns.cellSize = Math.max(
      untrack(() => columns.cellSize),
      ...[...labels, ...cells.flat()].map(widthOf),
    );
    shown = { row, labels, cells };
  }

  function moveBy(down: number, across: number): void {
    rows.moveBy(down);
    columns.moveBy(across);
    scroller.scrollTo(columns.scrollOffset, rows.scrollOffset);
  }

  function moveByKey(event: KeyboardEvent): void {
    const moves: Partial<Record<string, [number, number]>> = {
      ArrowDown: [1, 0],
      ArrowUp: [-1, 0],
      ArrowRight: [0, 1],
      ArrowLeft: [0, -1],
      PageDown: [rows.page, 0],
      PageUp: [-rows.page, 0],
      Home: [-Infinity, -Infinity],
      End: [Infinity, Infinity],
    };
    const move = moves[event.key];
    if (!move || hasModifier(event)) return;
    event.preventDefault();
    moveBy(...move);
  }

  function followScroll(): void {
    rows.followScroll(scroller.scrollTop);
    columns.followScroll(scroller.scrollLeft);
  }
</script>

<div class="plot">
  <div
    bind:this={scroller}
    bind:clientWidth={width}
    bind:clientHeight={height}
    class="scroller"
    role="grid"
    aria-label="Values"
    aria-readonly="true"
    tabindex="0"
    onscroll={followScroll}
    onkeydown={moveByKey}
  >
    <div
      style:width="{width + columns.scrollLength}px"
      style:height="{height + rows.scrollLength}px"
    >
      <div
        class="cells"
        style:width="{width}px"
        style:height="{height}px"
        style:--heading="{headingWidth}px"
        style:--cell="{columns.cellSize}px"
      >
        {#if shown?.error}
          <p role="alert">{shown.error}</p>
        {:else if shown}
          <div class="hoverable" role="row">
            <span role="columnheader" class="corner"><span class="unseen">Row</span></span>
            {#each shown.labels as label, i (i)}<span role="columnheader">{label}</span>{/each}
          </div>
          {#each shown.cells as texts, offset (offset)}
            <div class="hoverable" role="row">
              <span role="rowheader">{shown.row + offset}</span>
              {#each texts as text, i (i)}
                <span role="gridcell" title={widthOf(text) === MAX_CELL_WIDTH ? text : undefined}>
                  {text}
                </span>
              {/each}
            </div>
          {/each}
        {/if}
      </div>
    </div>
  </div>
</div>

<style>
  .scroller {
    position: absolute;
    inset: 0;
    overflow: scroll;
  }

  .cells {
    position: sticky;
    top: 0;
    left: 0;
    overflow: clip;
    font: 11px/20px var(--mono);
  }

  [role='row'] {
    display: flex;
    height: 20px;
  }

  span {
    flex: none;
    width: var(--cell);
    padding: 0 7px 0 5px;
    overflow: hidden;
    text-align: right;
    text-overflow: ellipsis;
    white-space: pre;
  }

  [role='columnheader'],
  [role='rowheader'] {
    background: var(--ground);
    color: var(--muted);
  }

  .corner,
  [role='rowheader'] {
    width: var(--heading);
  }

  p {
    padding: 8px;
    color: var(--warning);
    font: 12px/1.45 var(--sans);
  }
</style>
