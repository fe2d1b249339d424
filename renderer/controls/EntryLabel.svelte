<!-- How an element reads in a row of any list. -->
<script lang="ts">
  import type { Entry } from '$contract/document-api';
  import Swatch from './Swatch.svelte';
  import Tag from './Tag.svelte';

  const { entry }: { entry: Entry & { place?: string } } = $props();
</script>

{#if entry.tag}
  <Tag text={entry.tag} />
{:else if entry.tint}
  <Swatch kind={entry.tint} />
{/if}
<span class="label ellipsis" title={entry.label}><bdi>{entry.label}</bdi></span>
{#if entry.place}
  <span class="place ellipsis" title={entry.place}><bdi>{entry.place}</bdi></span>
{/if}
<span class="note ellipsis" title={entry.note}>{entry.note}</span>

<style>
  /* Names differ at their ends, so it is the start that gives way. */
  .label,
  .place {
    direction: rtl;
  }

  .place,
  .note {
    color: var(--muted);
    font-size: 11.5px;
  }

  .place {
    flex: 1 0 40px;
    text-align: left;
  }

  .note {
    flex: none;
    max-width: 50%;
    margin-left: auto;
    font-variant-numeric: tabular-nums;
  }
</style>
