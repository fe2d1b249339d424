<!-- The chart of live bytes, beside the values that are alive at one of its steps. -->
<script lang="ts">
  import type { Assumptions } from '$contract/assumptions';
  import type { MemoryPoint, MemoryReport } from '$contract/measures-api';
  import { counted, formatCount } from '$contract/wording';
  import EntryLabel from '../controls/EntryLabel.svelte';
  import type { Session } from '../session/session.svelte';
  import LiveChart from './LiveChart.svelte';

  interface Props {
    session: Session;
    report: MemoryReport;
    /** The sizes that the report is for. */
    sizes: Assumptions;
  }

  const { session, report, sizes }: Props = $props();

  let step = $derived(report.peakStep);
  let hovered: number | undefined = $derived(void report);
  let point = $state.raw<MemoryPoint>();

  $effect(() => {
    let isLatest = true;
    void session.document.measures
      .memoryAt(sizes, hovered ?? step)
      .then((answer) => isLatest && (point = answer));
    return () => (isLatest = false);
  });

  function move(to: number): void {
    [step, hovered] = [to, undefined];
  }

  async function pick(at: number): Promise<void> {
    move(at);
    const { operation } = await session.document.measures.memoryAt(sizes, at);
    await session.goTo(operation.element);
  }
</script>

<div class="memory">
  <LiveChart {report} {point} {step} onhover={(at) => (hovered = at)} onmove={move} onpick={pick} />
  {#if point}
    {const { operation, largest, valueCount } = $derived(point)}
    <section aria-label="Live values">
      <p class="caption">
        <span class="ellipsis">
          Step {formatCount(point.step + 1)} of {formatCount(report.steps)}
        </span>
        {#if point.step !== report.peakStep}
          <button class="link" onclick={() => pick(report.peakStep)}>To the peak</button>
        {/if}
      </p>
      <button class="operation hbox hoverable" onclick={() => session.goTo(operation.element)}>
        <EntryLabel entry={operation} />
      </button>
      <p class="caption">
        <span class="ellipsis">{counted(valueCount, 'value')} alive</span><strong>
          {point.text}
        </strong>
      </p>
      <ul>
        {#each largest as value, index (index)}
          <li style:--share={value.share}>
            <button class="hbox hoverable" onclick={() => session.goTo(value.element)}>
              <EntryLabel entry={value} />
            </button>
          </li>
        {/each}
        {#if valueCount > largest.length}
          <li class="more muted">and {formatCount(valueCount - largest.length)} more</li>
        {/if}
      </ul>
    </section>
  {/if}
</div>

<style>
  .memory {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) min(230px, 40%);
    gap: 4px;
    min-height: 0;
    padding: 0 7px 6px 4px;
  }

  section {
    display: flex;
    flex-direction: column;
    min-width: 0;
  }

  .caption,
  .more,
  button.hbox {
    padding: 0 6px;
  }

  strong {
    color: var(--text);
  }

  button.hbox {
    flex: none;
    gap: 7px;
    width: 100%;
    height: 22px;
    border-radius: 4px;
  }

  .operation {
    font-weight: 600;
  }

  ul {
    margin-top: 3px;
    overflow: hidden auto;
  }

  li {
    margin-bottom: 1px;
    border-radius: 4px;
    background: linear-gradient(var(--bar), var(--bar)) left / calc(var(--share, 0) * 100%) 100%
      no-repeat;

    --bar: color-mix(in srgb, var(--chart) 20%, transparent);
  }
</style>
