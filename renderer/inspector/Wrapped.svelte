<!-- A long name, which wraps after its slashes and underscores rather than in the middle of a word. -->
<script lang="ts">
  const { text }: { text: string } = $props();

  const MAX_PARTS = 40;

  const parts = $derived(text.split(/(?<=[^ ]\/|[a-z\d]_)/i));
</script>

{#each parts.length > MAX_PARTS ? [text] : parts as part, index (index)}{part}<wbr />{/each}
