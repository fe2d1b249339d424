<!-- A name on one line. Paths differ at their ends, so of those it is the start that gives way. -->
<script lang="ts">
  const { text }: { text: string } = $props();
</script>

<span class="ellipsis" dir={text.includes('/') ? 'rtl' : 'ltr'} title={text}>
  <bdi dir="ltr">{text}</bdi>
</span>
