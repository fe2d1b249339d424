<script lang="ts">
  import { tick, untrack } from 'svelte';
  import { THE_MODEL } from '$contract/element';
  import Icon from '../controls/Icon.svelte';
  import { rowsOf } from '../controls/rows';
  import type { Session } from '../session/session.svelte';
  import Crumb from './Crumb.svelte';
  import EntryMenu from './EntryMenu.svelte';

  const { session }: { session: Session } = $props();

  let trail: HTMLOListElement;
  let width = $state(0);
  /** The file's name is an icon, and the members of stacks stand for them. */
  let isTight = $state(false);
  /** How many of the outer crumbs have then given way to the inner ones. */
  let folded = $state(0);
  let latestFitting = 0;

  const all = $derived(session.selection.crumbs);
  const crumbs = $derived(
    all.filter(({ isStack }, index) => !(isTight && isStack && index < all.length - 1)),
  );

  $effect(() => {
    void [all, width];
    void untrack(foldUntilItFits);
  });

  async function foldUntilItFits(): Promise<void> {
    const fitting = ++latestFitting;
    const overflows = (): boolean =>
      fitting === latestFitting && trail?.scrollWidth > trail?.clientWidth;
    [isTight, folded] = [false, 0];
    await tick();
    if (overflows()) isTight = true;
    await tick();
    while (overflows() && folded < crumbs.length - 1) {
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
        isIcon={isTight}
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
    gap: 1px;
    margin-right: 1px;
    color: var(--muted);
  }

  .more {
    padding: 0 6px;
  }
</style>
