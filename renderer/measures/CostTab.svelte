<!-- The model's cost at the sizes that are set, and where in it that lies. -->
<script lang="ts">
  import type { Sorting } from '$contract/lists';
  import type { Breakdown } from '$contract/measures-api';
  import { printable } from '$contract/wording';
  import Name from '../controls/Name.svelte';
  import Segments from '../controls/Segments.svelte';
  import type { Column } from '../controls/columns';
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
</script>

<div class="cost vbox">
  <section aria-label="Totals">
    <div class="totals hbox">
      <WorkStatus work={analyses.cost} label="Estimating…" onstart={() => analyses.run()} />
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
        <button
          class="total"
          title="Chart the live bytes"
          onclick={() => (session.costView = 'memory')}
        >
          Peak activations<strong>{cost.memory.peak}</strong>
        </button>
      {:else if cost?.memory}
        <div class="total">Peak activations<strong>{cost.memory.peak}</strong></div>
      {/if}
      {#each cost?.memory?.cache ?? [] as { title, text } (title)}
        <div class="total">{title}<strong>{text}</strong></div>
      {/each}
    </div>
    <div class="sizes hbox">
      {#if types}<RunChoices {session} report={types} />{/if}
      {#each types?.symbols.slice(0, MAX_SYMBOLS) ?? [] as name (name)}
        <div class="symbol hbox">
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
      <p class="muted">
        {cost?.notes.join(' ')}
        {#if hasGraph}<button class="link" onclick={() => (session.analysisTab = 'Shapes')}>
            Set input shapes
          </button>{/if}
      </p>
    </div>
  </section>
  {#if cost?.memory?.steps && analyses.cost.options && session.costView === 'memory'}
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
  <span class="views">
    <Segments label="Show" choices={VIEWS} bind:current={session.costView} />
  </span>
{/snippet}

<style>
  .views {
    display: flex;
    margin-left: auto;
  }

  h2 {
    font-weight: 400;
  }

  /* Where the tab is short it scrolls as a whole, so that no total or size is cut off. */
  .cost {
    overflow: hidden auto;

    > :global(.vbox) {
      min-height: 140px;
    }
  }

  section {
    padding: 5px 7px;
    border-bottom: 1px solid var(--border);
  }

  .totals,
  .sizes {
    flex-wrap: wrap;
  }

  @container (width >= 680px) {
    .totals {
      column-gap: 10px;
    }
  }

  .total {
    display: grid;
    padding: 2px 5px;
    border-radius: 5px;
    color: var(--muted);
    font-size: 11px;
    line-height: 1.35;

    &:enabled:hover {
      background: var(--hover);
    }

    &[aria-pressed='true'] {
      background: var(--selected);
    }
  }

  strong {
    color: var(--text);
    font-size: 13px;
    font-variant-numeric: tabular-nums;
  }

  .sizes {
    gap: 2px 16px;
    padding: 2px 5px 0;
  }

  .symbol {
    gap: 6px;
    max-width: 100%;
    color: var(--muted);

    :global(.field) {
      flex: none;
      width: 64px;
    }
  }
</style>
