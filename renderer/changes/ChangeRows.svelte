<!-- Each change once. One that was made in several places lists them beside it. -->
<script lang="ts">
  import { CHANGE_SIGNS, type ChangeRow } from '$contract/changes-api';
  import type { Entry } from '$contract/lists';
  import { counted, formatCount } from '$contract/wording';
  import { appearance } from '../app/appearance.svelte';
  import Name from '../controls/Name.svelte';
  import type { RowSource } from '../controls/rows';
  import VirtualList from '../controls/VirtualList.svelte';
  import type { Session } from '../session/session.svelte';

  const { session }: { session: Session } = $props();

  const { changes, document } = $derived(session);

  const colours = $derived.by(() => {
    const [added, removed, changed] = appearance.palette.shades.changes;
    return { added, removed, changed, replaced: changed };
  });
  const source = $derived.by((): RowSource<ChangeRow> => {
    void changes.report;
    return (range) => document.changes.rows(range);
  });
  const places = $derived.by((): RowSource<Entry> => {
    const { index } = changes;
    return (range) => document.changes.occurrences(index, range);
  });
</script>

<div class="list-and-detail">
  <VirtualList
    aria-label="Changes"
    emptyText={changes.report?.verdict[0]}
    rowHeight={24}
    {source}
    bind:active={changes.index}
    onpick={(_, index) => changes.show(index)}
    onmove={() => changes.show(changes.index)}
  >
    {#snippet row({ kind, title, detail, count, place })}
      <span class="sign" role="img" aria-label={kind} style:background={colours[kind]}>
        {CHANGE_SIGNS[kind]}
      </span>
      <span class="what ellipsis" title="{title} {detail}">{title} <span>{detail}</span></span>
      <span class="place">
        {#if count > 1}×{formatCount(count)}{:else}<Name text={place.label} />{/if}
      </span>
    {/snippet}
  </VirtualList>
  {#if changes.current && changes.current.count > 1}
    <div class="listing vbox">
      <p>{counted(changes.current.count, 'place')}</p>
      {#key changes.index}
        <VirtualList
          aria-label="Places"
          rowHeight={24}
          source={places}
          onpick={({ element }) => session.goTo(element)}
          onmove={({ element }) => session.select(element, { reveal: true })}
        >
          {#snippet row({ label })}<Name text={label} />{/snippet}
        </VirtualList>
      {/key}
    </div>
  {/if}
</div>

<style>
  .sign {
    flex: none;
    width: 16px;
    border-radius: 4px;
    font-weight: 600;
    line-height: 16px;
    text-align: center;
  }

  .what span {
    margin-left: 4px;
    color: var(--muted);
  }

  .place {
    display: flex;
    flex: 1 0 32px;
    justify-content: end;
    min-width: 0;
    color: var(--muted);
  }
</style>
