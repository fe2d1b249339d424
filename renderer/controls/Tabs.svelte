<script lang="ts" generics="Name extends string">
  import type { Snippet } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import { hasModifier } from '../commands/keys';

  interface Props {
    tabs: readonly Name[];
    /** The open tab; undefined while no panel is open. */
    current: Name | undefined;
    /** A panel is made when its tab is first chosen. */
    panel: Snippet<[Name]>;
    /** Follows a tab's name. */
    badge?: Snippet<[Name]>;
    /** Goes at the end of the row of tabs. */
    beside?: Snippet;
  }

  let { tabs, current = $bindable(), panel, badge, beside }: Props = $props();

  const id = $props.id();
  const opened = new SvelteSet<Name | undefined>();
  $effect.pre(() => void opened.add(current));

  function moveByKey(event: KeyboardEvent): void {
    const index = tabs.indexOf(current ?? tabs[0]);
    const target = { ArrowRight: index + 1, ArrowLeft: index - 1, Home: 0, End: -1 }[event.key];
    if (target === undefined || hasModifier(event)) return;
    current = tabs[(target + tabs.length) % tabs.length];
    document.getElementById(`${id}-${current}`)?.focus();
  }
</script>

<header class="hbox">
  <div role="tablist">
    {#each tabs as name (name)}
      <button
        class="hbox muted"
        id="{id}-{name}"
        role="tab"
        aria-selected={name === current}
        aria-controls="{id}-{name}-panel"
        tabindex={name === (current ?? tabs[0]) ? 0 : -1}
        onclick={() => (current = name)}
        onkeydown={moveByKey}
      >
        {name}{@render badge?.(name)}
      </button>
    {/each}
  </div>
  {@render beside?.()}
</header>
{#each tabs as name (name)}
  <div
    class="vbox"
    id="{id}-{name}-panel"
    role="tabpanel"
    aria-labelledby="{id}-{name}"
    hidden={name !== current}
  >
    {#if opened.has(name)}{@render panel(name)}{/if}
  </div>
{/each}

<style>
  header {
    flex: none;
    gap: 4px;
    padding: 0 4px 0 13px;
    overflow: hidden;
    border-bottom: 1px solid var(--border);
  }

  [role='tablist'] {
    display: flex;
    flex: 1 0 auto;
    gap: 16px;
  }

  button {
    gap: 5px;
    height: calc(36px - var(--squeeze));
    border-block: 2px solid transparent;
  }

  button:focus-visible {
    margin-inline: -6px;
    padding-inline: 6px;
    border-radius: 5px;
    outline: 2px solid var(--accent);
    outline-offset: -3px;
  }

  [aria-selected='true'] {
    border-bottom-color: var(--accent);
    color: var(--text);
    font-weight: 600;
  }
</style>
