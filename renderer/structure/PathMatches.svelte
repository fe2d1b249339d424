<!-- What came of a pasted path: its fault, or the several elements that it names. -->
<script lang="ts">
  import type { PathMatch, SearchHit } from '$contract/document-api';
  import { counted } from '$contract/wording';
  import EntryLabel from '../controls/EntryLabel.svelte';
  import { rowsOf } from '../controls/rows';
  import VirtualList from '../controls/VirtualList.svelte';
  import type { Session } from '../session/session.svelte';

  const { session, match }: { session: Session; match: PathMatch } = $props();

  const { hits, isSet, error } = $derived(match);
  const source = $derived(rowsOf(hits));
  const title = $derived(
    isSet ? `It names ${counted(hits.length, 'operation')}` : `It leads to ${hits.length} places`,
  );

  let list = $state<VirtualList<SearchHit>>();

  export function focus(): void {
    list?.focus();
  }
</script>

{#if error}
  <p role="alert">{error}</p>
{/if}
{#if hits.length > 1}
  <section class="vbox">
    <h2 class="heading">{title}</h2>
    <VirtualList
      bind:this={list}
      aria-label={title}
      {source}
      active={0}
      onpick={({ element }) => session.goTo(element)}
      onmove={({ element }) => session.select(element, { reveal: true })}
    >
      {#snippet row(entry)}<EntryLabel {entry} />{/snippet}
    </VirtualList>
  </section>
{/if}

<style>
  p {
    flex: none;
    max-height: 30%;
    margin: 0 12px 6px;
    padding: 7px 10px;
    overflow: auto;
    border-radius: var(--radius);
    background: var(--warning-ground);
    color: var(--warning);
    font-size: 12px;
    overflow-wrap: anywhere;
  }

  section {
    flex: none;
    max-height: 190px;
    margin-bottom: 4px;
    padding-bottom: 4px;
    border-bottom: 1px solid var(--border);
  }

  h2 {
    padding: 4px 12px;
  }
</style>
