<!-- Every tensor in a table, beside a treemap of where the bytes are. The treemap narrows the table. -->
<script lang="ts">
  import type { Sorting } from '$contract/lists';
  import { THE_MODEL, type ElementRef } from '$contract/element';
  import type { CompressionOverview, WeightColumn, WeightRow } from '$contract/weights-api';
  import { asSentence, counted, formatBytes, formatCount, formatMeasure } from '$contract/wording';
  import Icon from '../controls/Icon.svelte';
  import Name from '../controls/Name.svelte';
  import type { RowSource } from '../controls/rows';
  import Table, { type Column } from '../controls/Table.svelte';
  import type { Session } from '../session/session.svelte';
  import Treemap from './Treemap.svelte';

  const { session }: { session: Session } = $props();

  const COLUMNS: readonly Column<WeightColumn>[] = [
    { key: 'name', title: 'Name', width: 'minmax(70px, 2.4fr)' },
    { key: 'type', title: 'Type', width: 'minmax(48px, 0.7fr)' },
    { key: 'shape', title: 'Shape', width: 'minmax(50px, 1.3fr)' },
    { key: 'scheme', title: 'Compression', width: 'minmax(84px, 2.4fr)' },
    { key: 'bits', title: 'Bits', width: '32px', isNumeric: true },
    { key: 'user', title: 'Read by', width: 'minmax(40px, 1fr)' },
    { key: 'elements', title: 'Elements', width: '78px', isNumeric: true },
    { key: 'bytes', title: 'Size', width: '54px', isNumeric: true },
  ];
  /** A narrower table leaves out the columns that say least. */
  const FULL_WIDTH = 560;
  const COMPRESSION_WIDTH = 200;

  let filter = $state('');
  let within = $state.raw<ElementRef>(THE_MODEL);
  let sorting = $state.raw<Sorting<WeightColumn>>({ column: 'bytes', isDescending: true });
  let totals = $state('');
  let width = $state(FULL_WIDTH);
  let onlyLargeUncompressed = $state(false);
  let overview = $state.raw<CompressionOverview>();

  $effect(() => {
    void session.document.weights.compression().then((answer) => (overview = answer));
  });

  const columns = $derived.by(() => {
    const hasCompressed = overview?.hasCompressed ?? false;
    const isWide = width >= FULL_WIDTH + (hasCompressed ? COMPRESSION_WIDTH : 0);
    const hasRoomForTypes = !hasCompressed || width >= FULL_WIDTH;
    const isShown: Partial<Record<WeightColumn, boolean>> = {
      type: hasRoomForTypes,
      shape: hasRoomForTypes,
      scheme: hasCompressed,
      bits: hasCompressed,
      user: isWide && session.hasGraph,
      elements: isWide,
    };
    return COLUMNS.filter(({ key }) => isShown[key] ?? true);
  });
  const source = $derived.by((): RowSource<WeightRow> => {
    const query = { filter, within, sorting, onlyLargeUncompressed };
    return async (range) => {
      const page = await session.document.weights.rows(query, range);
      totals = `${counted(page.total, 'tensor')} · ${formatBytes(page.bytes)}`;
      return page;
    };
  });
</script>

<div class="halves">
  <div class="vbox" bind:clientWidth={width}>
    <header class="table-controls hbox">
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
          <span class="muted ellipsis" title={row[column]}>{row[column]}</span>
        {/if}
      {/snippet}
    </Table>
  </div>
  <Treemap {session} bind:within />
</div>

<style>
  @container (width < 560px) {
    .halves {
      grid-template: minmax(0, 3fr) minmax(0, 2fr) / minmax(0, 1fr);
    }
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
