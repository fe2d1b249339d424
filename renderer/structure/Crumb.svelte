<script lang="ts">
  import type { Entry } from '$contract/document-api';
  import Icon from '../controls/Icon.svelte';
  import Tag from '../controls/Tag.svelte';
  import type { Session } from '../session/session.svelte';
  import EntryMenu from './EntryMenu.svelte';

  const { entry, isCurrent, session }: { entry: Entry; isCurrent: boolean; session: Session } =
    $props();

  const { element, label, tag } = $derived(entry);
</script>

<div class={['crumb', { current: isCurrent }]}>
  <button
    title={label}
    aria-current={isCurrent ? 'location' : undefined}
    onclick={() => session.goTo(element)}
  >
    {#if tag}<Tag text={tag} />{/if}
    <span class="ellipsis"><bdi>{label}</bdi></span>
  </button>
  {#if element.kind !== 'model'}
    <EntryMenu
      label="Siblings of {label}"
      {session}
      sourceFor={(filter) => (range) => session.document.siblings(element, filter, range)}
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

  .crumb:hover {
    background: var(--hover);
  }

  .crumb.current {
    background: var(--selected);
    color: var(--accent);
    font-weight: 600;
  }

  button {
    display: flex;
    align-items: center;
    gap: 6px;
    height: 24px;
    padding: 0 1px 0 7px;
    border-radius: var(--radius);
  }

  button:last-child {
    padding-right: 7px;
  }

  span {
    max-width: min(260px, 16vw);
    direction: rtl;
  }
</style>
