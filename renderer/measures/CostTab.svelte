<!-- The model's cost at the sizes that are set, and where in it that lies. -->
<script lang="ts">
  import type { Sorting } from '$contract/lists';
  import type { Breakdown } from '$contract/measures-api';
  import { printable } from '$contract/wording';
  import Name from '../controls/Name.svelte';
  import Segments from '../controls/Segments.svelte';
  import type { Column } from '../controls/Table.svelte';
  import WorkStatus from '../controls/WorkStatus.svelte';
  import MemoryView from '../memory/MemoryView.svelte';
  import type { Session } from '../session/session.svelte';
  import RunChoices from '../shapes/RunChoices.svelte';
  import SymbolField from '../shapes/SymbolField.svelte';
  import MeasureTable from './MeasureTable.svelte';

  const { session }: { session: Session } = $props();

  const TITLES = {
    parameters: 'Params',
    weightBytes: 'Weights',
    macs: 'MACs',
    activationBytes: 'Activations',
  };
  const UNESTIMATED = { key: 'unestimated', title: 'Unknown', width: '62px', isNumeric: true };
  const VIEWS = { table: 'Table', memory: 'Memory' };
  /** Further symbols are set in the Shapes tab. */
  const MAX_SYMBOLS = 4;

  const { analyses, stage, hasGraph } = $derived(session);
  const cost = $derived(analyses.cost.report);
  const types = $derived(analyses.types.report);
  const columns: Column<string>[] = $derived([
    ...Object.entries(TITLES)
      .filter(([key]) => cost?.totals.some(({ id }) => id === key))
      .map(([key, title]) => ({
        key,
        title,
        width: 'minmax(56px, 1fr)',
        isNumeric: true,
      })),
    ...(cost?.unestimated ? [UNESTIMATED] : []),
  ]);

  let sorting: Sorting<string> = $derived({
    column: hasGraph ? 'macs' : 'parameters',
    isDescending: true,
  });
  let breakdown = $state<Breakdown>('groups');
  let view = $state<keyof typeof VIEWS>('table');
</script>

<div class="split">
  <section class="summary" aria-label="Totals">
    <WorkStatus work={analyses.cost} label="Estimating…" onstart={() => analyses.run()} />
    {#if types}<RunChoices {session} report={types} />{/if}
    {#each cost?.totals ?? [] as { id, title, text } (id)}
      <button
        class="total"
        title="Colour the picture by this"
        aria-pressed={stage.colouring === id}
        onclick={() => stage.colourBy(stage.colouring === id ? undefined : id)}
      >
        {title}<strong>{text}</strong>
      </button>
    {/each}
    {#if cost?.memory?.steps}
      <button class="total" title="Chart the live bytes" onclick={() => (view = 'memory')}>
        Peak activations<strong>{cost.memory.peak}</strong>
      </button>
    {:else if cost?.memory}
      <div class="total">Peak activations<strong>{cost.memory.peak}</strong></div>
    {/if}
    {#each cost?.memory?.cache ?? [] as { title, text } (title)}
      <div class="total">{title}<strong>{text}</strong></div>
    {/each}
    {#each types?.symbols.slice(0, MAX_SYMBOLS) ?? [] as name (name)}
      <div class="symbol">
        <Name text={printable(name)} />
        <SymbolField {analyses} {name} placeholder="1" />
      </div>
    {/each}
    {#each cost?.shared ?? [] as { text, weights }, index (index)}
      <p>
        <button
          class="link"
          onclick={() => session.highlights.set({ kind: 'weights', elements: weights }, 'Shared')}
        >
          {text}
        </button>
      </p>
    {/each}
    <p>
      {cost?.notes.join(' ')}
      {#if hasGraph}<button class="link" onclick={() => (session.analysisTab = 'Shapes')}>
          Set input shapes
        </button>{/if}
    </p>
  </section>
  {#if cost?.memory?.steps && analyses.cost.options && view === 'memory'}
    <div class="vbox">
      <header class="table-controls hbox">
        <h2 class="muted ellipsis">Live bytes along the run</h2>
        {@render views()}
      </header>
      <MemoryView {session} report={cost.memory} sizes={analyses.cost.options} />
    </div>
  {:else if cost}
    <MeasureTable {session} label="Cost" {columns} version={cost} bind:sorting bind:breakdown>
      {#if cost.memory?.steps}{@render views()}{/if}
    </MeasureTable>
  {/if}
</div>

{#snippet views()}
  <span class="views"><Segments label="Show" choices={VIEWS} bind:current={view} /></span>
{/snippet}

<style>
  .views {
    display: flex;
    margin-left: auto;
  }

  h2 {
    font-weight: 400;
  }

  .symbol {
    display: grid;
    grid-template-columns: minmax(0, max-content) 64px;
    justify-content: space-between;
    align-items: center;
    gap: 8px;
    margin-top: 4px;
  }
</style>
