<script lang="ts">
  const { text }: { text: string } = $props();
</script>

<span>{text}</span>

<style>
  span {
    flex: none;
    padding: 0 4px;
    border: 1px solid color-mix(in srgb, var(--muted) 28%, transparent);
    border-radius: 4px;
    color: var(--muted);
    font-size: 10.5px;
    font-weight: 400;
    line-height: 14px;
  }
</style>
