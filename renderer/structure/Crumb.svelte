<script lang="ts">
  import { shortLabelOf, type Entry } from '$contract/lists';
  import Icon from '../controls/Icon.svelte';
  import Name from '../controls/Name.svelte';
  import type { Session } from '../session/session.svelte';
  import EntryMenu from './EntryMenu.svelte';

  const { entry, isCurrent, session }: { entry: Entry; isCurrent: boolean; session: Session } =
    $props();

  const { element, tag } = $derived(entry);
  const label = $derived(shortLabelOf(entry));
</script>

<div class={['crumb hoverable', { current: isCurrent }]}>
  <button
    class="hbox"
    aria-current={isCurrent ? 'location' : undefined}
    onclick={() => session.goTo(element)}
  >
    {#if tag}<span class="tag">{tag}</span>{/if}
    <Name text={label} />
  </button>
  {#if element.kind !== 'model'}
    <EntryMenu
      label="Siblings of {label}"
      {session}
      findCurrent={async () =>
        (await session.document.tree.siblings(element, '', { start: 0, count: 0 })).index}
      sourceFor={(filter) => (range) => session.document.tree.siblings(element, filter, range)}
    >
      <Icon name="down" size={11} />
    </EntryMenu>
  {/if}
</div>

<style>
  .crumb {
    display: flex;
    border-radius: var(--radius);
    color: var(--text);
  }

  .crumb.current {
    background: var(--selected);
    color: var(--accent);
    font-weight: 600;
  }

  button {
    gap: 6px;
    max-width: min(300px, 20vw);
    height: 24px;
    padding: 0 1px 0 7px;
    border-radius: var(--radius);
  }

  button:last-child {
    padding-right: 7px;
  }
</style>
