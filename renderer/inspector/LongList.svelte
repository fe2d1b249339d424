<!-- All the items of a list such as a vocabulary, by index, however many they are. -->
<script lang="ts">
  import type { ListItem } from '$contract/document-api';
  import type { RowSource } from '../controls/rows';
  import VirtualList from '../controls/VirtualList.svelte';
  import type { Session } from '../session/session.svelte';

  const { session, list, name }: { session: Session; list: number; name: string } = $props();

  let isOpen = $state(false);
  let filter = $state('');

  const source = $derived.by((): RowSource<ListItem> => {
    const [{ document }, text] = [session, filter];
    return (range) => document.inspector.listItems(list, text, range);
  });
</script>

<div>
  {#if isOpen}
    <input
      class="field"
      aria-label="Filter {name}"
      placeholder="Filter, or type an index"
      bind:value={filter}
    />
    <div class="items vbox">
      {#key filter}
        <VirtualList aria-label={name} rowHeight={22} {source} onpick={() => {}}>
          {#snippet row({ index, text })}
            <span class="index">{index}</span>
            <bdi class="ellipsis" title={text}>{text}</bdi>
          {/snippet}
        </VirtualList>
      {/key}
    </div>
  {/if}
  <button class="link" aria-expanded={isOpen} onclick={() => (isOpen = !isOpen)}>
    {isOpen ? 'Close the list' : 'Browse all'}
  </button>
</div>

<style>
  .field {
    width: 100%;
    height: 26px;
    margin-top: 3px;
  }

  .items {
    height: 264px;
    margin: 4px 0 2px;
    border-radius: var(--radius);
    background: var(--ground);
    font: 11.5px var(--mono);
  }

  .index {
    flex: none;
    min-width: 6ch;
    color: var(--muted);
    text-align: right;
  }

  bdi {
    white-space: pre;
  }
</style>
