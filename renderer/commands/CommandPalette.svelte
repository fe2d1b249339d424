<script lang="ts">
  import { flushSync } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import { COMMANDS } from '$contract/commands';
  import Icon from '../controls/Icon.svelte';
  import Picker from '../controls/Picker.svelte';
  import { showModal } from '../controls/modals.svelte';
  import { rowsOf } from '../controls/rows';
  import type { Commands } from './commands.svelte';
  import { spellKeys } from './keys';
  import { searchCommands, type PaletteHit } from './palette-search';

  const { commands }: { commands: Commands } = $props();

  let dialog: HTMLDialogElement;
  let isOpen = $state(false);
  let filter = $state('');

  const matching = $derived(searchCommands(filter, (id) => commands.stateOf(id).isEnabled));

  $effect(() =>
    commands.provide('command-palette', () => {
      filter = '';
      // The text box has to be there when the dialog looks for what to focus.
      flushSync(() => (isOpen = true));
      showModal(dialog);
    }),
  );

  function rowAttributes({ id }: PaletteHit): HTMLAttributes<HTMLDivElement> {
    const { isEnabled, isOn } = commands.stateOf(id);
    return { 'aria-disabled': !isEnabled, 'aria-checked': COMMANDS[id].isSwitch && isOn };
  }

  function pick({ id }: PaletteHit): void {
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
      {#snippet row({ id, keywords })}
        {const { isEnabled, isOn } = $derived(commands.stateOf(id))}
        <span class="tick">
          {#if isOn}<Icon name="check" size={14} />{/if}
        </span>
        <span class={{ disabled: !isEnabled }}>{COMMANDS[id].label}</span>
        <span class="keywords muted">{keywords.join(' ')}</span>
        {#each COMMANDS[id].keys?.slice(0, 2) ?? [] as keys (keys)}
          <kbd class="key">{spellKeys(keys)}</kbd>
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

  .keywords {
    flex: 1;
    font-size: 11.5px;
  }

  .disabled {
    opacity: 0.45;
  }
</style>
