<!-- The functions of a model that has several, of which the picture shows one. -->
<script lang="ts">
  import type { Commands } from '../commands/commands.svelte';
  import Segments from '../controls/Segments.svelte';
  import type { Session } from '../session/session.svelte';
  import type { TreeModel } from './tree-model.svelte';

  const { session, commands, model }: { session: Session; commands: Commands; model: TreeModel } =
    $props();

  const { functions } = $derived(session.overview);
  const choices = $derived(Object.fromEntries(functions.map(({ name }, index) => [index, name])));
  const current = $derived(
    functions.findIndex(({ graph }) => graph === session.stage.wantedView.graph),
  );

  function turnTo(index: number): Promise<void> {
    return model.turnTo(functions[(index + functions.length) % functions.length]);
  }

  $effect(() => commands.provide('next-function', () => turnTo(current + 1)));
  $effect(() => commands.provide('previous-function', () => turnTo(Math.max(current, 0) - 1)));
</script>

<div>
  <Segments
    label="Function"
    {choices}
    bind:current={() => String(current), (index) => turnTo(Number(index))}
    wraps
  />
</div>

<style>
  div {
    flex: none;
    max-height: 25%;
    margin: 0 10px 4px;
    padding: 2px;
    overflow: hidden auto;
  }
</style>
