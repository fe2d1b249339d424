<!-- A column in the middle of a window that shows no model. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { children }: { children: Snippet } = $props();
</script>

<main>
  <div>{@render children()}</div>
</main>

<style>
  main {
    display: grid;
    height: 100%;
    padding: 32px 32px 8vh;
    overflow: auto;
  }

  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    justify-items: center;
    gap: 14px;
    width: min(760px, 100%);
    margin: auto;
    text-align: center;
    overflow-wrap: anywhere;
  }
</style>
