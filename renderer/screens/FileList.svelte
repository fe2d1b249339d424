<script lang="ts">
  import type { FileEntry } from '$contract/shell-api';
  import { shell } from '../app/bridge';

  const { title, files }: { title: string; files: readonly FileEntry[] } = $props();
</script>

<section aria-label={title}>
  <h2 class="heading">{title}</h2>
  <ul>
    {#each files as file (file.path)}
      <li>
        <button class="hoverable" title={file.path} onclick={() => shell.open([file.path])}>
          <span class="ellipsis">{file.name}</span>
          <span class="note ellipsis">{file.note}</span>
        </button>
      </li>
    {/each}
  </ul>
</section>

<style>
  section {
    width: 360px;
    min-width: 0;
    text-align: left;
  }

  h2 {
    margin: 0 0 8px 14px;
  }

  ul {
    max-height: 322px;
    padding: 4px;
    overflow: auto;
    border: 1px solid var(--border);
    border-radius: 10px;
    background: var(--panel);
  }

  button {
    display: grid;
    width: 100%;
    padding: 7px 10px;
    border-radius: var(--radius);
  }

  .note {
    color: var(--muted);
    font-size: 12px;
  }
</style>
