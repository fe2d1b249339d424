<script lang="ts">
  import Progress from '../controls/Progress.svelte';
  import type { Session } from '../session/session.svelte';

  const { session }: { session: Session } = $props();

  const { state } = $derived(session.saving);
</script>

<!-- There is no progress while the user is still choosing the file. -->
{#if state.phase === 'running' && state.fraction > 0}
  <Progress label="Saving…" fraction={state.fraction} oncancel={() => session.saving.cancel()} />
{/if}
