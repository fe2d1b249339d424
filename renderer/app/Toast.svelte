<script lang="ts">
  import IconButton from '../controls/IconButton.svelte';
  import { notices } from './notices.svelte';
</script>

<div role="status" aria-label="Notice">
  {#if notices.current}
    <div class="toast {notices.current.tone}">
      <p>{notices.current.text}</p>
      <IconButton icon="close" label="Dismiss" onclick={() => notices.dismiss()} />
    </div>
  {/if}
</div>

<style>
  .toast {
    position: fixed;
    inset: auto 0 48px;
    display: flex;
    align-items: center;
    gap: 8px;
    width: fit-content;
    max-width: min(640px, 90vw);
    margin: auto;
    padding: 6px 6px 6px 16px;
    border: 1px solid var(--border);
    border-radius: 10px;
    background: var(--raised);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
  }

  .warning {
    border-color: color-mix(in srgb, var(--warning) 45%, transparent);
    background: var(--warning-ground);
  }
</style>
