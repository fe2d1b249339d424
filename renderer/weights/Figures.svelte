<!-- A tensor's histogram and statistics. -->
<script lang="ts">
  import type { TensorFacts } from '$contract/weights-api';
  import { formatCount, formatMeasure, formatShare } from '$contract/wording';
  import type { RemoteDocument } from '../app/bridge';
  import Asking from '../controls/Asking.svelte';
  import Histogram from './Histogram.svelte';

  interface Props {
    document: RemoteDocument;
    tensor: TensorFacts;
    chartHeight: number;
  }

  const { document, tensor, chartHeight }: Props = $props();

  const HEIGHT_OF_TEXT = 87;
</script>

<Asking
  label="Reading…"
  height="{chartHeight + HEIGHT_OF_TEXT}px"
  ask={() => document.weights.statistics(tensor)}
>
  {#snippet children({ count, zeros, nans, infinities, distribution })}
    {#if distribution}
      <Histogram histogram={distribution.histogram} height={chartHeight} />
    {:else}
      <p>{count === 0 ? 'It is empty, and has no statistics.' : 'It has no finite value.'}</p>
    {/if}
    <dl>
      {#if distribution}
        {const { min, max, mean, deviation } = $derived(distribution)}
        <dt>{tensor.content === 'complex' ? 'magnitude' : 'min … max'}</dt>
        <dd title="{min} … {max}">{formatMeasure(min)} … {formatMeasure(max)}</dd>
        <dt>mean ± std</dt>
        <dd title="{mean} ± {deviation}">
          {formatMeasure(mean, 3)} ± {formatMeasure(deviation, 3)}
        </dd>
      {/if}
      {#if count > 0}
        <dt>zeros · NaN · Inf</dt>
        <dd
          class={{ warning: nans + infinities > 0 }}
          title="{formatCount(zeros)} of {formatCount(count)} are zero"
        >
          {formatShare(zeros, count)} · {formatCount(nans)} · {formatCount(infinities)}
        </dd>
      {/if}
    </dl>
  {/snippet}
</Asking>

<style>
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 4px 10px;
    margin: 4px 0 0;
    font-size: 12px;
  }

  dt,
  p {
    color: var(--muted);
  }

  dd {
    margin: 0;
    font: 11.5px/1.5 var(--mono);
    text-align: right;
  }

  .warning {
    color: var(--warning);
  }
</style>
