<!-- The bytes that are alive along a run, as a slider over its operations. -->
<script lang="ts">
  import { area, bisectCenter, curveStepAfter, line, scaleLinear } from 'd3';
  import type { MemoryPoint, MemoryReport } from '$contract/measures-api';
  import { formatBytes, formatCount } from '$contract/wording';
  import { clamp } from '../canvas/geometry';
  import { hasModifier } from '../commands/keys';

  interface Props {
    report: MemoryReport;
    /** The step that is chosen or under the pointer, once it is known. */
    point: MemoryPoint | undefined;
    step: number;
    onhover(step: number | undefined): void;
    onmove(step: number): void;
    onpick(step: number): void;
  }

  const { report, point, step, onhover, onmove, onpick }: Props = $props();

  const MARGIN = { left: 54, right: 12, top: 22, bottom: 20 };
  /** The pointer takes the highest step that is this near, so that a thin spike can be hit. */
  const REACH = 2;
  const PAGES = 25;
  const LABEL_WIDTH = 110;

  let width = $state(0);
  let height = $state(0);

  const { steps, peakStep, chart } = $derived(report);
  const peakBytes = $derived(chart.bytes[chart.step.indexOf(peakStep)]);
  const [right, bottom] = $derived([width - MARGIN.right, height - MARGIN.bottom]);
  const x = $derived(scaleLinear([0, steps], [MARGIN.left, right]));
  const y = $derived(scaleLinear([0, peakBytes || 1], [bottom, MARGIN.top]));
  /** Each part's start, and the end of the last. */
  const corners = $derived(
    [...chart.bytes, chart.bytes[chart.bytes.length - 1]].map((bytes, part): [number, number] => [
      x((part * steps) / chart.bytes.length),
      y(bytes),
    ]),
  );
  const stepTicks = $derived(x.ticks(width / 110).filter((tick) => tick > 0 && tick % 1 === 0));
  const byteTicks = $derived(y.ticks(Math.max(height / 55, 2)).filter(Number.isInteger));

  const middleOf = (each: number): number => x(each + 0.5);

  function stepAt({ offsetX }: MouseEvent): number {
    const partAt = (at: number): number => bisectCenter(chart.step, x.invert(at) - 0.5);
    let best = partAt(offsetX);
    for (let part = partAt(offsetX - REACH); part <= partAt(offsetX + REACH); part++) {
      if (chart.bytes[part] > chart.bytes[best] || chart.step[part] === peakStep) best = part;
    }
    return chart.step[best];
  }

  function press(event: KeyboardEvent): void {
    const page = Math.ceil(steps / PAGES);
    const targets: Record<string, number | undefined> = {
      ArrowLeft: step - 1,
      ArrowRight: step + 1,
      ArrowUp: peakStep,
      PageUp: step - page,
      PageDown: step + page,
      Home: 0,
      End: steps - 1,
    };
    const target = targets[event.key];
    if (hasModifier(event)) return;
    if (event.key === 'Enter') onpick(step);
    else if (target === undefined) return;
    else onmove(clamp(target, 0, steps - 1));
    event.preventDefault();
  }
</script>

<div
  role="slider"
  tabindex="0"
  aria-label="Live bytes along the run. Up goes to the peak, and Enter to the operation."
  aria-valuemin={1}
  aria-valuemax={steps}
  aria-valuenow={step + 1}
  aria-valuetext={point && `${point.text} at ${point.operation.label}`}
  bind:clientWidth={width}
  bind:clientHeight={height}
  onpointermove={(event) => onhover(stepAt(event))}
  onpointerleave={() => onhover(undefined)}
  onclick={(event) => onpick(stepAt(event))}
  onkeydown={press}
>
  {#if right > MARGIN.left && bottom > MARGIN.top}
    <svg aria-hidden="true">
      {#each byteTicks as tick (tick)}
        <line class="grid" x1={MARGIN.left} x2={right} y1={y(tick)} y2={y(tick)} />
        <text class="bytes" x={MARGIN.left - 7} y={y(tick)}>{formatBytes(tick)}</text>
      {/each}
      {#each stepTicks as tick (tick)}
        {#if middleOf(tick - 1) < right - MARGIN.right}
          <text x={middleOf(tick - 1)} y={height - 6}>{formatCount(tick)}</text>
        {/if}
      {/each}
      <path class="area" d={area().curve(curveStepAfter).y0(bottom)(corners)} />
      <path class="top" d={line().curve(curveStepAfter)(corners)} />

      <line class="cursor" x1={middleOf(step)} x2={middleOf(step)} y1={MARGIN.top} y2={bottom} />
      <circle class="peak" cx={middleOf(peakStep)} cy={y(peakBytes)} r="3.5" />
      <text
        class="peak"
        x={clamp(middleOf(peakStep), MARGIN.left + LABEL_WIDTH / 3, width - LABEL_WIDTH / 2)}
        y={y(peakBytes) - 8}
      >
        Peak {report.peak}
      </text>
      {#if point}<circle class="point" cx={middleOf(point.step)} cy={y(point.bytes)} r="3.5" />{/if}
    </svg>
  {/if}
</div>

<style>
  div {
    position: relative;
    min-width: 0;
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
    font-variant-numeric: tabular-nums;
    text-anchor: middle;
  }

  .bytes {
    text-anchor: end;
    dominant-baseline: middle;
  }

  .grid {
    stroke: var(--border);
  }

  .area {
    fill: var(--chart);
    opacity: 0.22;
  }

  .top {
    fill: none;
    stroke: var(--chart);
    stroke-linejoin: round;
  }

  .cursor {
    stroke: var(--text);
    stroke-dasharray: 2 3;
  }

  circle {
    stroke: var(--panel);
    stroke-width: 1.5;
  }

  circle.peak {
    fill: var(--chart);
  }

  text.peak,
  .point {
    fill: var(--text);
    font-weight: 600;
  }
</style>
