<!-- A file of measurements: its totals, its top list, and what of it found no operation. -->
<script lang="ts">
  import type { Sorting } from '$contract/lists';
  import type { Breakdown } from '$contract/measures-api';
  import type { OverlayFacts } from '$contract/attachments-api';
  import { formatCount } from '$contract/wording';
  import { widthFor } from '../controls/columns';
  import IconButton from '../controls/IconButton.svelte';
  import Name from '../controls/Name.svelte';
  import type { Session } from '../session/session.svelte';
  import MeasureTable from './MeasureTable.svelte';
  import OverlayList from './OverlayList.svelte';

  const { session }: { session: Session } = $props();

  /** A table has no room for more beside the one that colours the picture. */
  const MAX_COLUMNS = 4;

  const { stage, attachments } = $derived(session);
  const { overlays } = $derived(attachments);
  const colours = ({ measures }: OverlayFacts): boolean =>
    measures.some(({ id }) => id === stage.colouring);

  let chosenFile = $derived((overlays.find(colours) ?? overlays.at(-1))?.file);
  const overlay = $derived(overlays.find(({ file }) => file === chosenFile));
  const measures = $derived(overlay?.measures ?? []);
  const columns = $derived(
    measures
      .filter(({ id }, index) => index < MAX_COLUMNS || id === stage.colouring)
      .map(({ id, title, total }) => ({
        key: id,
        title,
        width: widthFor(title),
        isNumeric: total !== undefined,
      })),
  );

  let list: 'measures' | 'unmatched' | 'changes' = $derived(
    measures.length > 0 ? 'measures' : 'unmatched',
  );
  let breakdown = $state<Breakdown>('operations');
  let sorting: Sorting<string> = $derived.by(() => {
    const amount = measures.find(({ total }) => total !== undefined);
    return { column: amount?.id ?? 'name', isDescending: amount?.aggregation?.worst === 'high' };
  });

  function colourBy(id: string): void {
    list = 'measures';
    void stage.colourBy(id);
  }
</script>

{#snippet listButton(name: typeof list, title: string, count: number)}
  {#if count > 0}
    <button class="total" aria-pressed={list === name} onclick={() => (list = name)}>
      {title}<strong>{formatCount(count)}</strong>
    </button>
  {/if}
{/snippet}

{#if overlay}
  <div class="split">
    <section class="summary" aria-label="Overlay">
      <header class="hbox">
        {#if overlays.length > 1}
          <select class="field compact" aria-label="Overlay file" bind:value={chosenFile}>
            {#each overlays as { file, name } (file)}<option value={file}>{name}</option>{/each}
          </select>
        {:else}
          <Name text={overlay.name} />
        {/if}
        <IconButton
          icon="close"
          label="Remove the Overlay"
          onclick={() => attachments.remove(overlay)}
        />
      </header>
      {#each measures as { id, title, total, note } (id)}
        <button
          class="total"
          title={note}
          aria-pressed={list === 'measures' && stage.colouring === id}
          onclick={() => colourBy(id)}
        >
          <span class="ellipsis">{title}</span><strong>{total}</strong>
        </button>
      {/each}
      {@render listButton('changes', 'Changes of device', overlay.deviceChanges)}
      {@render listButton('unmatched', 'Unmatched', overlay.unmatched)}
      <p class={{ warning: overlay.isPoorMatch }}>{overlay.summary}</p>
    </section>
    {#key overlay}
      {#if list === 'measures'}
        <MeasureTable
          {session}
          label="Top list"
          {columns}
          version={overlay}
          bind:sorting
          bind:breakdown
        />
      {:else}
        <OverlayList {session} file={overlay.file} {list} />
      {/if}
    {/key}
  </div>
{/if}

<style>
  header {
    justify-content: space-between;
    margin: -4px -10px 0 0;
    font-weight: 600;
  }

  .summary > p.warning {
    color: var(--warning);
  }
</style>
