<!-- A panel that is resized by its inner edge, and collapses when dragged shut. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { focusCanvas } from '../canvas/focus';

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
  const COLLAPSES_UNDER = 100;
  const KEY_STEP = 20;

  let dragged = $state<number>();
  const shownWidth = $derived(limit(dragged ?? width));

  function limit(wanted: number): number {
    return Math.round(Math.min(Math.max(wanted, NARROWEST), WIDEST));
  }

  function drag({ clientX }: PointerEvent): void {
    if (dragged !== undefined) dragged = side === 'left' ? clientX : innerWidth - clientX;
  }

  function drop(): void {
    if (dragged !== undefined && dragged < COLLAPSES_UNDER) oncollapse();
    else onresize(shownWidth);
    dragged = undefined;
  }

  function resizeByKey({ key }: KeyboardEvent): void {
    const step = { ArrowRight: KEY_STEP, ArrowLeft: -KEY_STEP }[key];
    if (step) onresize(limit(shownWidth + (side === 'left' ? step : -step)));
    if (key !== 'Enter') return;
    oncollapse();
    focusCanvas();
  }
</script>

<aside
  class={side}
  aria-label={label}
  hidden={!isOpen}
  style:width="{shownWidth}px"
  style:min-width="{NARROWEST}px"
>
  {@render children()}
  <!-- A separator that can be focused is a widget, as the window splitter pattern has it. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
  <div
    role="separator"
    tabindex="0"
    aria-label="{label} width"
    aria-orientation="vertical"
    aria-valuenow={shownWidth}
    aria-valuemin={NARROWEST}
    aria-valuemax={WIDEST}
    onpointerdown={(event) => {
      event.preventDefault();
      event.currentTarget.setPointerCapture(event.pointerId);
      dragged = shownWidth;
    }}
    onpointermove={drag}
    onlostpointercapture={drop}
    onkeydown={resizeByKey}
  ></div>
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

  div {
    position: absolute;
    z-index: 1;
    inset-block: 0;
    width: 5px;
    outline: none;
    cursor: col-resize;
  }

  .left div {
    right: -4px;
  }

  .right div {
    left: -4px;
  }

  div:is(:hover, :active, :focus-visible) {
    background: color-mix(in srgb, var(--accent) 55%, transparent);
  }
</style>
