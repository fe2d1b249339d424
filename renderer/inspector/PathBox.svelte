<script lang="ts">
  import type { Session } from '../session/session.svelte';
  import Wrapped from './Wrapped.svelte';

  const { session }: { session: Session } = $props();
</script>

<p><Wrapped text={session.selection.path} /></p>
<div>
  Copy as
  {#each session.selection.spellings as { label, text } (label)}
    <button class="link" aria-label="Copy as {label}" onclick={() => session.copyPath(text)}>
      {label}
    </button>
  {/each}
</div>

<style>
  p {
    margin-top: 6px;
    padding: 7px 10px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    font: 11.5px/1.55 var(--mono);
  }

  div {
    display: flex;
    flex-wrap: wrap;
    gap: 0 10px;
    margin-top: 5px;
    color: var(--muted);
    font-size: 12px;
  }
</style>
