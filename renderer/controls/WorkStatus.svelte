<!-- How work stands that has no result yet: its progress, its fault, or a way to start it again. -->
<script lang="ts">
  import { asSentence } from '$contract/wording';
  import type { Work } from '../app/work.svelte';
  import Progress from './Progress.svelte';

  const { work, label, onstart }: { work: Work<unknown>; label: string; onstart(): void } =
    $props();
</script>

{#if work.state.phase === 'running'}
  <Progress {label} fraction={work.state.fraction} oncancel={() => work.stop()} />
{:else if work.state.phase === 'failed'}
  <p role="alert">{asSentence(work.state.reason)}</p>
{:else if work.state.phase === 'stopped'}
  <button class="link" onclick={onstart}>Cancelled. Start again</button>
{/if}

<style>
  p {
    color: var(--warning);
    overflow-wrap: anywhere;
  }
</style>
