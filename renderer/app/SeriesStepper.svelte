<!-- Steps through the numbered dumps of one compilation. -->
<script lang="ts">
  import type { PlaceInSeries } from '$contract/shell-api';
  import CommandButton from '../commands/CommandButton.svelte';
  import type { Commands } from '../commands/commands.svelte';

  const { place, commands }: { place: PlaceInSeries; commands: Commands } = $props();
</script>

<div role="group" aria-label="Dumps">
  <CommandButton {commands} id="previous-dump" icon="left" />
  <span>Dump {place.index + 1} of {place.count}</span>
  <CommandButton {commands} id="next-dump" icon="right" />
</div>

<style>
  div {
    display: flex;
    flex: none;
    align-items: center;
    height: 28px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
</style>
