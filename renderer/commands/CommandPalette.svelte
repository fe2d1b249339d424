<script lang="ts">
  import { flushSync } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import { COMMANDS, COMMAND_IDS, type CommandId } from '$contract/commands';
  import Icon from '../controls/Icon.svelte';
  import Picker from '../controls/Picker.svelte';
  import { showModal } from '../controls/modals.svelte';
  import { rowsOf } from '../controls/rows';
  import type { Commands } from './commands.svelte';
  import { spellKeys } from './keys';

  const { commands }: { commands: Commands } = $props();

  let dialog: HTMLDialogElement;
  let isOpen = $state(false);
  let filter = $state('');

  const matching = $derived.by(() => {
    const words = filter.toLowerCase().split(/\s+/);
    return COMMAND_IDS.filter((id) => {
      const label = COMMANDS[id].label.toLowerCase();
      return id !== 'command-palette' && words.every((word) => label.includes(word));
    });
  });

  $effect(() =>
    commands.provide('command-palette', () => {
      filter = '';
      // The text box has to be there when the dialog looks for what to focus.
      flushSync(() => (isOpen = true));
      showModal(dialog);
    }),
  );

  function rowAttributes(id: CommandId): HTMLAttributes<HTMLDivElement> {
    const { isEnabled, isOn } = commands.stateOf(id);
    return { 'aria-disabled': !isEnabled, 'aria-checked': COMMANDS[id].isSwitch && isOn };
  }

  function pick(id: CommandId): void {
    if (!commands.stateOf(id).isEnabled) return;
    dialog.close();
    commands.run(id);
  }
</script>

<dialog bind:this={dialog} aria-label="Commands" closedby="any" onclose={() => (isOpen = false)}>
  {#if isOpen}
    <Picker
      label="Commands"
      placeholder="Type a command…"
      bind:filter
      source={rowsOf(matching)}
      {rowAttributes}
      onpick={pick}
    >
      {#snippet row(id)}
        {const { isEnabled, isOn } = $derived(commands.stateOf(id))}
        <span class="tick">
          {#if isOn}<Icon name="check" size={14} />{/if}
        </span>
        <span class={['label', { disabled: !isEnabled }]}>{COMMANDS[id].label}</span>
        {#each COMMANDS[id].keys?.slice(0, 2) ?? [] as keys (keys)}
          <kbd>{spellKeys(keys)}</kbd>
        {/each}
      {/snippet}
    </Picker>
  {/if}
</dialog>

<style>
  .tick {
    display: flex;
    width: 14px;
    color: var(--accent);
  }

  .label {
    flex: 1;
  }

  .disabled {
    opacity: 0.45;
  }

  kbd {
    padding: 1px 6px;
    border: 1px solid var(--border);
    border-radius: 4px;
  }
</style>
