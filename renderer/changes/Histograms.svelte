<!-- A weight's histograms before and after, over one range, so that they can be compared by eye. -->
<script lang="ts">
  import type { Statistics, TensorFacts } from '$contract/weights-api';
  import { formatMeasure } from '$contract/wording';
  import Asking from '../controls/Asking.svelte';
  import type { Session } from '../session/session.svelte';
  import Histogram from '../weights/Histogram.svelte';
  import { TensorViewState } from '../weights/tensor-view-state.svelte';
  import TensorDialog from '../weights/TensorDialog.svelte';

  interface Props {
    session: Session;
    tensors: readonly [before: TensorFacts, after: TensorFacts];
  }

  const { session, tensors }: Props = $props();

  const CHART_HEIGHT = 44;

  const { document } = $derived(session);
  let enlarged = $state<TensorViewState>();

  function showChannels(tensor: TensorFacts): void {
    enlarged = new TensorViewState([tensor]);
    enlarged.view = 'channels';
  }

  function rangeOf(both: readonly Statistics[]): [number, number] {
    const ends = both.flatMap(({ distribution }) => {
      if (!distribution) return [];
      const { start, width, counts } = distribution.histogram;
      return distribution.min === distribution.max
        ? [start]
        : [start, start + width * counts.length];
    });
    return [Math.min(...ends), Math.max(...ends)];
  }
</script>

{#snippet chart(title: string, { distribution }: Statistics, range: [number, number])}
  <h3>
    {title}
    <span class="muted mono">
      {distribution
        ? `${formatMeasure(distribution.min, 3)} … ${formatMeasure(distribution.max, 3)}`
        : 'no finite value'}
    </span>
  </h3>
  {#if distribution}<Histogram {distribution} height={CHART_HEIGHT} {range} />{/if}
{/snippet}

<div class="outlined" role="group" aria-label="Histograms before and after">
  <Asking label="Reading…" ask={() => document.weights.statistics(tensors[0])}>
    {#snippet children(before)}
      <Asking label="Reading…" ask={() => document.weights.statistics(tensors[1])}>
        {#snippet children(after)}
          {const range = $derived(rangeOf([before, after]))}
          {@render chart('Before', before, range)}
          {@render chart('After', after, range)}
        {/snippet}
      </Asking>
    {/snippet}
  </Asking>
  <p>
    <span class="muted">Channel ranges</span>
    {#each ['before', 'after'] as side, index (side)}
      <button
        class="link"
        aria-label="Channel ranges {side}"
        onclick={() => showChannels(tensors[index])}
      >
        {side}
      </button>
    {/each}
  </p>
</div>
{#if enlarged}
  <TensorDialog {session} look={enlarged} onclose={() => (enlarged = undefined)} />
{/if}

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    min-height: 212px;
    margin: 4px 0;
    padding: 7px 10px;
  }

  h3,
  p {
    display: flex;
    gap: 12px;
    justify-content: space-between;
    font-size: 12px;
  }

  p span {
    flex: 1;
  }
</style>
