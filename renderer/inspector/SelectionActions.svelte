<!-- The main jobs that fit the model or the selection. -->
<script lang="ts">
  import type { CommandId } from '$contract/commands';
  import CommandButton from '../commands/CommandButton.svelte';
  import type { Commands } from '../commands/commands.svelte';
  import MenuButton from '../commands/MenuButton.svelte';
  import { copyAsMenu } from '../commands/menus';
  import type { Session } from '../session/session.svelte';

  type Buttons = Partial<Record<CommandId, string>>;

  const { session, commands }: { session: Session; commands: Commands } = $props();

  const FOR_MODEL: Buttons = {
    'check-neural-engine': 'Neural Engine',
    convert: 'Convert to ONNX…',
    'run-model': 'Run',
    compare: 'Compare…',
    'show-edits': 'Edit',
    'load-overlay': 'Load profile…',
    'cut-out': 'Cut out…',
    'export-picture': 'Export picture…',
  };
  const FOR_WEIGHTS: Buttons = { 'show-weights': 'Weights', compare: 'Compare…' };
  const FOR_COMPARISON: Buttons = {
    'next-change': 'Next change',
    'run-model': 'Run both',
    'swap-compared': 'Swap',
    'export-picture': 'Export picture…',
  };
  const FOR_PART: Buttons = {
    'trace-upstream': 'Upstream',
    'trace-downstream': 'Downstream',
    'trace-between': 'Between',
    'find-like': 'Like this',
    'focus-group': 'Alone',
    'cut-out': 'Cut out…',
  };
  const FOR_RESULT: Buttons = {
    rename: 'Rename output…',
    'add-output': 'Add as output',
    'remove-output': 'Remove output',
    ...FOR_PART,
  };
  const FOR_INPUT: Buttons = { rename: 'Rename…', 'set-sizes': 'Set sizes…', ...FOR_PART };

  const buttons = $derived.by(() => {
    const { element, editTarget } = session.selection;
    if (editTarget) return editTarget.role === 'input' ? FOR_INPUT : FOR_RESULT;
    if (element.kind !== 'model') return FOR_PART;
    if (session.isComparison) return FOR_COMPARISON;
    return session.hasGraph ? FOR_MODEL : FOR_WEIGHTS;
  });
  const possible = $derived(
    (Object.keys(buttons) as CommandId[]).filter((id) => commands.stateOf(id).isEnabled),
  );
</script>

<div role="group" aria-label="Actions">
  {#each possible as id (id)}
    <CommandButton {commands} {id} text={buttons[id]} />
  {/each}
  <MenuButton text="Copy as" sections={copyAsMenu(session.selection)} />
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 5px;
    margin-top: 12px;
    font-size: 11.5px;
  }

  div :global(.button) {
    gap: 3px;
    height: 24px;
    padding: 0 8px;
  }
</style>
