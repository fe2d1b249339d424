<script lang="ts">
  import icon from '#resources/icons/icon.svg';
  import { COMMANDS } from '$contract/commands';
  import type { SharedState } from '$contract/shell-api';
  import { shell } from '../app/bridge';
  import { spellKeys } from '../commands/keys';
  import FileList from './FileList.svelte';
  import Screen from './Screen.svelte';

  const { sharedState }: { sharedState: SharedState } = $props();

  const paletteKeys = spellKeys(COMMANDS['command-palette'].keys?.[0] ?? '');
</script>

<Screen>
  <img src={icon} alt="" width="88" height="88" />
  <div>
    <h1>Netloupe</h1>
    <p>Open a model, or drop one on this window.</p>
  </div>
  <div class="actions">
    <button class="button large primary" onclick={() => shell.run('open')}>Open…</button>
    <button class="button large" onclick={() => shell.run('open-folder')}>Open Folder…</button>
  </div>
  <div class="lists">
    {#if sharedState.recentFiles.length > 0}
      <FileList title="Recent files" files={sharedState.recentFiles} />
    {/if}
    <FileList title="Samples" files={sharedState.samples} />
  </div>
  <p class="hint"><kbd>{paletteKeys}</kbd> lists every command.</p>
</Screen>

<style>
  h1 {
    font-size: 26px;
    letter-spacing: -0.02em;
  }

  p {
    color: var(--muted);
    font-size: 14px;
  }

  .actions,
  .lists {
    display: flex;
    gap: 10px;
    max-width: 100%;
    margin-top: 8px;
  }

  .lists {
    gap: 20px;
    margin-top: 24px;
  }

  .hint {
    font-size: 11.5px;
  }
</style>
