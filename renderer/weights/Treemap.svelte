<!-- Where the bytes are. A click on a tile shows it in the graph and, for a group, goes into it. -->
<script lang="ts">
  import type { ElementRef } from '$contract/element';
  import type { ByteMap, ByteShare } from '$contract/weights-api';
  import { formatBytes, formatShare } from '$contract/wording';
  import { appearance } from '../app/appearance.svelte';
  import Name from '../controls/Name.svelte';
  import Trail from '../controls/Trail.svelte';
  import type { Session } from '../session/session.svelte';
  import { tilesOf } from './tiles';

  let { session, within = $bindable() }: { session: Session; within: ElementRef } = $props();

  const HUES = [
    'layer',
    'normalization',
    'reshaping',
    'pooling',
    'indexing',
    'activation',
  ] as const;
  const ROOM_FOR = { name: { width: 50, height: 17 }, size: { width: 50, height: 33 } };

  let map = $state.raw<ByteMap>();
  let width = $state(0);
  let height = $state(0);

  $effect(() => void session.document.weights.byteMap(within).then((answer) => (map = answer)));

  function pick({ element, isGroup }: ByteShare): void {
    if (!element) return;
    if (isGroup) within = element;
    void session.goTo(element);
  }
</script>

<section class="vbox" aria-label="Bytes by group">
  <header class="hbox">
    <Trail
      label="Treemap level"
      steps={map?.trail ?? []}
      onpick={(element) => (within = element)}
    />
    {map && formatBytes(map.bytes)}
  </header>
  <div class="tiles" bind:clientWidth={width} bind:clientHeight={height}>
    {#if map?.bytes === 0}
      <p class="muted">No bytes of weights to map.</p>
    {:else if map}
      {#each tilesOf(map, width, height) as tile, index (index)}
        {const { label, bytes, element } = $derived(tile.share)}
        {const size = $derived(formatBytes(bytes))}
        {const fits = (room: { width: number; height: number }): boolean =>
          tile.width >= room.width && tile.height >= room.height}
        <button
          class={['tile', { frame: tile.isFrame }]}
          style:left="{tile.x}px"
          style:top="{tile.y}px"
          style:width="{tile.width}px"
          style:height="{tile.height}px"
          style:--hue={appearance.palette.tints[
            element ? HUES[tile.family % HUES.length] : 'other'
          ]}
          style:--depth={tile.depth}
          title="{label}: {size}, {formatShare(bytes, map.bytes)}"
          aria-label="{label}: {size}"
          tabindex={tile.depth === 0 && fits(ROOM_FOR.name) ? 0 : -1}
          disabled={!element}
          onclick={() => pick(tile.share)}
        >
          {#if fits(ROOM_FOR.name)}<Name text={label} />{/if}
          {#if tile.isFrame ? tile.width > 130 : fits(ROOM_FOR.size)}<small>{size}</small>{/if}
        </button>
      {/each}
    {/if}
  </div>
</section>

<style>
  section {
    padding: 0 10px 10px;
  }

  header {
    flex: none;
    gap: 8px;
    height: 38px;
    white-space: nowrap;
    color: var(--muted);
  }

  .tiles {
    position: relative;
    flex: 1;
    min-height: 0;
  }

  .tile {
    position: absolute;
    display: flex;
    flex-direction: column;
    align-items: start;
    overflow: hidden;
    border-radius: 3px;
    background: color-mix(in srgb, var(--hue) calc(30% + var(--depth) * 6%), var(--panel));
    font-size: 11px;
    line-height: 15px;
    opacity: 1;
  }

  .tile > :global(*) {
    max-width: calc(100% - 8px);
    margin: 1px 4px 0;
    white-space: nowrap;
  }

  .tile.frame {
    flex-direction: row;
    justify-content: space-between;
    background: color-mix(in srgb, var(--hue) calc(12% + var(--depth) * 10%), var(--panel));
    font-weight: 600;
  }

  .tile:enabled:hover {
    box-shadow: inset 0 0 0 1.5px var(--hue);
  }

  small {
    flex: none;
    font-size: 10.5px;
    font-weight: 400;
    opacity: 0.75;
  }
</style>
