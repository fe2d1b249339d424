<!-- The lower half of a tab, which lists the occurrences of what is chosen above. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import IconButton from '../controls/IconButton.svelte';

  const { title, onclose, children }: { title: string; onclose(): void; children: Snippet } =
    $props();
</script>

<section aria-label={title}>
  <header>
    <h2 class="ellipsis">{title}</h2>
    <IconButton icon="close" label="Close" onclick={onclose} />
  </header>
  {@render children()}
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    border-top: 1px solid var(--border);
  }

  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 3px 4px 3px 12px;
  }

  h2 {
    font-size: 13px;
    font-weight: 600;
  }
</style>
