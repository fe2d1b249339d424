<!-- A weight in the inspector: its figures and, unless it is brief, its values. -->
<script lang="ts">
  import type { TensorFacts } from '$contract/weights-api';
  import type { Session } from '../session/session.svelte';
  import Figures from './Figures.svelte';
  import SaveLinks from './SaveLinks.svelte';
  import { TensorViewState, type TensorView } from './tensor-view-state.svelte';
  import TensorDialog from './TensorDialog.svelte';
  import TensorViews from './TensorViews.svelte';

  interface Props {
    session: Session;
    forms: readonly TensorFacts[];
    isBrief: boolean;
  }

  const { session, forms, isBrief }: Props = $props();

  // The inspector makes a new card for each selection, and keeps it while the details are refreshed.
  // svelte-ignore state_referenced_locally
  const look = new TensorViewState(forms);
  const { document } = $derived(session);

  let isEnlarged = $state(false);

  function enlarge(view: TensorView): void {
    look.view = view;
    isEnlarged = true;
  }
</script>

<div
  class={['card', isBrief && 'brief outlined']}
  role="group"
  aria-label="Data of {look.tensor.name}"
>
  <Figures {document} {look} chartHeight={isBrief ? 48 : 72} />
  {#if !isBrief && !look.isEmpty}
    <div class="views">
      {#if !isEnlarged}<TensorViews {document} {look} />{/if}
    </div>
  {/if}
  <div class="links">
    {#if isBrief}
      {#each Object.entries(look.views) as [view, text] (view)}
        <button class="link" onclick={() => enlarge(view as TensorView)}>{text}</button>
      {/each}
    {:else}
      <button class="link" onclick={() => enlarge(look.view)}>Enlarge</button>
      <SaveLinks {session} {look} />
    {/if}
  </div>
</div>
{#if isEnlarged}
  <TensorDialog {session} {look} onclose={() => (isEnlarged = false)} />
{/if}

<style>
  .card {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    margin: 4px 0;
    overflow-wrap: normal;
  }

  .brief {
    gap: 6px;
    padding: 9px 10px 7px;
  }

  .views {
    height: 280px;
  }

  .links {
    display: flex;
    justify-content: space-between;
    font-size: 12px;
  }
</style>
