<script lang="ts">
  import type { Legend } from '$contract/picture/shading';
  import { printable } from '$contract/wording';
  import { appearance } from '../app/appearance.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import type { Session } from '../session/session.svelte';
  import AggregationChoice from './AggregationChoice.svelte';

  const { legend, session }: { legend: Legend; session: Session } = $props();

  const { stage, attachments } = $derived(session);
  const isShown = ({ id }: { id: string }): boolean => id === stage.colouring;
  const table = $derived(
    attachments.overlays.find(({ isTable, measures }) => isTable && measures.some(isShown)),
  );
  const column = $derived(table?.measures.find(isShown));
  const colours = $derived(appearance.palette.shades[legend.kind]);
</script>

<section aria-label="Legend">
  <header>
    <h2 class="ellipsis">{printable(legend.title)}</h2>
    <IconButton icon="close" label="Colour by Kind" onclick={() => stage.colourBy(undefined)} />
  </header>
  <ul class={legend.kind}>
    {#each legend.labels as label, shade (shade)}
      <li style:--colour={colours[shade]}><span class="ellipsis">{label}</span></li>
    {:else}
      <p>Nothing in this picture has any.</p>
    {/each}
  </ul>
  {#if table && column?.aggregation}
    <AggregationChoice
      aggregation={column.aggregation}
      onchange={(aggregation) => attachments.aggregate(table, column.title, aggregation)}
    />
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
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--raised);
    box-shadow: 0 1px 4px #00000014;
    font-size: 11px;
    pointer-events: auto;
  }

  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
    margin-right: -9px;
  }

  h2 {
    font-size: 12px;
    font-weight: 600;
  }

  li {
    display: flex;
    align-items: center;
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
</style>
