<!-- A tensor's values, heat map or channel ranges, in whatever room there is. -->
<script lang="ts">
  import { SliceTable } from '$contract/tensor-slice';
  import { formatCount } from '$contract/wording';
  import type { RemoteDocument } from '../app/bridge';
  import Asking from '../controls/Asking.svelte';
  import Segments from '../controls/Segments.svelte';
  import ChannelChart from './ChannelChart.svelte';
  import HeatMap from './HeatMap.svelte';
  import SlicePicker from './SlicePicker.svelte';
  import type { TensorViewState } from './tensor-view-state.svelte';
  import ValueGrid from './ValueGrid.svelte';

  const { document, look }: { document: RemoteDocument; look: TensorViewState } = $props();

  const { tensor, slice, channelAxis } = $derived(look);
</script>

<div class="views vbox">
  <div class="controls hbox">
    <Segments label="View" choices={look.views} bind:current={look.view} />
    {#if look.view !== 'channels' && tensor.shape.length > 0}
      <SlicePicker shape={tensor.shape} bind:slice={look.slice} />
    {:else if tensor.shape.length > 1}
      <select
        class="field compact"
        aria-label="Channel axis"
        bind:value={() => channelAxis, (axis) => (look.axis = axis)}
      >
        {#each tensor.shape as size, axis (axis)}
          <option value={axis}>Axis {axis}, of {formatCount(size)}</option>
        {/each}
      </select>
    {/if}
  </div>
  {#if look.view === 'values'}
    {#key [tensor, slice]}<ValueGrid {document} {tensor} {slice} />{/key}
  {:else if look.view === 'map'}
    <Asking label="Reading…" ask={() => document.weights.heatMap(tensor, slice)}>
      {#snippet children(map)}
        <HeatMap {map} table={new SliceTable(tensor.shape, slice)} />
      {/snippet}
    </Asking>
  {:else}
    <Asking label="Reading…" ask={() => document.weights.channelRanges(tensor, channelAxis)}>
      {#snippet children(ranges)}
        <ChannelChart {ranges} channels={tensor.shape[channelAxis] ?? 1} />
      {/snippet}
    </Asking>
  {/if}
</div>

<style>
  .views {
    gap: 8px;
    min-width: 0;
    height: 100%;
  }

  .controls {
    flex-wrap: wrap;
    gap: 6px 16px;
  }

  select {
    width: auto;
    font-size: 12px;
  }
</style>
