<!-- Every tensor in a table, beside a treemap of where the bytes are. The treemap narrows the table. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Sorting } from '$contract/lists';
  import { THE_MODEL, type ElementRef } from '$contract/element';
  import type {
    CompressionOverview,
    WeightColumn,
    WeightPage,
    WeightRow,
  } from '$contract/weights-api';
  import { asSentence, counted, formatBytes, formatCount, formatMeasure } from '$contract/wording';
  import type { Pending } from '../app/bridge';
  import Asking from '../controls/Asking.svelte';
  import Icon from '../controls/Icon.svelte';
  import Name from '../controls/Name.svelte';
  import type { RowSource } from '../controls/rows';
  import Segments from '../controls/Segments.svelte';
  import type { Column } from '../controls/columns';
  import Table from '../controls/Table.svelte';
  import type { Session } from '../session/session.svelte';
  import Treemap from './Treemap.svelte';

  const { session }: { session: Session } = $props();

  type Columns = readonly Column<WeightColumn>[];

  const NAME: Columns = [{ key: 'name', title: 'Name', width: 'minmax(120px, 2.4fr)' }];
  const LAYER: Columns = [
    { key: 'layer', title: 'Layer', width: 'minmax(100px, 2fr)', priority: 4 },
  ];
  const TYPE: Columns = [
    { key: 'type', title: 'Type', width: 'minmax(48px, 0.7fr)' },
    { key: 'shape', title: 'Shape', width: 'minmax(70px, 1.3fr)', priority: 2 },
  ];
  const COMPRESSION: Columns = [
    { key: 'scheme', title: 'Compression', width: 'minmax(100px, 1.8fr)', priority: 3 },
    { key: 'bits', title: 'Bits', width: '32px', isNumeric: true, priority: 3 },
  ];
  const USER: Columns = [
    { key: 'user', title: 'Read by', width: 'minmax(90px, 1fr)', priority: 0 },
  ];
  const SIZES: Columns = [
    { key: 'elements', title: 'Elements', width: '78px', isNumeric: true, priority: 0 },
    { key: 'bytes', title: 'Size', width: '54px', isNumeric: true, priority: 4 },
  ];
  const RANGES: Columns = [
    { key: 'min', title: 'Min', width: '64px', isNumeric: true, priority: 4 },
    { key: 'max', title: 'Max', width: '64px', isNumeric: true, priority: 4 },
    { key: 'spread', title: 'Channel spread', width: '106px', isNumeric: true, priority: 4 },
  ];
  const VIEWS = { sizes: 'Sizes', ranges: 'Ranges' };
  /** The sizes have the treemap beside them in a tab this wide, and in a narrower one it is a view. */
  const WIDTH_FOR_BOTH = 700;

  let view = $state<keyof typeof VIEWS | 'map'>('sizes');
  let tabWidth = $state(WIDTH_FOR_BOTH);
  let filter = $state('');
  let within = $state.raw<ElementRef>(THE_MODEL);
  let sorting = $state.raw<Sorting<WeightColumn>>({ column: 'bytes', isDescending: true });
  let totals = $state('');
  let onlyLargeUncompressed = $state(false);
  let overview = $state.raw<CompressionOverview>();

  $effect(() => {
    void session.document.weights.compression().then((answer) => (overview = answer));
  });

  const isWide = $derived(tabWidth >= WIDTH_FOR_BOTH);
  const shownView = $derived(isWide && view === 'map' ? 'sizes' : view);

  const columns = $derived.by(() => {
    const { hasGraph } = session;
    const common = [...NAME, ...(hasGraph ? LAYER : []), ...TYPE];
    if (shownView === 'ranges') return [...common, ...RANGES];
    const compression = overview?.hasCompressed ? COMPRESSION : [];
    return [...common, ...compression, ...(hasGraph ? USER : []), ...SIZES];
  });
  const source = $derived.by((): RowSource<WeightRow> => {
    const query = { filter, within, sorting, onlyLargeUncompressed };
    const { weights } = session.document;
    const rowsOf = shownView === 'ranges' ? weights.rowsWithExtremes : weights.rows;
    return async (range) => {
      const page = await rowsOf(query, range);
      totals = `${counted(page.total, 'tensor')} · ${formatBytes(page.bytes)}`;
      return page;
    };
  });

  function show(wanted: typeof view): void {
    view = wanted;
    sorting = { column: wanted === 'ranges' ? 'spread' : 'bytes', isDescending: true };
  }

  /** Reading takes a while, and so has progress of its own before the table asks for rows. */
  const readAll = (): Pending<WeightPage> =>
    untrack(() =>
      session.document.weights.rowsWithExtremes(
        { filter: '', within, sorting },
        { start: 0, count: 0 },
      ),
    );
