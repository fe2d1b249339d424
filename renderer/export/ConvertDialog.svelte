<script lang="ts">
  import { sum } from 'd3';
  import { CONVERTIBLE_MEASURE } from '$contract/outputs-api';
  import type { ConversionReport, UnsupportedOperator } from '$contract/outputs-api';
  import type { ConversionChoices } from '$contract/saving';
  import { asSentence, counted, formatCount, printable } from '$contract/wording';
  import FormDialog from '../controls/FormDialog.svelte';
  import type { Session } from '../session/session.svelte';
  import { stemOf } from './outputs';

  const { session, onclose }: { session: Session; onclose(): void } = $props();

  const { analyses } = $derived(session);
  const report = $derived(analyses.conversion.report);
  const canSave = $derived(report?.unsupported.length === 0 && report.error === undefined);

  function choicesOf({ opset, anySize }: ConversionReport): ConversionChoices {
    return { opset, anySize };
  }

  function summarise({ unsupported, error }: ConversionReport): string {
    if (error) return asSentence(error);
    const count = sum(unsupported, ({ count }) => count);
    if (count === 0) return 'Every operation has an exact counterpart.';
    return `${counted(count, 'operation')} cannot be converted, and so neither can the model.`;
  }

  async function show({ first }: UnsupportedOperator): Promise<void> {
    // The dialog closes at this click, and its props go with it.
    const host = session;
    await host.stage.colourBy(CONVERTIBLE_MEASURE);
    await host.goTo(first.element);
  }

  function save(): void {
    if (!report) return;
    void session.save({ what: 'conversion', kind: 'onnx', ...choicesOf(report) }, stemOf(session));
  }
</script>

<FormDialog title="Convert to ONNX" {canSave} onsave={save} {onclose}>
  {#if report}
    <span>Opset</span>
    <select
      class="field"
      aria-label="Opset"
      bind:value={
        () => report.opset, (opset) => analyses.conversion.run({ ...choicesOf(report), opset })
      }
    >
      {#each report.opsets as opset (opset)}<option value={opset}>{opset}</option>{/each}
    </select>
    <label class="wide">
      <input
        type="checkbox"
        bind:checked={
          () => report.anySize,
          (anySize) => analyses.conversion.run({ ...choicesOf(report), anySize })
        }
      />
      Take images of any height and width
    </label>
    <p role="status">{summarise(report)}</p>
    {#if report.unsupported.length > 0}
      <div class="wide" role="group" aria-label="Obstacles">
        {#each report.unsupported as unsupportedOperator, index (index)}
          <button class="problem" onclick={() => show(unsupportedOperator)}>
            <strong>{printable(unsupportedOperator.operator)}</strong>
            ×{formatCount(unsupportedOperator.count)}
            <span>{asSentence(unsupportedOperator.reason)}</span>
          </button>
        {/each}
      </div>
    {/if}
  {:else}
    <p role="status">Looking at the operations…</p>
  {/if}
</FormDialog>

<style>
  select {
    width: 72px;
  }

  div {
    display: grid;
    gap: 4px;
    max-height: 280px;
    overflow: hidden auto;
    font-size: 12px;
  }

  button {
    padding-block: 5px;
  }

  div span {
    display: block;
    color: var(--muted);
  }
</style>
