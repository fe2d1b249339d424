<!-- Runs the model, and shows every value, the first NaN and where two models part. -->
<script lang="ts">
  import { noteOnCeiling } from '$contract/run-api';
  import { shell } from '../app/bridge';
  import Icon from '../controls/Icon.svelte';
  import Segments from '../controls/Segments.svelte';
  import WorkStatus from '../controls/WorkStatus.svelte';
  import type { Session } from '../session/session.svelte';
  import Drops from './Drops.svelte';
  import Findings from './Findings.svelte';
  import Inputs from './Inputs.svelte';
  import Values from './Values.svelte';

  const { session }: { session: Session } = $props();

  const LISTS = { drops: 'Signal to noise', values: 'Values' };

  const { running, isComparison, overview } = $derived(session);
  const { report, analysis, shown, asked } = $derived(running);
  const isBusy = $derived(analysis.state.phase === 'running');
  const isReading = $derived(asked.dump !== undefined && asked.against?.kind !== 'run');

  let filter = $state('');

  function swapDumps(): void {
    const { dump, against } = shown;
    if (dump !== undefined && against?.kind === 'file')
      void running.start({ dump: against.file, against: { kind: 'file', file: dump } });
  }
</script>

<div class="split">
  <section class="summary" aria-label="Findings of the run">
    <div class="buttons hbox">
      {#if overview.canBeRun && shown.dump !== undefined}
        <button
          class="button"
          disabled={isBusy}
          onclick={() => running.start({ dump: shown.dump, against: { kind: 'run' } })}
        >
          Compare With a Run
        </button>
      {:else if overview.canBeRun}
        <button
          class={['button', { primary: !report }]}
          disabled={isBusy}
          onclick={() => running.start()}
        >
          <Icon name="run" size={13} />
          {report ? 'Run Again' : isComparison ? 'Run Both' : 'Run'}
        </button>
      {/if}
      {#if !overview.canBeRun || !report}
        <button
          class={['button', { primary: !overview.canBeRun && !report }]}
          disabled={isBusy}
          onclick={() => shell.run('load-dump')}
        >
          {report ? 'Second Dump…' : 'Load Dump…'}
        </button>
      {/if}
      {#if report}<button class="button" onclick={() => running.clear()}>Clear</button>{/if}
    </div>
    <WorkStatus
      work={analysis}
      label={isReading ? 'Reading…' : 'Running…'}
      onstart={() => running.start(asked)}
    />
    {#if report}<Findings {running} {report} />{/if}
    {#if shown.against?.kind === 'file'}
      <p><button class="link" onclick={swapDumps}>Swap the two dumps</button></p>
    {/if}
    {#if overview.canBeRun}<Inputs {session} />{/if}
    {#each report?.inputNotes ?? [] as note (note)}<p>{note}</p>{/each}
    {#if report?.comparison}
      <p>{noteOnCeiling(report.comparison.ceiling)}</p>
    {/if}
  </section>

  {#if report}
    {const list = $derived(report.comparison ? running.list : 'values')}
    <div class="results vbox">
      <header class="table-controls hbox">
        {#if list === 'values'}
          <input
            class="field"
            aria-label="Filter the values"
            placeholder="Filter by name, operator or type"
            bind:value={filter}
          />
        {/if}
        <span class="muted ellipsis" role="status" title={report.summary}>{report.summary}</span>
        {#if report.comparison}
          <Segments label="Show" choices={LISTS} bind:current={running.list} />
        {/if}
      </header>
      {#if report.comparison && list === 'drops'}
        <Drops {session} chart={report.comparison.chart} />
      {:else}
        <Values {session} {report} {filter} />
      {/if}
    </div>
  {:else}
    <div class="introduction muted">
      {#if !overview.canBeRun}
        <p>
          Only ONNX and Paddle models run here. Run this one on its device, save its values by name
          in a .npz file, and drop that on the window.
        </p>
        <p>You get every value, the first NaN and, with a second dump, where the two part.</p>
      {:else if isComparison}
        <p>
          Run both models on the same inputs, to see the signal-to-noise ratio of each value and the
          operation at which they part.
        </p>
      {:else}
        <p>Run the model to see the range of every value, and where the first NaN or Inf arises.</p>
        <p>You can also drop a .npz file of inputs, or of values that were dumped elsewhere.</p>
      {/if}
    </div>
  {/if}
</div>

<style>
  @container (width >= 560px) {
    .split {
      grid-template-columns: clamp(220px, 30%, 320px) minmax(0, 1fr);
    }
  }

  .buttons {
    flex-wrap: wrap;
    gap: 6px;
    margin-bottom: 6px;
  }

  .results {
    min-width: 0;
    container-type: inline-size;
  }

  .field {
    flex: 0 1 220px;
    min-width: 90px;
    height: 26px;
  }

  header span {
    flex: 1 1 0;
  }

  .introduction {
    display: grid;
    grid-template-columns: minmax(0, 400px);
    place-content: center;
    gap: 8px;
    padding: 12px 20px;
    text-align: center;
    text-wrap: balance;
  }
</style>
