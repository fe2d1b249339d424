<!-- The list of edits and what the checks say of the result, beside the interface that it has. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { asSentence } from '$contract/wording';
  import type { Commands } from '../commands/commands.svelte';
  import type { Session } from '../session/session.svelte';
  import EditList from './EditList.svelte';
  import Interface from './Interface.svelte';

  const { session, commands }: { session: Session; commands: Commands } = $props();

  const { edits } = $derived(session);
  const { editability } = $derived(session.overview);

  $effect(() => void (editability.kind && untrack(() => edits.check())));
</script>

{#if editability.kind}
  <div class="halves">
    <section class="vbox" aria-label="Interface">
      {#if edits.report}
        <Interface {edits} report={edits.report} canResize={editability.canResize} />
      {/if}
    </section>
    <section class="vbox" aria-label="Edits"><EditList {edits} {commands} /></section>
  </div>
{:else}
  <p class="muted">{asSentence(editability.reason)}</p>
{/if}

<style>
  p {
    margin: auto;
    padding: 12px;
  }
</style>
