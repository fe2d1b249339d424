<script lang="ts">
  import { tick, untrack } from 'svelte';
  import { THE_MODEL } from '$contract/element';
  import Icon from '../controls/Icon.svelte';
  import { rowsOf } from '../controls/rows';
  import type { Session } from '../session/session.svelte';
  import Crumb from './Crumb.svelte';
  import EntryMenu from './EntryMenu.svelte';

  const { session }: { session: Session } = $props();

  const { crumbs } = $derived(session.selection);

  let trail: HTMLOListElement;
  let width = $state(0);
  /** How many of the outer crumbs have given way to the inner ones. */
  let folded = $state(0);

  $effect(() => {
    void [crumbs, width];
    void untrack(foldUntilItFits);
  });

  async function foldUntilItFits(): Promise<void> {
    folded = 0;
    await tick();
    while (trail?.scrollWidth > trail?.clientWidth && folded < crumbs.length - 1) {
      folded++;
      await tick();
    }
  }
</script>

<nav aria-label="Breadcrumb" bind:clientWidth={width}>
  <ol bind:this={trail}>
    <li class="hbox">
      <Crumb
        entry={{ element: THE_MODEL, label: session.overview.name, note: '' }}
        isCurrent={crumbs.length === 0}
        {session}
      />
    </li>
    {#if folded > 0}
      <li class="hbox">
        <Icon name="right" size={10} />
        <EntryMenu
          label="Outer levels"
          {session}
          sourceFor={(filter) =>
            rowsOf(
              crumbs
                .slice(0, folded)
                .filter(({ label, name = '' }) => `${label} ${name}`.includes(filter)),
            )}
        >
          <span class="more">…</span>
        </EntryMenu>
      </li>
    {/if}
    {#each crumbs.slice(folded) as entry, index (index)}
      <li class="hbox">
        <Icon name="right" size={10} />
        <Crumb {entry} isCurrent={folded + index === crumbs.length - 1} {session} />
      </li>
    {/each}
  </ol>
</nav>

<style>
  nav {
    flex: 1;
    min-width: 0;
  }

  ol {
    display: flex;
    overflow: hidden;
  }

  li {
    flex: none;
    gap: 2px;
    margin-right: 2px;
    color: var(--muted);
  }

  .more {
    padding: 0 6px;
  }
</style>
