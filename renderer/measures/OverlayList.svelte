<!-- An overlay's rows that found no operation, or its changes of device. -->
<script lang="ts">
  import { shell } from '../app/bridge';
  import { notices } from '../app/notices.svelte';
  import Name from '../controls/Name.svelte';
  import VirtualList from '../controls/VirtualList.svelte';
  import type { Session } from '../session/session.svelte';

  const { session, file, list }: { session: Session; file: string; list: 'unmatched' | 'changes' } =
    $props();

  function copy(name: string): void {
    shell.copy(name);
    notices.tell('Copied the name.');
  }
</script>

{#snippet line(name: string, aside: string, figure: string | undefined, title = aside)}
  <Name text={name} />
  <span class="aside muted ellipsis" {title}>{aside}</span>
  <span class="figure">{figure}</span>
{/snippet}

<div class="listing vbox">
  {#if list === 'unmatched'}
    <p>These name no operation of the model. A click copies a name.</p>
    <VirtualList
      aria-label="Unmatched"
      rowHeight={24}
      source={(range) => session.document.attachments.unmatched(file, range)}
      onpick={({ name }) => copy(name)}
    >
      {#snippet row({ name, detail, figure })}{@render line(name, detail, figure)}{/snippet}
    </VirtualList>
  {:else}
    <p>These read a result that was made on another device.</p>
    <VirtualList
      aria-label="Changes of device"
      rowHeight={24}
      source={(range) => session.document.attachments.deviceChanges(file, range)}
      onpick={({ to }) => session.goTo(to.element)}
      onmove={({ to }) => session.select(to.element, { reveal: true })}
    >
      {#snippet row({ from, to, fromDevice, toDevice })}
        {@render line(to.label, `from ${from.label}`, `${fromDevice} → ${toDevice}`, from.label)}
      {/snippet}
    </VirtualList>
  {/if}
</div>

<style>
  .aside {
    flex: 1 1 0;
  }

  .figure {
    flex: none;
    font-variant-numeric: tabular-nums;
  }
</style>
