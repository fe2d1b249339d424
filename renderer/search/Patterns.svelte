<!-- The model's repeated subgraphs. Choosing one marks its occurrences and goes to the first. -->
<script lang="ts">
  import type { Pattern } from '$contract/document-api';
  import { counted, formatCount } from '$contract/wording';
  import EntryLabel from '../controls/EntryLabel.svelte';
  import { rowsOf, type RowSource } from '../controls/rows';
  import VirtualList from '../controls/VirtualList.svelte';
  import type { Session } from '../session/session.svelte';

  const { session }: { session: Session } = $props();

  const source: RowSource<Pattern> = $derived.by(() => {
    const patterns = session.document.diagram.patterns();
    return async (range) => rowsOf(await patterns)(range);
  });

  function choose({ id, label, element }: Pattern): void {
    session.highlights.set({ kind: 'pattern', id }, label);
    void session.goTo(element);
  }
</script>

<VirtualList
  aria-label="Patterns"
  emptyText="No subgraph occurs twice in this model."
  rowHeight={46}
  {source}
  onpick={choose}
  onmove={choose}
>
  {#snippet row({ label, name, tint, note, size, count })}
    <div class="pattern">
      <span class="title hbox"><EntryLabel entry={{ label, name, tint, note: '' }} /></span>
      <span class="figure">×{formatCount(count)}</span>
      <span class="muted ellipsis" title={note}>{note}</span>
      <span class="muted figure">{counted(size, 'op')}</span>
    </div>
  {/snippet}
</VirtualList>

<style>
  .pattern {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr) auto;
    column-gap: 10px;
  }

  .title {
    gap: 6px;
  }

  .muted {
    font-size: 11.5px;
  }

  .figure {
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
</style>
