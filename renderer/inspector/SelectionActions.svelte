<script lang="ts">
  import type { CommandId } from '$contract/commands';
  import CommandButton from '../commands/CommandButton.svelte';
  import type { Commands } from '../commands/commands.svelte';

  const { commands }: { commands: Commands } = $props();

  const ACTIONS: readonly { id: CommandId; text: string }[] = [
    { id: 'trace-upstream', text: 'Upstream' },
    { id: 'trace-downstream', text: 'Downstream' },
    { id: 'trace-between', text: 'Between' },
    { id: 'find-like', text: 'Like this' },
    { id: 'focus-group', text: 'Alone' },
    { id: 'cut-out', text: 'Cut out…' },
    { id: 'copy-rust', text: 'Copy as Rust' },
  ];

  const possible = $derived(ACTIONS.filter(({ id }) => commands.stateOf(id).isEnabled));
</script>

{#if possible.length > 0}
  <div role="group" aria-label="Actions">
    {#each possible as { id, text } (id)}
      <CommandButton {commands} {id} {text} />
    {/each}
  </div>
{/if}

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 5px;
    margin-top: 12px;
    font-size: 11.5px;
  }

  div :global(.button) {
    height: 24px;
    padding: 0 8px;
  }
</style>
