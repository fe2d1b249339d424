<script lang="ts">
  import { max, scaleLinear, scaleSymlog } from 'd3';
  import type { Distribution } from '$contract/weights-api';
  import { formatCount, formatMeasure } from '$contract/wording';

  interface Props {
    distribution: Distribution;
    height: number;
    /** The values from its left edge to its right, where that is more than its own. */
    range?: readonly [number, number];
  }

  const { distribution, height, range }: Props = $props();

  /** A few bins stay bars, in the middle, rather than fill the chart. */
  const MIN_SLOTS = 16;

  let width = $state(0);
  let isLogarithmic = $state(false);
  let hovered = $state<number>();

  const { start, width: binWidth, counts, isOfIntegers } = $derived(distribution.histogram);
  const isConstant = $derived(distribution.min === distribution.max);
  const places = $derived(
    range && !isConstant ? (range[1] - range[0]) / binWidth : Math.max(counts.length, MIN_SLOTS),
  );
  const step = $derived(width / places);
  const left = $derived.by(() => {
    if (!range || range[0] === range[1]) return (step * (places - counts.length)) / 2;
    return Math.min((width * (start - range[0])) / (range[1] - range[0]), width - step);
  });
  const caption = $derived.by(() => {
    if (isConstant) return `every finite value is ${formatMeasure(distribution.min)}`;
    return hovered === undefined ? `bins of ${formatMeasure(binWidth, 3)}` : describe(hovered);
  });
  const barHeight = $derived(
    (isLogarithmic ? scaleSymlog() : scaleLinear())
      .domain([0, max(counts) ?? 1])
      .range([0, height]),
  );
  const zero = $derived(-start / binWidth + (isOfIntegers && binWidth === 1 ? 0.5 : 0));

  function describe(bin: number): string {
    const from = start + bin * binWidth;
    const to = from + binWidth - Number(isOfIntegers);
    const [low, high] = [from, to].map((edge) => formatMeasure(edge));
    return `${low === high ? low : `${low} … ${high}`}: ${formatCount(counts[bin])}`;
  }

  function hover({ offsetX }: PointerEvent): void {
    const bin = Math.floor((offsetX - left) / step);
    hovered = bin in counts ? bin : undefined;
  }
</script>

<figure bind:clientWidth={width}>
  <svg
    {height}
    role="img"
    aria-label="Histogram"
    onpointermove={hover}
    onpointerleave={() => (hovered = undefined)}
  >
    {#if !isConstant && zero > 0 && zero < counts.length}
      <line x1={left + zero * step} x2={left + zero * step} y2={height} />
    {/if}
    {#each counts as count, bin (bin)}
      {#if count > 0}
        <!-- An outlier's bar stays high enough to see. -->
        {const size = $derived(Math.max(barHeight(count), 2))}
        <rect
          class={{ hovered: bin === hovered }}
          x={left + bin * step + step * 0.1}
          y={height - size}
          width={Math.max(step * 0.8, 0.5)}
          height={size}
        />
      {/if}
    {/each}
  </svg>
  <figcaption>
    <span class="ellipsis">
      {caption}
    </span>
    <button
      class="link"
      title="The scale of the counts"
      onclick={() => (isLogarithmic = !isLogarithmic)}
    >
      {isLogarithmic ? 'log' : 'linear'}
    </button>
  </figcaption>
</figure>

<style>
  svg {
    display: block;
    width: 100%;
    border-bottom: 1px solid var(--border);
    box-sizing: content-box;
  }

  line {
    stroke: var(--muted);
    stroke-dasharray: 2 3;
    opacity: 0.6;
  }

  rect {
    fill: var(--chart);
  }

  .hovered {
    fill: var(--text);
  }
</style>
