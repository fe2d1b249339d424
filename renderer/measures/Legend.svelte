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

<section class="outlined" aria-label="Legend">
  <header class="hbox">
    <h2 class="ellipsis">{printable(legend.title)}</h2>
    <IconButton icon="close" label="Colour by Kind" onclick={() => stage.colourBy(undefined)} />
  </header>
  <ul class={legend.kind}>
    {#each legend.labels as label, shade (shade)}
      <li class="hbox" style:--colour={colours[shade]}><span class="ellipsis">{label}</span></li>
    {:else}
      <p>Nothing in this picture has any.</p>
    {/each}
  </ul>
  {#if table && column && aggregation}
    {const change = (part: Partial<Aggregation>): void =>
      void attachments.aggregate(table, column.title, { ...aggregation, ...part })}
    <div class="aggregation">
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
    <p>{legend.note}</p>
  {/if}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, auto);
    max-width: min(262px, 100%);
    padding: 0 10px 7px;
    font-size: 11px;
  }

  header {
    justify-content: space-between;
    gap: 8px;
    margin-right: -9px;
  }

  h2 {
    font-size: 12px;
  }

  li {
    gap: 6px;
  }

  li::before {
    flex: none;
    width: 14px;
    height: 10px;
    border-radius: 2px;
    background: var(--colour);
    box-shadow: inset 0 0 0 1px #80808038;
    content: '';
  }

  .scale {
    display: flex;
    gap: 1px;
  }

  .scale li {
    width: 47px;
    flex-direction: column;
    align-items: end;
    gap: 1px;
    min-width: 0;
    font-size: 10.5px;
  }

  .scale li::before {
    width: 100%;
  }

  p {
    margin-top: 3px;
    color: var(--muted);
    overflow-wrap: anywhere;
  }

  .aggregation {
    display: grid;
    grid-template-columns: 1fr auto;
    align-items: center;
    gap: 3px 12px;
    margin-top: 6px;
    color: var(--muted);
  }

  .aggregation :global(label) {
    width: 54px;
    padding: 0;
    font-size: 11px;
    text-align: center;
  }
</style>
