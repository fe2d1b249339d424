<!-- How often each operator occurs, and, for a chosen one, where. -->
<script lang="ts">
  import type { OperatorCount } from '$contract/document-api';
  import { formatCount, printable } from '$contract/wording';
  import { appearance } from '../app/appearance.svelte';
  import EntryLabel from '../controls/EntryLabel.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { rowsOf } from '../controls/rows';
  import Swatch from '../controls/Swatch.svelte';
  import VirtualList from '../controls/VirtualList.svelte';
  import type { Session } from '../session/session.svelte';

  const { session }: { session: Session } = $props();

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

<div class="operators vbox">
  <VirtualList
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
    <section class="vbox" aria-label={printable(chosen)}>
      <header class="hbox">
        <h2 class="ellipsis">{printable(chosen)}</h2>
        <IconButton icon="close" label="Close" onclick={close} />
      </header>
      <VirtualList
        aria-label="{chosen} operations"
        source={(range) => document.model.search(query, range)}
        onpick={({ element }) => session.goTo(element)}
        onmove={({ element }) => session.select(element, { reveal: true })}
      >
        {#snippet row(entry)}<EntryLabel entry={{ ...entry, note: '' }} />{/snippet}
      </VirtualList>
    </section>
  {/key}
{/if}

<style>
  .operators {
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

  section {
    border-top: 1px solid var(--border);
  }

  header {
    justify-content: space-between;
    padding: 3px 4px 3px 12px;
  }
</style>
