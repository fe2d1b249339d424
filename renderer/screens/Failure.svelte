<script lang="ts">
  import { titleOf, type Status } from '$contract/shell-api';
  import { asSentence } from '$contract/wording';
  import { shell } from '../app/bridge';
  import Icon from '../controls/Icon.svelte';
  import FileList from './FileList.svelte';
  import Screen from './Screen.svelte';

  type Props = Extract<Status, { phase: 'failed' }>;

  const { file, earlier, reason, choices, wasOpen = false }: Props = $props();

  const heading = $derived.by(() => {
    if (wasOpen) return `Had to close ${titleOf({ file, earlier })}`;
    return `Cannot ${earlier ? `compare ${earlier.name} with` : 'open'} ${file.name}`;
  });
</script>

<Screen>
  {#if choices.length > 0}
    <h1>Which model in {file.name}?</h1>
    <FileList title="Models" files={choices} />
  {:else}
    <span class="warning"><Icon name="warning" size={40} /></span>
    <div role="alert">
      <h1>{heading}</h1>
      <p>{asSentence(reason)}</p>
    </div>
    <p class="path">{file.path}</p>
  {/if}
  <div class="actions">
    {#if wasOpen}
      <button class="button large primary" onclick={() => shell.run('reload')}>Reload</button>
    {/if}
    <button class={['button large', { primary: !wasOpen }]} onclick={() => shell.run('open')}>
      Open Another…
    </button>
    {#if choices.length === 0 && !wasOpen}
      <button class="button large" onclick={() => shell.run('reload')}>Try Again</button>
    {/if}
  </div>
</Screen>

<style>
  h1 {
    margin-bottom: 8px;
    font-size: 19px;
  }

  p {
    max-width: 560px;
    font-size: 14px;
  }

  .path {
    color: var(--muted);
    font: 12px var(--mono);
  }

  .actions {
    display: flex;
    gap: 10px;
    margin-top: 12px;
  }
</style>
