<script lang="ts">
  import type { Snippet } from 'svelte';
  import { MIN_PANEL_WIDTH } from '../app/side-panels.svelte';
  import { clamp } from '../canvas/geometry';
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

  const MAX_WIDTH = 800;

  /** Less than is wanted, where the picture needs the room. */
  let actualWidth = $state(0);
  let dragged = $state<number>();
  const shownWidth = $derived(dragged ?? clamp(width, MIN_PANEL_WIDTH, MAX_WIDTH));
</script>

<aside
  bind:offsetWidth={actualWidth}
  class={['vbox', side]}
  aria-label={label}
  data-panel={label.toLowerCase()}
  hidden={!isOpen}
  style:width="{shownWidth}px"
  style:min-width="{MIN_PANEL_WIDTH}px"
>
  {@render children()}
  <Splitter
    label="{label} width"
    {side}
    size={actualWidth}
    min={MIN_PANEL_WIDTH}
    max={MAX_WIDTH}
    ondrag={(size) => (dragged = size)}
    {onresize}
    {oncollapse}
  />
</aside>

<style>
  aside {
    position: relative;
    /* The panels shrink before the picture does. */
    flex: 0 100000 auto;
    background: var(--panel);
  }

  .left {
    border-right: 1px solid var(--border);
  }

  .right {
    border-left: 1px solid var(--border);
  }
</style>
