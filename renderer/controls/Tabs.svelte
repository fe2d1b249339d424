<script lang="ts" generics="Name extends string">
  import type { Snippet } from 'svelte';

  interface Props {
    tabs: readonly Name[];
    current: Name;
    panel: Snippet<[Name]>;
  }

  let { tabs, current = $bindable(), panel }: Props = $props();

  const id = $props.id();

  function moveByKey({ key }: KeyboardEvent): void {
    const index = tabs.indexOf(current);
    const target = { ArrowRight: index + 1, ArrowLeft: index - 1, Home: 0, End: -1 }[key];
    if (target === undefined) return;
    current = tabs[(target + tabs.length) % tabs.length];
    document.getElementById(`${id}-${current}`)?.focus();
  }
</script>

<div role="tablist">
  {#each tabs as name (name)}
    <button
      id="{id}-{name}"
      role="tab"
      aria-selected={name === current}
      aria-controls="{id}-{name}-panel"
      tabindex={name === current ? 0 : -1}
      onclick={() => (current = name)}
      onkeydown={moveByKey}
    >
      {name}
    </button>
  {/each}
</div>
{#each tabs as name (name)}
  <div
    id="{id}-{name}-panel"
    role="tabpanel"
    aria-labelledby="{id}-{name}"
    hidden={name !== current}
  >
    {@render panel(name)}
  </div>
{/each}

<style>
  [role='tablist'] {
    display: flex;
    flex: none;
    gap: 16px;
    padding: 0 13px;
    overflow: hidden;
    border-bottom: 1px solid var(--border);
  }

  button {
    height: 36px;
    border-block: 2px solid transparent;
    color: var(--muted);
  }

  button:hover {
    color: var(--text);
  }

  [aria-selected='true'] {
    border-bottom-color: var(--accent);
    color: var(--text);
    font-weight: 600;
  }

  [role='tabpanel'] {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
</style>
