<!-- The signal-to-noise ratio of each value in running order, as a slider over them. -->
<script lang="ts">
  import { line, max, min, scaleLinear } from 'd3';
  import { formatRatio, type SnrChart } from '$contract/run-api';
  import { clamp } from '../canvas/geometry';
  import { hasModifier } from '../commands/keys';
  import Name from '../controls/Name.svelte';

  const { chart, onpick }: { chart: SnrChart; onpick(value: number): void } = $props();

  const MARGIN = { left: 48, right: 12, top: 10, bottom: 8 };
  /** Equal values have no ratio, and stand this far above the highest one, in pixels. */
  const EQUAL_GAP = 16;
  const MAX_DOTS = 80;

  let width = $state(0);
  let height = $state(0);
  let hovered = $state<number>();
  let chosen = $state<number>();

  const { ratios, values, names, divergence } = $derived(chart);
  const last = $derived(ratios.length - 1);
  const current = $derived(hovered ?? chosen ?? (divergence < 0 ? last : divergence));
  const [right, bottom] = $derived([width - MARGIN.right, height - MARGIN.bottom]);
  const finite = $derived(ratios.filter(Number.isFinite));
  const hasEqual = $derived(ratios.includes(Infinity));
  const x = $derived(scaleLinear([0, last || 1], [MARGIN.left + 4, right]));
  const y = $derived(
    scaleLinear(
      [Math.min(min(finite) ?? 0, 0), Math.max(max(finite) ?? 0, 10)],
      [bottom, MARGIN.top + (hasEqual ? EQUAL_GAP : 0)],
    )
      .nice(4)
      .clamp(true),
  );
  const points = $derived(
    [...ratios].map((ratio, part): [number, number] => [
      x(part),
      ratio === Infinity ? MARGIN.top : y(ratio),
    ]),
  );

  function partAt({ offsetX }: MouseEvent): number {
    return clamp(Math.round(x.invert(offsetX)), 0, last);
  }

  function pick(part: number): void {
    chosen = part;
    onpick(values[part]);
  }

  function press(event: KeyboardEvent): void {
    const targets: Record<string, number | undefined> = {
      ArrowLeft: current - 1,
      ArrowRight: current + 1,
      Home: 0,
      End: last,
    };
    const target = targets[event.key];
    if (hasModifier(event)) return;
    if (event.key === 'Enter') pick(current);
    else if (target === undefined) return;
    else [chosen, hovered] = [clamp(target, 0, last), undefined];
    event.preventDefault();
  }
</script>

<figure class="vbox">
  {#if last >= 0}
    <div
      role="slider"
      tabindex="0"
      aria-label="Signal to noise along the model. Enter goes to the value."
      aria-valuemin={1}
      aria-valuemax={last + 1}
      aria-valuenow={current + 1}
      aria-valuetext="{formatRatio(ratios[current])} at {names[current]}"
      bind:clientWidth={width}
      bind:clientHeight={height}
      onpointermove={(event) => (hovered = partAt(event))}
      onpointerleave={() => (hovered = undefined)}
      onclick={(event) => pick(partAt(event))}
      onkeydown={press}
    >
      {#if right > MARGIN.left && bottom > MARGIN.top + EQUAL_GAP}
        <svg aria-hidden="true">
          {#each finite.length > 0 ? y.ticks(Math.max(height / 45, 2)) : [] as tick (tick)}
            {@render level(`${tick} dB`, y(tick))}
          {/each}
          {#if hasEqual}{@render level('equal', MARGIN.top)}{/if}
          <line class="cursor" x1={x(current)} x2={x(current)} y1={MARGIN.top} y2={bottom} />
          <path d={line()(points)} />
          {#each points as [cx, cy], part (part)}
            {#if part === divergence || part === current}
              <circle class={part === divergence ? 'divergence' : 'current'} {cx} {cy} r="4" />
            {:else if points.length <= MAX_DOTS}
              <circle {cx} {cy} r="2" />
            {/if}
          {/each}
        </svg>
      {/if}
    </div>
    <figcaption><Name text={names[current]} /><b>{formatRatio(ratios[current])}</b></figcaption>
  {/if}
</figure>

{#snippet level(text: string, at: number)}
  <line class="grid" x1={MARGIN.left} x2={right} y1={at} y2={at} />
  <text x={MARGIN.left - 6} y={at}>{text}</text>
{/snippet}

<style>
  figure {
    min-width: 0;
    padding: 4px 0 6px 4px;
  }

  div {
    position: relative;
    flex: 1;
    border-radius: var(--radius);
    cursor: pointer;
  }

  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    pointer-events: none;
  }

  text {
    fill: var(--muted);
    font-size: 10.5px;
    text-anchor: end;
    dominant-baseline: middle;
  }

  figcaption {
    padding: 0 12px 0 8px;
  }

  b {
    color: var(--text);
  }

  .grid {
    stroke: var(--border);
  }

  .cursor {
    stroke: var(--text);
    stroke-dasharray: 2 3;
  }

  path {
    fill: none;
    stroke: var(--chart);
    stroke-width: 1.5;
    stroke-linejoin: round;
  }

  circle {
    fill: var(--chart);
  }

  .current {
    fill: var(--text);
  }

  .divergence {
    fill: var(--error);
  }
</style>
