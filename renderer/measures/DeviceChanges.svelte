<script lang="ts">
  import Name from '../controls/Name.svelte';
  import VirtualList from '../controls/VirtualList.svelte';
  import type { Session } from '../session/session.svelte';

  const { session, file }: { session: Session; file: string } = $props();

  const id = $props.id();
</script>

<div class="listing">
  <p>These read a result that was made on another device.</p>
  <VirtualList
    {id}
    aria-label="Changes of device"
    rowHeight={24}
    source={(range) => session.document.attachments.deviceChanges(file, range)}
    onpick={({ to }) => session.goTo(to.element)}
    onmove={({ to }) => session.select(to.element, { reveal: true })}
  >
    {#snippet row({ from, to, fromDevice, toDevice })}
      <Name text={to.label} />
      <span class="aside ellipsis" title={from.label}>from {from.label}</span>
      <span class="figure">{fromDevice} → {toDevice}</span>
    {/snippet}
  </VirtualList>
</div>
