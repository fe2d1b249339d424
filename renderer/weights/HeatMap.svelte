<script lang="ts">
  import { interpolateRgbBasis, max, min, rgb, scaleDiverging, scaleSequential } from 'd3';
  import type { ColourScheme } from '$contract/picture/palette';
  import type { SliceTable } from '$contract/tensor-slice';
  import type { HeatMap } from '$contract/weights-api';
  import { formatMeasure } from '$contract/wording';
  import { appearance } from '../app/appearance.svelte';

  const { map, table }: { map: HeatMap; table: SliceTable } = $props();

  /** The colours from the most negative through zero to the most positive. */
  const RAMPS: Record<ColourScheme, readonly string[]> = {
    light: ['#123f9c', '#5c93ea', '#f7f8fa', '#f08f56', '#a3290f'],
    dark: ['#b5d4ff', '#3f7ce0', '#15171c', '#e06a2e', '#ffd9a8'],
  };
  const NOT_FINITE = '#1fd15f';
  const STEPS = 256;

  let canvas: HTMLCanvasElement;
  let hovered = $state<number>();

  // A single column is laid on its side, which leaves its cells in their order.
  const across = $derived(map.columns === 1 ? map.rows : map.columns);
  const down = $derived(map.columns === 1 ? 1 : map.rows);

  const finite = $derived(map.cells.filter(Number.isFinite));
  const [low, high] = $derived([min(finite) ?? 0, max(finite) ?? 0]);
  const reach = $derived(Math.max(-low, high));
  const isSigned = $derived(low < 0 && high > 0);
  const ramp = $derived.by(() => {
    const colours = RAMPS[appearance.scheme];
    return isSigned ? colours : high > 0 ? colours.slice(2) : colours.slice(0, 3);
  });
  const ends = $derived(isSigned ? [-reach, reach] : [low, high]);

  $effect(() => {
    const stepAt = (fraction: number): number => Math.round(fraction * (STEPS - 1));
    const stepOf = isSigned
      ? scaleDiverging([-reach, 0, reach], stepAt)
      : scaleSequential([low, high], stepAt);
    const colourAt = interpolateRgbBasis([...ramp]);
    const colours = Array.from({ length: STEPS }, (_, step) => rgb(colourAt(step / (STEPS - 1))));
    const image = new ImageData(across, down);
    map.cells.forEach((value, cell) => {
      const { r, g, b } = Number.isFinite(value) ? colours[stepOf(value)] : rgb(NOT_FINITE);
      image.data.set([r, g, b, 255], cell * 4);
    });
    [canvas.width, canvas.height] = [across, down];
    canvas.getContext('2d')?.putImageData(image, 0, 0);
  });

  function hover({ offsetX, offsetY }: PointerEvent): void {
    const column = Math.min(Math.floor((offsetX / canvas.clientWidth) * across), across - 1);
    const cell = Math.floor((offsetY / canvas.clientHeight) * down) * across + column;
    hovered = cell in map.cells ? cell : undefined;
  }

  function describe(cell: number): string {
    const { columns, rowsInCell, columnsInCell, cells } = map;
    const row = Math.floor(cell / columns) * rowsInCell;
    const place = `[${table.indexesOf(row, (cell % columns) * columnsInCell).join(', ')}]`;
    const value = formatMeasure(cells[cell]);
    return rowsInCell * columnsInCell > 1 ? `near ${place}: ${value}` : `${place}: ${value}`;
  }
</script>

<figure class="vbox">
  <div class={['plot', { strip: down === 1 }]} role="img" aria-label="Heat map">
    <canvas bind:this={canvas} onpointermove={hover} onpointerleave={() => (hovered = undefined)}
    ></canvas>
  </div>
  <p class="caption">
    {formatMeasure(ends[0], 3)}
    <span class="ramp" style:background="linear-gradient(to right, {ramp.join()})"></span>
    {formatMeasure(ends[1], 3)}
    {#if finite.length < map.cells.length}
      <span class="swatch" style:background={NOT_FINITE}></span> NaN, Inf
    {/if}
  </p>
  <figcaption>
    {#if hovered !== undefined}
      {describe(hovered)}
    {:else if map.rowsInCell * map.columnsInCell > 1}
      each cell: the most extreme of {map.rowsInCell}×{map.columnsInCell}
    {:else}
      {table.rows}×{table.columns} values
    {/if}
  </figcaption>
</figure>

<style>
  .strip {
    max-height: 56px;
  }

  canvas {
    position: absolute;
    width: 100%;
    height: 100%;
    image-rendering: pixelated;
  }

  .ramp {
    flex: 1;
    height: 6px;
    border-radius: 3px;
  }

  .swatch {
    width: 8px;
    height: 8px;
    border-radius: 2px;
  }

  figcaption {
    margin-top: 0;
  }
</style>
