<!-- The passing message, in a row of its own so that it covers nothing. -->
<script lang="ts">
  import IconButton from '../controls/IconButton.svelte';
  import { notices } from './notices.svelte';
</script>

<div role="status" aria-label="Notice">
  {#if notices.current}
    <div class="notice hbox" data-tone={notices.current.tone}>
      <p>{notices.current.text}</p>
      <IconButton icon="close" label="Dismiss" onclick={() => notices.dismiss()} />
    </div>
  {/if}
</div>

<style>
  .notice {
    justify-content: space-between;
    gap: 8px;
    padding: 1px 4px 1px 13px;
    border-top: 1px solid var(--border);
    background: var(--selected);
    font-size: 12px;
  }

  p {
    max-height: 6lh;
    padding-block: 4px;
    overflow: hidden auto;
    overflow-wrap: anywhere;
  }

  [data-tone='warning'] {
    background: var(--warning-ground);
  }
</style>
