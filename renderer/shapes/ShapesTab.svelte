<!-- The sizes that a model leaves open, and where its shapes disagree. -->
<script lang="ts">
  import type { TypesReport } from '$contract/types-api';
  import { asSentence, counted, formatCount, printable } from '$contract/wording';
  import EntryLabel from '../controls/EntryLabel.svelte';
  import Name from '../controls/Name.svelte';
  import WorkStatus from '../controls/WorkStatus.svelte';
  import type { Session } from '../session/session.svelte';
  import { areAnySet, entryOf, withEntry } from '../session/sizes';
  import RunChoices from './RunChoices.svelte';
  import SizeField from './SizeField.svelte';
  import SymbolField from './SymbolField.svelte';

  const { session }: { session: Session } = $props();

  const { analyses } = $derived(session);
  const { types, assumptions } = $derived(analyses);
  const { report } = $derived(types);

  function summarise({ results, known, inferred }: TypesReport): string {
    const counts = `${formatCount(known)} of ${counted(results, 'result has', 'results have')} a known shape`;
    return inferred > 0 ? `${counts}.` : `${counts}, and none is inferred.`;
  }
</script>

<div class="halves">
  <section aria-label="Sizes">
    {#if report}<RunChoices {session} {report} />{/if}
    {#if report && report.symbols.length > 0}
      <h2 class="heading">Symbols</h2>
      {#each report.symbols as name (name)}
        <Name text={printable(name)} />
        <SymbolField {analyses} {name} placeholder="any size" />
      {/each}
    {/if}
    {#if report}
      <h2 class="heading">Inputs</h2>
      {#each report.inputs as { name, assumed, overruled }, index (index)}
        <Name text={printable(name)} />
        <SizeField
          label="Shape of {name}"
          placeholder={assumed}
          isShape
          sizes={entryOf(assumptions.inputs, name)}
          onchange={(shape) =>
            analyses.run({ ...assumptions, inputs: withEntry(assumptions.inputs, name, shape) })}
        />
        {#if overruled}
          <p class="overruled">The file declares {printable(overruled)}.</p>
        {/if}
      {:else}
        <p>This model takes no tensor.</p>
      {/each}
    {/if}
  </section>

  <section class="outcome" aria-label="Shape conflicts">
    <header>
      <WorkStatus work={types} label="Inferring…" onstart={() => analyses.run()} />
      {#if report}
        <p role="status">
          {summarise(report)}
          {#if report.inferred > 0}
            <span class="inferred">Inferred types look like this.</span>
          {/if}
        </p>
      {/if}
      {#if areAnySet(assumptions)}
        <button class="link" onclick={() => analyses.clearSizes()}>Clear the sizes</button>
      {/if}
    </header>
    {#if report}
      <h2 class="heading">
        {report.conflictCount > 0
          ? counted(report.conflictCount, 'conflict')
          : 'No conflicts found'}
      </h2>
      {#each report.conflicts as conflict, index (index)}
        <button class="problem" onclick={() => session.goTo(conflict.element)}>
          <span class="entry hbox"><EntryLabel entry={conflict} /></span>
          {asSentence(conflict.message)}
        </button>
      {/each}
    {/if}
  </section>
</div>

<style>
  section {
    display: grid;
    grid-template-columns: fit-content(45%) minmax(0, 1fr);
    align-content: start;
    align-items: center;
    gap: 5px 14px;
    padding: 6px 13px 12px;
    overflow: hidden auto;
  }

  h2,
  section > p {
    grid-column: 1 / -1;
    margin-top: 8px;
  }

  p {
    color: var(--muted);
  }

  section > :global(.ellipsis) {
    justify-self: start;
    max-width: 100%;
  }

  section > .overruled {
    grid-column: 2;
    margin: 0;
    color: var(--warning);
  }

  .outcome {
    grid-template-columns: minmax(0, 1fr);
  }

  header {
    display: grid;
    justify-items: start;
    gap: 4px;
    margin-top: 7px;
  }

  .entry {
    gap: 7px;
    font-weight: 600;
  }
</style>
