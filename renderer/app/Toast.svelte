<script lang="ts">
  import IconButton from '../controls/IconButton.svelte';
  import { notices } from './notices.svelte';
</script>

<div role="status" aria-label="Notice">
  {#if notices.current}
    <div class="popup hbox" data-tone={notices.current.tone}>
      <p>{notices.current.text}</p>
      <IconButton icon="close" label="Dismiss" onclick={() => notices.dismiss()} />
    </div>
  {/if}
</div>

<style>
  .popup {
    position: fixed;
    inset: auto 0 48px;
    gap: 8px;
    width: fit-content;
    max-width: min(640px, 90vw);
    margin: auto;
    padding: 6px 6px 6px 16px;
    overflow-wrap: anywhere;
  }

  [data-tone='warning'] {
    border-color: color-mix(in srgb, var(--warning) 45%, transparent);
    background: var(--warning-ground);
  }
</style>
