<script lang="ts">
  import { shell } from '../app/bridge';
  import Screen from './Screen.svelte';

  /** There is no `fraction` once the file is read and its picture is being laid out. */
  const { name, fraction }: { name: string; fraction: number | undefined } = $props();
</script>

<svelte:window onkeydown={({ key }) => key === 'Escape' && shell.cancelLoad()} />

<Screen>
  <h1>{fraction === undefined ? 'Laying out' : 'Reading'} {name}</h1>
  <progress aria-label="Progress" value={fraction ?? 1}></progress>
  <button class="button large" onclick={() => shell.cancelLoad()}>Cancel</button>
</Screen>

<style>
  progress {
    width: 320px;
    height: 6px;
    margin-bottom: 10px;
  }
</style>
