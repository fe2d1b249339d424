<!-- How often each operator occurs, and, for a chosen one, where. -->
<script lang="ts">
  import type { OperatorCount } from '$contract/document-api';
  import { formatCount, printable } from '$contract/wording';
  import { appearance } from '../app/appearance.svelte';
  import EntryLabel from '../controls/EntryLabel.svelte';
  import { rowsOf } from '../controls/rows';
  import Swatch from '../controls/Swatch.svelte';
  import VirtualList from '../controls/VirtualList.svelte';
  import type { Session } from '../session/session.svelte';
  import Drawer from './Drawer.svelte';

  const { session }: { session: Session } = $props();

  const id = $props.id();
  const { operators } = $derived(session.overview);
  const source = $derived(rowsOf(operators));
  let chosen = $state<string>();

  function choose({ name }: OperatorCount): void {
    chosen = name;
    session.highlights.set({ kind: 'search', query: { text: '', operator: name } }, name);
  }

  function close(): void {
    chosen = undefined;
    session.highlights.clear('search');
  }
</script>

<div class="operators">
  <VirtualList
    {id}
    aria-label="Operators"
    emptyText="This model has no operations."
    {source}
    onpick={choose}
    onmove={choose}
  >
    {#snippet row({ name, kind, count })}
      <Swatch {kind} />
      <span class="name ellipsis" title={name}>{printable(name)}</span>
      <span class="track">
        <span
          style:width="{(count / operators[0].count) * 100}%"
          style:background={appearance.palette.tints[kind]}
        ></span>
      </span>
      <span class="count">{formatCount(count)}</span>
    {/snippet}
  </VirtualList>
</div>
{#if chosen !== undefined}
  {const query = $derived({ text: '', operator: chosen })}
  {const document = $derived(session.document)}
  {#key chosen}
    <Drawer title={printable(chosen)} onclose={close}>
      <VirtualList
        id="{id}-operations"
        aria-label="{chosen} operations"
        source={(range) => document.model.search(query, range)}
        onpick={({ element }) => session.goTo(element)}
        onmove={({ element }) => session.select(element, { reveal: true })}
      >
        {#snippet row(entry)}<EntryLabel entry={{ ...entry, note: '' }} />{/snippet}
      </VirtualList>
    </Drawer>
  {/key}
{/if}

<style>
  .operators {
    display: flex;
    flex: 1;
    min-height: 0;
    padding-top: 6px;
  }

  .name {
    flex: 1;
  }

  .track {
    width: 22%;
  }

  .track span {
    display: block;
    min-width: 2px;
    height: 5px;
    border-radius: 3px;
    opacity: 0.6;
  }

  .count {
    min-width: 42px;
    color: var(--muted);
    font-size: 11.5px;
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
</style>
