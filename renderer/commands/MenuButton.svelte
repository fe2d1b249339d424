<script lang="ts">
  import type { CommandSections } from '$contract/commands';
  import { shell } from '../app/bridge';
  import Icon from '../controls/Icon.svelte';

  const { text, sections }: { text: string; sections: CommandSections } = $props();

  function show(button: HTMLElement): void {
    const { left, bottom } = button.getBoundingClientRect();
    shell.showMenu(sections, { x: Math.round(left), y: Math.round(bottom) + 4 });
  }
</script>

<button class="button" aria-haspopup="menu" onclick={(event) => show(event.currentTarget)}>
  {text}
  <Icon name="down" size={12} />
</button>
