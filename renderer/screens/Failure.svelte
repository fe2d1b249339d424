<script lang="ts">
  import type { FileEntry } from '$contract/shell-api';
  import { asSentence } from '$contract/wording';
  import { shell } from '../app/bridge';
  import Icon from '../controls/Icon.svelte';
  import FileList from './FileList.svelte';
  import Screen from './Screen.svelte';

  interface Props {
    file: FileEntry;
    earlier?: FileEntry;
    cause: string;
    choices: readonly FileEntry[];
  }

  const { file, earlier, cause, choices }: Props = $props();
</script>

<Screen>
  {#if choices.length > 0}
    <h1>Which model in {file.name}?</h1>
    <FileList title="Models" files={choices} />
  {:else}
    <span class="sign"><Icon name="warning" size={40} /></span>
    <div role="alert">
      <h1>Cannot {earlier ? `compare ${earlier.name} with` : 'open'} {file.name}</h1>
      <p>{asSentence(cause)}</p>
    </div>
    <p class="path">{file.path}</p>
  {/if}
  <div class="actions">
    <button class="button large primary" onclick={() => shell.run('open')}>Open Another…</button>
    {#if choices.length === 0}
      <button class="button large" onclick={() => shell.run('reload')}>Try Again</button>
    {/if}
  </div>
</Screen>

<style>
  .sign {
    color: var(--warning);
  }

  h1 {
    margin-bottom: 8px;
    font-size: 19px;
    font-weight: 600;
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
