<script lang="ts">
  import { withAllFolds, withDirection, type Direction } from '$contract/picture/view';
  import type { PictureRequest } from '$contract/saving';
  import { appearance } from '../app/appearance.svelte';
  import FormDialog from '../controls/FormDialog.svelte';
  import Segments from '../controls/Segments.svelte';
  import type { Session } from '../session/session.svelte';
  import { copyPicture, stemOf } from './outputs';
  import PicturePreview from './PicturePreview.svelte';

  const { session, onclose }: { session: Session; onclose(): void } = $props();

  const EXTENTS = { sight: 'What is in sight', folded: 'All, as folded', open: 'All, opened' };
  const DIRECTIONS = { down: 'Down', right: 'Right' };

  let kind = $state<PictureRequest['kind']>('svg');
  let extent = $state<keyof typeof EXTENTS>('folded');
  // svelte-ignore state_referenced_locally
  let direction = $state<Direction | 'best'>(session.stage.view.direction);
  let fitsSlide = $state(false);
  let isTransparent = $state(false);
  let scheme = $state(appearance.scheme);

  const request = $derived.by((): PictureRequest => {
    const { view, colouring, camera } = session.stage;
    const crop = extent === 'sight' ? { ...camera.visibleArea } : undefined;
    const shown = extent === 'open' ? withAllFolds(view, true) : view;
    const common = { what: 'picture', kind, colouring, scheme, fitsSlide, isTransparent } as const;
    if (crop) return { ...common, view, crop };
    if (direction === 'best') return { ...common, view: shown, mayRearrange: true };
    return { ...common, view: withDirection(shown, direction) };
  });

  function fitSlide(isOn: boolean): void {
    fitsSlide = isOn;
    direction = isOn ? 'best' : session.stage.view.direction;
  }
</script>

<FormDialog
  title="Export the Picture"
  onsave={() => session.save(request, stemOf(session))}
  {onclose}
  isLarge
>
  <PicturePreview document={session.document} {request} />
  <span>Format</span>
  <Segments label="Format" choices={{ svg: 'SVG', png: 'PNG' }} bind:current={kind} />
  <span>Extent</span>
  <Segments label="Extent" choices={EXTENTS} bind:current={extent} />
  <span>Direction</span>
  <Segments
    label="Direction"
    choices={fitsSlide ? { ...DIRECTIONS, best: 'Best fit' } : DIRECTIONS}
    disabled={extent === 'sight'}
    bind:current={direction}
  />
  <span>Colours</span>
  <Segments label="Colours" choices={{ light: 'Light', dark: 'Dark' }} bind:current={scheme} />
  <div class="wide hbox">
    <label class="hbox">
      <input type="checkbox" bind:checked={() => fitsSlide, fitSlide} /> Fit to a 16:9 slide
    </label>
    <label class="hbox">
      <input type="checkbox" bind:checked={isTransparent} /> Transparent background
    </label>
  </div>
  {#snippet buttons()}
    <button class="button" onclick={() => copyPicture(session, request)}>Copy</button>
  {/snippet}
</FormDialog>

<style>
  div {
    gap: 20px;
  }

  label {
    gap: 7px;
  }
</style>
