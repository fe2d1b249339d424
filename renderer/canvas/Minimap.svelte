<script lang="ts">
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { appearance } from '../app/appearance.svelte';
  import type { Session } from '../session/session.svelte';
  import { contextOf } from './backing-store';
  import { centring } from './framing';
  import { clamp } from './geometry';
  import { paintOutline } from './paint-outline';

  const { session }: { session: Session } = $props();

  const MAX_SIDE = 150;
  /** A long, narrow picture is stretched to this, or it would be a line. */
  const MIN_SIDE = 64;
  const MIN_WINDOW = 5;

  const { scene, camera } = $derived(session.stage);

  const size = $derived.by(() => {
    const { width, height } = scene.bounds;
    const scale = Math.min(MAX_SIDE / Math.max(width, height), 0.11);
    const side = (length: number): number => Math.max(Math.round(length * scale), MIN_SIDE);
    return { width: side(width), height: side(height) };
  });
  const scaleX = $derived(size.width / scene.bounds.width);
  const scaleY = $derived(size.height / scene.bounds.height);

  const across = $derived(span(camera.visibleArea.x, camera.visibleArea.width, scaleX, size.width));
  const down = $derived(span(camera.visibleArea.y, camera.visibleArea.height, scaleY, size.height));

  function span(start: number, length: number, scale: number, room: number): [number, number] {
    const from = clamp(start * scale, 0, room - MIN_WINDOW);
    return [from, clamp((start + length) * scale, from + MIN_WINDOW, room) - from];
  }

  function paint(canvas: HTMLCanvasElement): () => void {
    const ratio = devicePixelRatio.current ?? 1;
    const context = contextOf(canvas, size, ratio);
    const outline = {
      scene,
      palette: appearance.palette,
      area: scene.bounds,
      scale: scaleX,
      scaleY,
      highlighted: session.highlights.in(scene),
    };
    // The minimap is painted after the picture itself, which it must not hold up.
    const frame = requestAnimationFrame(() => {
      context.reset();
      context.scale(ratio, ratio);
      paintOutline(context, outline);
    });
    return () => cancelAnimationFrame(frame);
  }

  function steer(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const x = clamp(event.offsetX, 0, size.width) / scaleX;
    const y = clamp(event.offsetY, 0, size.height) / scaleY;
    camera.jumpTo(centring([x, y], camera.viewport, camera.transform.k));
  }
</script>

{#if scene.picture.boxes.count > 0}
  <div class="minimap outlined" role="img" aria-label="Minimap">
    <canvas
      {@attach paint}
      style:width="{size.width}px"
      style:height="{size.height}px"
      onpointerdown={steer}
      onpointermove={steer}
    ></canvas>
    <div
      class="window"
      style:translate="{across[0]}px {down[0]}px"
      style:width="{across[1]}px"
      style:height="{down[1]}px"
    ></div>
  </div>
{/if}

<style>
  .minimap {
    position: absolute;
    right: 12px;
    bottom: 12px;
    padding: 6px;
    background: var(--panel);
  }

  canvas {
    display: block;
    opacity: 0.8;
    cursor: pointer;
  }

  .window {
    position: absolute;
    top: 6px;
    left: 6px;
    border-radius: 2px;
    outline: 1px solid var(--accent);
    background: color-mix(in srgb, var(--accent) 10%, transparent);
    pointer-events: none;
  }
</style>
