<!-- A table's figure over a bar, whose length is a share of the cell. -->
<script lang="ts">
  const { text, share }: { text: string; share: number } = $props();
</script>

<span class={['ellipsis', { bar: share > 0 }]} style:--share={share}>{text}</span>

<style>
  .bar {
    flex: 1;
    background: linear-gradient(var(--bar), var(--bar)) right / calc(var(--share) * 100%) 100%
      no-repeat;
    text-align: right;

    --bar: color-mix(in srgb, var(--chart) 24%, transparent);
  }
</style>
