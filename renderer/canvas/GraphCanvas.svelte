<script lang="ts">
  import { onMount } from 'svelte';
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { appearance } from '../app/appearance.svelte';
  import type { Session } from '../session/session.svelte';
  import { contextOf } from './backing-store';
  import { keeping } from './framing';
  import { centreOf, contains } from './geometry';
  import { Keyboard } from './keyboard';
  import { paint } from './paint';
  import { Pointer } from './pointer.svelte';

  const { session }: { session: Session } = $props();

  const keyboard = $derived(new Keyboard(session));
  const pointer = $derived(new Pointer(session, keyboard));
  const { stage } = $derived(session);
  const { title, subtitle } = $derived(session.selection.details);

  let canvas: HTMLCanvasElement;
  /** Fonts for other scripts load when they are first drawn, and then call for a repaint. */
  let fontsLoaded = $state(0);

  /** Whatever takes room from the picture does not push the selection out of view. */
  function resize(): void {
    const { camera } = stage;
    const { focus } = session.footprint;
    const wasInView = focus && contains(camera.visibleArea, centreOf(focus));
    camera.resize({ width: canvas.clientWidth, height: canvas.clientHeight });
    if (wasInView) camera.jumpTo(keeping(focus, camera.viewport, camera.transform));
  }

  onMount(() => {
    stage.mount(canvas);
    canvas.focus({ focusVisible: false });
    const observer = new ResizeObserver(resize);
    observer.observe(canvas);
    document.fonts.onloadingdone = () => fontsLoaded++;
    return () => observer.disconnect();
  });

  $effect(() => session.highlights.findIn(session.document, stage));
  $effect(() => void session.footprint.findWhatHidesIt());

  // Input and animation both come once a frame, so painting at each change paints no more often.
  $effect(() => {
    void fontsLoaded;
    const { scene, camera, morph } = stage;
    paint(contextOf(canvas, camera.viewport, devicePixelRatio.current ?? 1), {
      scene,
      palette: appearance.palette,
      area: camera.visibleArea,
      scale: camera.transform.k,
      selected: session.footprint,
      hovered: pointer.hovered,
      highlighted: session.highlights.in(scene),
      morphing: morph && { morph, progress: stage.morphProgress.current },
    });
    stage.painted = scene;
  });
</script>

<!-- The role has a screen reader pass the arrow keys on. -->
<!-- svelte-ignore a11y_no_interactive_element_to_noninteractive_role -->
<canvas
  bind:this={canvas}
  class={{ pointing: pointer.isOverSomething }}
  tabindex="0"
  data-start
  role="application"
  aria-label="Graph. Arrow keys walk along the edges, and Enter opens or closes a box."
  onpointermove={(event) => pointer.move(event)}
  onpointerleave={() => pointer.move(undefined)}
  onclick={(event) => pointer.click(event)}
  oncontextmenu={(event) => pointer.showMenu(event)}
  onkeydown={(event) => keyboard.press(event)}
></canvas>
<p class="unseen" aria-live="polite">{title} {subtitle}</p>

<style>
  canvas {
    position: absolute;
    width: 100%;
    height: 100%;
    outline: none;
    cursor: grab;
  }

  canvas:focus-visible {
    outline: 1px solid color-mix(in srgb, var(--accent) 60%, transparent);
    outline-offset: -1px;
  }

  canvas:active {
    cursor: grabbing;
  }

  .pointing {
    cursor: pointer;
  }
</style>
