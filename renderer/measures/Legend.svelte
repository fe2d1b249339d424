<script lang="ts">
  import type { Aggregation } from '$contract/measures-api';
  import type { Legend } from '$contract/picture/shading';
  import { printable } from '$contract/wording';
  import { appearance } from '../app/appearance.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Segments from '../controls/Segments.svelte';
  import type { Session } from '../session/session.svelte';

  const { legend, session }: { legend: Legend; session: Session } = $props();

  const { stage, attachments } = $derived(session);
  const isShown = ({ id }: { id: string }): boolean => id === stage.colouring;
  const table = $derived(
    attachments.overlays.find(({ isTable, measures }) => isTable && measures.some(isShown)),
  );
  const column = $derived(table?.measures.find(isShown));
  /** Whether groups sum that column, and which end of it is bad. */
  const aggregation = $derived(column?.aggregation);
  const colours = $derived(appearance.palette.shades[legend.kind]);
</script>

<section class="hbox" aria-label="Legend">
  <div class="parts hbox">
    <h2 class="ellipsis">{printable(legend.title)}</h2>
    <ul class="hbox">
      {#each legend.labels as label, shade (shade)}
        <li class="hbox" style:--colour={colours[shade]}>
          <span class="ellipsis">{legend.kind === 'scale' && shade === 0 ? 'to ' : ''}{label}</span>
        </li>
      {:else}
        <li class="muted">Nothing in this picture has any.</li>
      {/each}
    </ul>
    {#if table && column && aggregation}
      {const change = (part: Partial<Aggregation>): void =>
        void attachments.aggregate(table, column.title, { ...aggregation, ...part })}
      <div class="aggregation hbox muted">
        <span>Groups show</span>
        <Segments
          label="Groups show"
          choices={{ sum: 'Sum', worst: 'Worst' }}
          bind:current={() => aggregation.combine, (combine) => change({ combine })}
        />
        <span>Bad is</span>
        <Segments
          label="Bad is"
          choices={{ high: 'High', low: 'Low' }}
          bind:current={() => aggregation.worst, (worst) => change({ worst })}
        />
      </div>
    {:else if legend.note}
      <p class="muted ellipsis">{legend.note}</p>
    {/if}
  </div>
  <IconButton icon="close" label="Colour by Kind" onclick={() => stage.colourBy(undefined)} />
</section>

<style>
  .parts {
    flex: 1;
    flex-wrap: wrap;
    gap: 2px 14px;
    min-width: 0;
    padding-block: 3px;
  }

  ul {
    flex-wrap: wrap;
    gap: 0 10px;
    min-width: 0;
    font-size: 11px;
  }

  li.hbox {
    gap: 4px;
    max-width: 200px;

    &::before {
      flex: none;
      width: 14px;
      height: 10px;
      border-radius: 2px;
      background: var(--colour);
      box-shadow: inset 0 0 0 1px #80808038;
      content: '';
    }
  }

  p {
    flex: 1 1 90px;
    width: 90px;
    font-size: 11px;
  }

  .aggregation {
    gap: 8px;
    font-size: 11px;
  }

  .aggregation :global(label) {
    padding-block: 0;
    font-size: 11px;
  }
</style>
