<script lang="ts">
  import type { Session } from '../session/session.svelte';
  import ConvertDialog from './ConvertDialog.svelte';
  import CutDialog from './CutDialog.svelte';
  import PictureDialog from './PictureDialog.svelte';

  const { session }: { session: Session } = $props();

  const DIALOGS = { picture: PictureDialog, cut: CutDialog, conversion: ConvertDialog };
</script>

{#if session.dialog}
  {const Dialog = $derived(DIALOGS[session.dialog])}
  {#key session.document}
    <Dialog {session} onclose={() => (session.dialog = undefined)} />
  {/key}
{/if}
