<!-- The writing or reading of a file other than the model. -->
<script lang="ts">
  import Progress from '../controls/Progress.svelte';
  import type { Session } from '../session/session.svelte';

  const { session }: { session: Session } = $props();

  const works = $derived([...session.producing, session.attachments.loading]);
</script>

{#each works as work (work)}
  <!-- There is no progress while the user is still choosing the file. -->
  {#if work.state.phase === 'running' && work.state.fraction > 0}
    {const label = $derived(work === session.attachments.loading ? 'Loading…' : 'Writing…')}
    <Progress {label} fraction={work.state.fraction} oncancel={() => work.cancel()} />
  {/if}
{/each}
