<script lang="ts">
  import { describeUnchecked } from '$contract/checks-api';
  import { describeEdit, obstacleIn } from '$contract/edits-api';
  import { asSentence, printable } from '$contract/wording';
  import CommandButton from '../commands/CommandButton.svelte';
  import type { Commands } from '../commands/commands.svelte';
  import Icon from '../controls/Icon.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import WorkStatus from '../controls/WorkStatus.svelte';
  import type { Edits } from './edits.svelte';

  const { edits, commands }: { edits: Edits; commands: Commands } = $props();

  const { list, report } = $derived(edits.shown ?? { list: edits.list, report: undefined });
  const isCurrent = $derived(report !== undefined && list === edits.list);
  const isSound = $derived(report && report.findings.length === 0 && !obstacleIn(report));
</script>

<header class="hbox">
  <CommandButton {commands} id="undo-edit" icon="undo" />
  <CommandButton {commands} id="redo-edit" icon="redo" />
  <span class="muted ellipsis" role="status">
    {list.length === 0 ? '' : edits.isUnsaved ? 'Not saved' : 'Saved'}
  </span>
  <CommandButton {commands} id="preview-edits" text="Preview" />
  <CommandButton {commands} id="save-as" text="Save As…" />
</header>
<div class="body">
  <ol>
    {#each list as edit, index (index)}
      {const { notes = [], error } = $derived(
        report?.outcomes[index] ?? { error: undefined, notes: [] },
      )}
      <li>
        <span class="muted">{index + 1}</span>
        <div>
          <p class={{ refused: error }}>{printable(describeEdit(edit))}</p>
          {#if error}<p class="warning">{asSentence(error)}</p>{/if}
          {#each notes as note (note)}<p class="muted">{printable(note)}</p>{/each}
        </div>
        <IconButton
          icon="close"
          label="Drop Edit {index + 1}"
          onclick={() => edits.replace(list.toSpliced(index, 1))}
        />
      </li>
    {/each}
  </ol>
  {#if list.length === 0}
    <p class="muted">No edits yet. They go into a copy: the file that is open never changes.</p>
  {/if}
  {#if !isCurrent}
    <WorkStatus work={edits.checking} label="Checking…" onstart={() => edits.check()} />
  {:else if report && list.length > 0}
    <ul aria-label="Checks of the result">
      {#each report.findings as { isError, message }, index (index)}
        <li class={isError ? 'error' : 'warning'}>
          <Icon name={isError ? 'error' : 'warning'} size={14} />
          <p>{printable(message)}</p>
        </li>
      {/each}
      {#if isSound}
        <li class="muted">
          <Icon name="check" size={14} />
          <p>
            The checks find nothing new in the result.
            {report.unchecked.length > 0 ? printable(describeUnchecked(report.unchecked)) : ''}
          </p>
        </li>
      {/if}
    </ul>
  {/if}
</div>

<style>
  header {
    flex: none;
    gap: 5px;
    height: 38px;
    padding: 0 12px 0 7px;
  }

  header :global(.button) {
    height: 24px;
  }

  [role='status'] {
    flex: 1;
    padding-right: 4px;
    text-align: right;
  }

  .body {
    padding: 0 8px 10px 13px;
    overflow: hidden auto;
    overflow-wrap: anywhere;
  }

  li {
    display: grid;
    grid-template-columns: 20px minmax(0, 1fr) auto;
    padding: 3px 0;
  }

  li > :global(svg) {
    margin-top: 2px;
  }

  li > :global(.button) {
    width: 22px;
    height: 18px;
  }

  ul {
    margin-top: 5px;
    padding-top: 5px;
    border-top: 1px solid var(--border);
  }

  .refused {
    color: var(--muted);
    text-decoration: line-through;
  }

  .error {
    color: var(--error);
  }
</style>
