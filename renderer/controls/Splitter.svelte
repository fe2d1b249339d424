<!-- The inner edge of a panel, which resizes it, and collapses it when dragged shut. -->
<script lang="ts">
  import { focusPanel } from './focus';

  interface Props {
    label: string;
    /** Where the panel lies. */
    side: 'left' | 'right' | 'bottom';
    size: number;
    min: number;
    max: number;
    /** The size while it is being dragged, and then undefined. */
    ondrag(size: number | undefined): void;
    onresize(size: number): void;
    oncollapse(): void;
  }

  const { label, side, size, min, max, ondrag, onresize, oncollapse }: Props = $props();

  const COLLAPSES_UNDER = 100;
  const KEY_STEP = 20;
  const GROWTH: Record<Props['side'], Partial<Record<string, number>>> = {
    left: { ArrowRight: KEY_STEP, ArrowLeft: -KEY_STEP },
    right: { ArrowLeft: KEY_STEP, ArrowRight: -KEY_STEP },
    bottom: { ArrowUp: KEY_STEP, ArrowDown: -KEY_STEP },
  };

  /** The size at the pointer's position 0, while it is down. */
  let origin: number | undefined;
  let wanted = 0;

  function limited(pixels: number): number {
    return Math.round(Math.min(Math.max(pixels, min), max));
  }

  function positionOf({ clientX, clientY }: PointerEvent): number {
    return { left: clientX, right: -clientX, bottom: -clientY }[side];
  }

  function grab(event: PointerEvent & { currentTarget: HTMLElement }): void {
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    origin = size - positionOf(event);
    wanted = size;
  }

  function drag(event: PointerEvent): void {
    if (origin !== undefined) ondrag(limited((wanted = origin + positionOf(event))));
  }

  function drop(): void {
    if (wanted < COLLAPSES_UNDER) oncollapse();
    else onresize(limited(wanted));
    origin = undefined;
    ondrag(undefined);
  }

  function resizeByKey({ key }: KeyboardEvent): void {
    const step = GROWTH[side][key];
    if (step) onresize(limited(size + step));
    if (key !== 'Enter') return;
    oncollapse();
    focusPanel('picture');
  }
</script>

<!-- A separator that can be focused is a widget, as the window splitter pattern has it. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  class={side}
  role="separator"
  tabindex="0"
  aria-label={label}
  aria-orientation={side === 'bottom' ? 'horizontal' : 'vertical'}
  aria-valuenow={size}
  aria-valuemin={min}
  aria-valuemax={max}
  onpointerdown={grab}
  onpointermove={drag}
  onlostpointercapture={drop}
  onkeydown={resizeByKey}
></div>

<style>
  div {
    position: absolute;
    z-index: 1;
    outline: none;
  }

  .left,
  .right {
    inset-block: 0;
    width: 5px;
    cursor: col-resize;
  }

  .left {
    right: -4px;
  }

  .right {
    left: -4px;
  }

  .bottom {
    inset: -4px 0 auto;
    height: 5px;
    cursor: row-resize;
  }

  div:is(:hover, :active, :focus-visible) {
    background: color-mix(in srgb, var(--accent) 55%, transparent);
  }
</style>
