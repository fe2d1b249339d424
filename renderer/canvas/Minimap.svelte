<script lang="ts">
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { controlsOf } from '$contract/picture/controls';
  import { FRAME } from '$contract/picture/metrics';
  import { boundsOf } from '$contract/picture/picture';
  import { appearance } from '../app/appearance.svelte';
  import type { Session } from '../session/session.svelte';
  import { contextOf } from './backing-store';
  import { centring } from './framing';
  import { clamp, overlap } from './geometry';
  import { paintOutline } from './paint-outline';

  const { session }: { session: Session } = $props();

  const MAX_SIDE = 150;
  /** A long, narrow picture is stretched to this, or it would be a line. */
  const MIN_SIDE = 64;
  const MIN_WINDOW = 5;
  /** What the margin, the border and the padding add to the map's size. */
  const SURROUND = 26;
  /** The map is at most this share of the canvas's shorter side. */
  const MAX_SHARE = 0.3;
  /** Of a canvas lower than this, the map would cover too much. */
  const MIN_VIEWPORT = 320;

  const { scene, camera } = $derived(session.stage);

  const size = $derived.by(() => {
    const { width, height } = scene.bounds;
    const room = MAX_SHARE * Math.min(camera.viewport.width, camera.viewport.height);
    const scale = Math.min(clamp(room, MIN_SIDE, MAX_SIDE) / Math.max(width, height), 0.11);
    const side = (length: number): number => Math.max(Math.round(length * scale), MIN_SIDE);
    return { width: side(width), height: side(height) };
  });
  const scaleX = $derived(size.width / scene.bounds.width);
  const scaleY = $derived(size.height / scene.bounds.height);

  const across = $derived(span(camera.visibleArea.x, camera.visibleArea.width, scaleX, size.width));
  const down = $derived(span(camera.visibleArea.y, camera.visibleArea.height, scaleY, size.height));

  let isHovered = $state(false);
  /** The map fades out where it would cover the selection or a stack's buttons. */
  const isInTheWay = $derived.by(() => {
    const { transform, viewport } = camera;
    const [width, height] = [size.width + SURROUND, size.height + SURROUND];
    const [x, y] = transform.invert([viewport.width - width, 0]);
    const covered = { x, y, width: width / transform.k, height: height / transform.k };
    const selected = new Set(session.footprint.boxes);
    return scene.boxesIn(covered).some((box) => {
      if (!scene.isFrame(box)) return selected.has(box);
      const header = { ...boundsOf(scene.picture, box), height: FRAME.headerHeight };
      const buttons = controlsOf(scene.picture, box).map(({ bounds }) => bounds);
      return (selected.has(box) ? [header] : buttons).some((part) => overlap(part, covered));
    });
  });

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

{#if scene.picture.boxes.count > 0 && camera.viewport.height >= MIN_VIEWPORT}
  <div
    class={['minimap outlined', { faded: isInTheWay && !isHovered }]}
    role="img"
    aria-label="Minimap"
    onpointerenter={() => (isHovered = true)}
    onpointerleave={() => (isHovered = false)}
  >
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
    top: 12px;
    right: 12px;
    padding: 6px;
    background: var(--panel);
    transition: opacity 0.15s;
  }

  .faded {
    opacity: 0;
    pointer-events: none;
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
