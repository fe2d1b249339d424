<!-- The levels above the one that a list or a chart has gone into. -->
<script lang="ts">
  import type { ElementRef } from '$contract/element';
  import { shortLabelOf, type Entry } from '$contract/lists';
  import Icon from './Icon.svelte';
  import Name from './Name.svelte';

  interface Props {
    label: string;
    steps: readonly Omit<Entry, 'note'>[];
    onpick(element: ElementRef): void;
  }

  const { label, steps, onpick }: Props = $props();
</script>

<nav class="hbox" aria-label={label}>
  {#each steps as step, index (index)}
    {#if index > 0}<Icon name="right" size={10} />{/if}
    <button onclick={() => onpick(step.element)}><Name text={shortLabelOf(step)} /></button>
  {/each}
</nav>

<style>
  nav {
    flex: 1;
    gap: 4px;
    min-width: 0;
    overflow: hidden;
    color: var(--muted);
  }

  button {
    display: flex;
    min-width: 24px;
  }

  button:hover,
  button:last-of-type {
    color: var(--text);
  }
</style>
