<!-- What the file will hold, drawn by the code that writes it. -->
<script lang="ts">
  import type { PicturePreview } from '$contract/outputs-api';
  import type { PictureRequest } from '$contract/saving';
  import { formatCount } from '$contract/wording';
  import type { RemoteDocument } from '../app/bridge';
  import Asking from '../controls/Asking.svelte';

  const { document, request }: { document: RemoteDocument; request: PictureRequest } = $props();

  /** The page may load no image from memory, so the bytes are decoded onto a canvas. */
  async function paint(
    canvas: HTMLCanvasElement,
    png: NonNullable<PicturePreview['png']>,
  ): Promise<void> {
    const image = await createImageBitmap(new Blob([png.slice()]));
    Object.assign(canvas, { width: image.width, height: image.height });
    canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(image);
  }
</script>

<figure class="wide vbox" aria-label="Preview">
  <Asking label="Drawing…" ask={() => document.outputs.previewPicture(request)}>
    {#snippet children({ width, height, png })}
      <div>
        {#if png}
          <canvas width="0" height="0" {@attach (canvas) => void paint(canvas, png)}></canvas>
        {:else}
          <p class="muted">The picture is too large for a preview.</p>
        {/if}
      </div>
      <figcaption>{formatCount(width)} × {formatCount(height)} pixels</figcaption>
    {/snippet}
  </Asking>
</figure>

<style>
  figure {
    height: clamp(120px, 100vh - 380px, 380px);
    padding: 10px 10px 5px;
    border-radius: var(--radius);
    background: var(--hover);
  }

  div {
    position: relative;
    display: grid;
    flex: 1;
    place-items: center;
  }

  canvas {
    position: absolute;
    inset: 0;
    max-width: 100%;
    max-height: 100%;
    margin: auto;
    outline: 1px solid var(--border);
    background: repeating-conic-gradient(#8883 0 25%, transparent 0 50%) 0 0 / 14px 14px;
  }

  figcaption {
    justify-content: center;
  }
</style>
