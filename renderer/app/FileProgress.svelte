<!-- The writing or reading of a file other than the model. -->
<script lang="ts">
  import Progress from '../controls/Progress.svelte';
  import type { Session } from '../session/session.svelte';

  const { session }: { session: Session } = $props();

  const works = $derived({ 'Saving…': session.saving, 'Loading…': session.attachments.loading });
</script>

{#each Object.entries(works) as [label, work] (label)}
  <!-- There is no progress while the user is still choosing the file. -->
  {#if work.state.phase === 'running' && work.state.fraction > 0}
    <Progress {label} fraction={work.state.fraction} oncancel={() => work.cancel()} />
  {/if}
{/each}
