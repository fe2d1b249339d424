<!-- Each channel as a bar from its least to its greatest value. -->
<script lang="ts">
  import { max, maxIndex, min, scaleLinear } from 'd3';
  import type { ChannelRanges } from '$contract/weights-api';
  import { formatMeasure } from '$contract/wording';

  const { ranges, channels }: { ranges: ChannelRanges; channels: number } = $props();

  const MARGIN = { left: 46, block: 7 };

  let width = $state(0);
  let height = $state(0);
  let hovered = $state<number>();

  const bands = $derived(ranges.min.length);
  const step = $derived((width - MARGIN.left) / bands);
  const y = $derived(
    scaleLinear(
      [min(ranges.min) ?? 0, max(ranges.max) ?? 0],
      [height - MARGIN.block, MARGIN.block],
    ).nice(4),
  );
  const widest = $derived(maxIndex(ranges.min, (_, band) => spanOf(band)));

  function spanOf(band: number): number {
    return ranges.max[band] - ranges.min[band] || 0;
  }

  function barOf(band: number): string {
    if (Number.isNaN(ranges.min[band])) return '';
    const x = MARGIN.left + (band + 0.5) * step;
    return `M${x},${y(ranges.min[band]) + 1}V${y(ranges.max[band]) - 1}`;
  }

  function describe(band: number): string {
    const first = band * ranges.channelsInBand;
    const last = Math.min(first + ranges.channelsInBand, channels) - 1;
    const [low, high] = [ranges.min[band], ranges.max[band]].map((end) => formatMeasure(end));
    const range = Number.isNaN(ranges.min[band]) ? 'nothing finite' : `${low} … ${high}`;
    return `${first === last ? first : `${first}–${last}`}: ${low === high ? low : range}`;
  }

  function hover({ offsetX }: PointerEvent): void {
    const band = Math.floor((offsetX - MARGIN.left) / step);
    hovered = band in ranges.min ? band : undefined;
  }
</script>

<figure class="vbox">
  <div bind:clientWidth={width} bind:clientHeight={height}>
    <svg
      role="img"
      aria-label="Range of each channel"
      onpointermove={hover}
      onpointerleave={() => (hovered = undefined)}
    >
      {#if width > MARGIN.left}
        {#each y.ticks(4) as tick (tick)}
          <line x1={MARGIN.left} x2={width} y1={y(tick)} y2={y(tick)} />
          <text x={MARGIN.left - 6} y={y(tick)}>{formatMeasure(tick)}</text>
        {/each}
        <g stroke-width={step > 3 ? Math.min(step * 0.7, 24) : Math.max(step, 1)}>
          <path d={Array.from(ranges.min.keys(), barOf).join('')} />
          {#if hovered !== undefined}<path class="hovered" d={barOf(hovered)} />{/if}
        </g>
      {/if}
    </svg>
  </div>
  <figcaption>
    {#if hovered !== undefined}
      channel {describe(hovered)}
    {:else if spanOf(widest) > 0}
      widest, channel {describe(widest)}
    {:else}
      one value a channel
    {/if}
  </figcaption>
</figure>

<style>
  div {
    position: relative;
    flex: 1;
  }

  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    overflow: visible;
  }

  line {
    stroke: var(--border);
  }

  text {
    fill: var(--muted);
    font-size: 10.5px;
    text-anchor: end;
    dominant-baseline: middle;
  }

  path {
    stroke: var(--chart);
  }

  .hovered {
    stroke: var(--text);
  }
</style>
