<script lang="ts">
  import { tick } from 'svelte';
  import type { Commands } from '../commands/commands.svelte';
  import Tabs from '../controls/Tabs.svelte';
  import Operators from '../search/Operators.svelte';
  import Patterns from '../search/Patterns.svelte';
  import type { Session } from '../session/session.svelte';
  import StructurePanel from '../structure/StructurePanel.svelte';

  const { session, commands }: { session: Session; commands: Commands } = $props();

  const TABS = ['Structure', 'Operators', 'Patterns'] as const;

  const tabs = $derived(session.hasGraph ? TABS : TABS.slice(0, 1));

  let tab = $state<(typeof TABS)[number]>('Structure');
  let structure = $state<StructurePanel>();

  $effect(() =>
    commands.provide('go-to-path', async () => {
      tab = 'Structure';
      await tick();
      structure?.focusFilter();
    }),
  );
</script>

<Tabs {tabs} bind:current={tab}>
  {#snippet panel(name)}
    {#if name === 'Structure'}
      <StructurePanel bind:this={structure} {session} {commands} />
    {:else if name === tab && name === 'Operators'}
      <Operators {session} />
    {:else if name === tab}
      <Patterns {session} />
    {/if}
  {/snippet}
</Tabs>
