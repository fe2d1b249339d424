<script lang="ts">
  import { COMMANDS, type CommandId } from '$contract/commands';
  import Icon from '../controls/Icon.svelte';
  import type { IconName } from '../controls/icons';
  import type { Commands } from './commands.svelte';
  import { spellKeys } from './keys';

  interface Props {
    commands: Commands;
    id: CommandId;
    icon?: IconName;
    text?: string;
  }

  const { commands, id, icon, text }: Props = $props();

  const { label, keys, isSwitch } = $derived(COMMANDS[id]);
  const { isEnabled, isOn } = $derived(commands.stateOf(id));
</script>

<button
  class={['button', { icon }]}
  title={keys ? `${label} (${spellKeys(keys[0])})` : label}
  aria-label={text ? undefined : label}
  aria-pressed={isSwitch ? isOn : undefined}
  disabled={!isEnabled}
  onclick={() => commands.run(id)}
>
  {#if icon}<Icon name={icon} />{/if}
  {text}
</button>
