<!-- One tensor, as large as the window allows. -->
<script lang="ts">
  import { printable } from '$contract/wording';
  import FileProgress from '../app/FileProgress.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { showModal } from '../controls/modals.svelte';
  import Name from '../controls/Name.svelte';
  import type { Session } from '../session/session.svelte';
  import Figures from './Figures.svelte';
  import SaveLinks from './SaveLinks.svelte';
  import type { TensorViewState } from './tensor-view-state.svelte';
  import TensorViews from './TensorViews.svelte';

  const { session, look, onclose }: { session: Session; look: TensorViewState; onclose(): void } =
    $props();

  const { document } = $derived(session);
  const { tensor } = $derived(look);
</script>

<dialog {@attach showModal} aria-label="Tensor" closedby="any" {onclose}>
  <header class="hbox">
    <h1><Name text={printable(tensor.name)} /></h1>
    <span class="type">{tensor.type}</span>
    <IconButton icon="close" label="Close" onclick={onclose} />
  </header>
  <aside class="vbox">
    <Figures {document} {look} chartHeight={160} />
    <div class="links"><SaveLinks {session} {look} /></div>
    <FileProgress {session} />
  </aside>
  <TensorViews {document} {look} />
</dialog>

<style>
  dialog[open] {
    display: grid;
    grid-template: auto minmax(0, 1fr) / 300px minmax(0, 1fr);
    gap: 10px 22px;
    width: min(1240px, 92vw);
    height: min(760px, 86vh);
    margin: auto;
    padding: 10px 18px 18px;
  }

  header {
    grid-column: 1 / -1;
    gap: 12px;
    margin-right: -8px;
  }

  h1 {
    display: flex;
    min-width: 0;
  }

  .type {
    flex: 1 0 auto;
    color: var(--muted);
    font: 11.5px var(--mono);
  }

  aside {
    gap: 12px;
    overflow: hidden auto;
  }

  .links {
    display: flex;
    gap: 18px;
  }
</style>