</script>

<div class={isWide && shownView === 'sizes' ? 'halves' : 'vbox'} bind:clientWidth={tabWidth}>
  <div class="vbox">
    <header class="table-controls hbox">
      <Segments
        label="Show"
        choices={isWide ? VIEWS : { ...VIEWS, map: 'Treemap' }}
        bind:current={() => shownView, show}
      />
      <input
        class="field"
        aria-label="Filter the weights"
        placeholder="Filter: mlp, dtype:int8, op:Conv…"
        bind:value={filter}
      />
      <span class="muted" role="status">{totals}</span>
    </header>
    {#if overview?.hasCompressed && overview.largeUncompressed.count > 0}
      <label class="hbox">
        <input type="checkbox" bind:checked={onlyLargeUncompressed} />
        {counted(overview.largeUncompressed.count, 'large weight')} not compressed
        <span class="muted">{formatBytes(overview.largeUncompressed.bytes)}</span>
      </label>
    {/if}
    {#if shownView === 'map'}
      <Treemap {session} bind:within />
    {:else if shownView === 'ranges'}
      <Asking label="Reading the weights…" ask={readAll}>{@render table()}</Asking>
    {:else}
      {@render table()}
    {/if}
  </div>
  {#if isWide && shownView === 'sizes'}<Treemap {session} bind:within />{/if}
</div>

{#snippet table()}
  <Table
    label="Weights"
    {columns}
    {source}
    bind:sorting
    nameOf={({ name }) => name}
    emptyText={filter ? 'No tensor matches.' : 'This model holds no tensors.'}
    onpick={({ element }) => session.goTo(element)}
    onmove={({ element }) => session.select(element, { reveal: true })}
  >
    {#snippet cell(row, column)}
      {#if column === 'name'}
        {#if row.error}
          <span class="hbox warning" title={asSentence(row.error)}>
            <Icon name="warning" size={13} />
          </span>
        {/if}
        <Name text={row.name} />
      {:else if column === 'layer'}
        <span class="layer hbox muted"><Name text={row.layer} /></span>
      {:else if column === 'min' || column === 'max'}
        {formatMeasure(row.extremes?.[column] ?? null, 3)}
      {:else if column === 'spread'}
        {#if row.extremes?.spread}
          <span title="The widest channel’s largest magnitude over the narrowest’s">
            {formatMeasure(row.extremes.spread, 3)}×
          </span>
        {/if}
      {:else if column === 'elements'}
        {formatCount(row.elements)}
      {:else if column === 'scheme' && row.isLargeUncompressed}
        <span class="warning ellipsis">not compressed</span>
      {:else if column === 'scheme' && !row.scheme}
        <span class="muted ellipsis">plain {row.type}</span>
      {:else if column === 'bits'}
        {row.bits === null ? '?' : formatMeasure(row.bits, 3)}
      {:else if column === 'bytes'}
        {row.bytes === null ? '?' : formatBytes(row.bytes)}
      {:else}
        <span class="muted ellipsis">{row[column]}</span>
      {/if}
    {/snippet}
  </Table>
{/snippet}

<style>
  .halves {
    grid-template-columns: minmax(0, 2fr) minmax(0, 1fr);
  }

  .layer {
    min-width: 0;
  }

  .field {
    height: 26px;
  }

  header span {
    flex: none;
  }

  label {
    flex: none;
    gap: 6px;
    padding: 2px 12px;
    font-size: 12px;
  }
</style>
