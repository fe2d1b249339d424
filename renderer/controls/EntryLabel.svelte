<!-- How an element reads in a row of any list. -->
<script lang="ts">
  import type { Entry } from '$contract/lists';
  import Name from './Name.svelte';
  import Swatch from './Swatch.svelte';

  const { entry }: { entry: Omit<Entry, 'element'> & { place?: string } } = $props();
</script>

{#if entry.tag}
  <span class="tag">{entry.tag}</span>
{:else if entry.tint}
  <Swatch kind={entry.tint} />
{/if}
<Name text={entry.label} />
{#if entry.name}
  <span class="name"><Name text={entry.name} /></span>
{/if}
{#if entry.place}
  <span class="place"><Name text={entry.place} /></span>
{/if}
{#if entry.note}
  <span class="note ellipsis" title={entry.note}>{entry.note}</span>
{/if}

<style>
  /* These take the room that the name leaves. */
  .name,
  .place,
  .note {
    color: var(--muted);
    font-size: 11.5px;
  }

  .name {
    display: flex;
    flex: 1000 0 3em;
    min-width: 0;
    max-width: max-content;
  }

  .place {
    display: flex;
    flex: 1 0 40px;
    min-width: 0;
  }

  .note {
    flex: 100 0 46px;
    max-width: max-content;
    margin-left: auto;
    font-variant-numeric: tabular-nums;
  }
</style>
