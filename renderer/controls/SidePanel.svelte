<script lang="ts">
  import type { Snippet } from 'svelte';
  import Splitter from './Splitter.svelte';

  interface Props {
    label: string;
    side: 'left' | 'right';
    isOpen: boolean;
    width: number;
    onresize(width: number): void;
    oncollapse(): void;
    children: Snippet;
  }

  const { label, side, isOpen, width, onresize, oncollapse, children }: Props = $props();

  const NARROWEST = 240;
  const WIDEST = 800;

  let dragged = $state<number>();
  const shownWidth = $derived(dragged ?? Math.min(Math.max(width, NARROWEST), WIDEST));
</script>

<aside
  class={side}
  aria-label={label}
  hidden={!isOpen}
  style:width="{shownWidth}px"
  style:min-width="{NARROWEST}px"
>
  {@render children()}
  <Splitter
    label="{label} width"
    {side}
    size={shownWidth}
    least={NARROWEST}
    most={WIDEST}
    ondrag={(size) => (dragged = size)}
    {onresize}
    {oncollapse}
  />
</aside>

<style>
  aside {
    position: relative;
    display: flex;
    flex-direction: column;
    background: var(--panel);
  }

  .left {
    border-right: 1px solid var(--border);
  }

  .right {
    border-left: 1px solid var(--border);
  }
</style>
