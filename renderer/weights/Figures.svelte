<!-- A tensor's histogram and statistics, in the form that is chosen. -->
<script lang="ts">
  import { TENSOR_FORMS } from '$contract/weights-api';
  import { formatCount, formatMeasure, formatShare } from '$contract/wording';
  import type { RemoteDocument } from '../app/bridge';
  import Asking from '../controls/Asking.svelte';
  import Segments from '../controls/Segments.svelte';
  import Histogram from './Histogram.svelte';
  import type { TensorViewState } from './tensor-view-state.svelte';

  interface Props {
    document: RemoteDocument;
    look: TensorViewState;
    chartHeight: number;
  }

  const { document, look, chartHeight }: Props = $props();

  const HEIGHT_OF_TEXT = 87;

  const { tensor } = $derived(look);
  const forms = $derived(
    TENSOR_FORMS.flatMap((form) => look.forms.filter((is) => is.form === form)),
  );
  const choices = $derived(Object.fromEntries(forms.map(({ form, label }) => [form, label])));
</script>

{#if look.forms.length > 1}
  <div class="form hbox">
    <Segments label="Form" {choices} bind:current={look.form} />
    <span class="muted ellipsis" title={tensor.type}>{tensor.type}</span>
  </div>
{:else if tensor.caution}
  <p class="caution">As stored: {tensor.caution}.</p>
{/if}
{#if tensor.content !== 'text'}
  <div>
    <Asking
      label="Reading…"
      height="{chartHeight + HEIGHT_OF_TEXT}px"
      ask={() => document.weights.statistics(tensor)}
    >
      {#snippet children({ count, zeros, nans, infinities, distribution })}
        {#if distribution}
          <Histogram {distribution} height={chartHeight} />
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
  </div>
{/if}

<style>
  .form {
    justify-content: space-between;
    gap: 8px;
  }

  .form span {
    font: 11px var(--mono);
  }

  .caution {
    font-size: 11px;
  }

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
    font: 11.5px/1.5 var(--mono);
    text-align: right;
  }
</style>
