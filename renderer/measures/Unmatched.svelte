<script lang="ts">
  import { shell } from '../app/bridge';
  import { notices } from '../app/notices.svelte';
  import Name from '../controls/Name.svelte';
  import VirtualList from '../controls/VirtualList.svelte';
  import type { Session } from '../session/session.svelte';

  const { session, file }: { session: Session; file: string } = $props();

  const id = $props.id();

  function copy(name: string): void {
    shell.copy(name);
    notices.tell('Copied the name.');
  }
</script>

<div class="listing">
  <p>These name no operation of the model. A click copies a name.</p>
  <VirtualList
    {id}
    aria-label="Unmatched"
    rowHeight={24}
    source={(range) => session.document.attachments.unmatched(file, range)}
    onpick={({ name }) => copy(name)}
  >
    {#snippet row({ name, detail, figure })}
      <Name text={name} />
      <span class="aside ellipsis" title={detail}>{detail}</span>
      <span class="figure">{figure}</span>
    {/snippet}
  </VirtualList>
</div>
