<script lang="ts">
  import { shortLabelOf, type Entry } from '$contract/lists';
  import Icon from '../controls/Icon.svelte';
  import Name from '../controls/Name.svelte';
  import type { Session } from '../session/session.svelte';
  import EntryMenu from './EntryMenu.svelte';

  interface Props {
    entry: Entry;
    isCurrent: boolean;
    session: Session;
    /** An icon stands for the name. */
    isIcon?: boolean;
  }

  const { entry, isCurrent, session, isIcon }: Props = $props();

  const { element, tag } = $derived(entry);
  const label = $derived(shortLabelOf(entry));
</script>

<div class={['crumb hoverable', { current: isCurrent, group: element.kind === 'group' }]}>
  <button
    class="hbox"
    aria-current={isCurrent ? 'location' : undefined}
    aria-label={isIcon ? label : undefined}
    title={isIcon ? label : undefined}
    onclick={() => session.goTo(element)}
  >
    {#if tag}<span class="tag">{tag}</span>{/if}
    {#if isIcon}<Icon name="file" size={14} />{:else}<Name text={label} />{/if}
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
    font-weight: 500;
  }

  /* Groups are found by us, and are no steps of an operation's path. */
  .crumb.group {
    color: var(--muted);
    font-size: 12px;
    font-weight: 400;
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
    padding: 0 0 0 6px;
    border-radius: var(--radius);
  }

  button:last-child {
    padding-right: 6px;
  }
</style>
