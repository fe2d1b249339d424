<script lang="ts">
  import { withAllFolds } from '$contract/picture/view';
  import type { PictureRequest } from '$contract/saving';
  import { appearance } from '../app/appearance.svelte';
  import FormDialog from '../controls/FormDialog.svelte';
  import Segments from '../controls/Segments.svelte';
  import type { Session } from '../session/session.svelte';
  import { copyPicture, stemOf } from './outputs';

  const { session, onclose }: { session: Session; onclose(): void } = $props();

  const EXTENTS = { sight: 'What is in sight', folded: 'All, as folded', open: 'All, opened' };

  let kind = $state<PictureRequest['kind']>('svg');
  let extent = $state<keyof typeof EXTENTS>('folded');
  let scheme = $state(appearance.scheme);

  const request = $derived.by((): PictureRequest => {
    const { view, colouring, camera } = session.stage;
    const crop = extent === 'sight' ? { ...camera.visibleArea } : undefined;
    const shown = extent === 'open' ? withAllFolds(view, true) : view;
    return { what: 'picture', kind, view: shown, colouring, scheme, crop };
  });
</script>

<FormDialog
  title="Export the Picture"
  onsave={() => session.save(request, stemOf(session))}
  {onclose}
>
  <span>Format</span>
  <Segments label="Format" choices={{ svg: 'SVG', png: 'PNG' }} bind:current={kind} />
  <span>Extent</span>
  <Segments label="Extent" choices={EXTENTS} bind:current={extent} />
  <span>Colours</span>
  <Segments label="Colours" choices={{ light: 'Light', dark: 'Dark' }} bind:current={scheme} />
  {#snippet buttons()}
    <button class="button" onclick={() => copyPicture(session, request)}>Copy</button>
  {/snippet}
</FormDialog>
