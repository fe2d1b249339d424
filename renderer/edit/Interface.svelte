<!-- The inputs, outputs and metadata that the edits leave, each with the ways to change it. -->
<script lang="ts">
  import type { EditsReport } from '$contract/edits-api';
  import { printable } from '$contract/wording';
  import IconButton from '../controls/IconButton.svelte';
  import Name from '../controls/Name.svelte';
  import type { EditForm, Edits } from './edits.svelte';

  const { edits, report, canResize }: { edits: Edits; report: EditsReport; canResize: boolean } =
    $props();

  /** Metadata may hold all of a vocabulary. */
  const MAX_VALUE_LENGTH = 200;
</script>

{#snippet heading(title: string, action?: string, form?: EditForm)}
  <header class="hbox">
    <h2 class="heading ellipsis">{title}</h2>
    {#if form}<button class="link" onclick={() => edits.open(form)}>{action}</button>{/if}
  </header>
{/snippet}

{#snippet row(name: string, text: string, form: EditForm, remove?: () => unknown)}
  <li>
    <span class="hbox"><Name text={printable(name)} /></span>
    <span class="muted mono ellipsis">{printable(text.slice(0, MAX_VALUE_LENGTH))}</span>
    <IconButton
      icon="edit"
      label="{form.kind === 'rename' ? 'Rename' : 'Change'} {name}"
      onclick={() => edits.open(form)}
    />
    {#if remove}<IconButton icon="close" label="Remove {name}" onclick={remove} />{/if}
  </li>
{/snippet}

<div class="table">
  {#each report.interfaces as { function: scope, inputs, outputs } (scope)}
    {const suffix = $derived(scope ? ` of ${printable(scope)}` : '')}
    {@render heading(`Inputs${suffix}`, 'Set sizes…', canResize ? { kind: 'resize' } : undefined)}
    <ul aria-label="Inputs{suffix}">
      {#each inputs as { name, type }, index (index)}
        {@render row(name, type, { kind: 'rename', name })}
      {/each}
    </ul>
    {@render heading(`Outputs${suffix}`, 'Add…', { kind: 'add-output', function: scope })}
    <ul aria-label="Outputs{suffix}">
      {#each outputs as { name, type }, index (index)}
        {@render row(name, type, { kind: 'rename', name }, () =>
          edits.addOrWarn({ kind: 'remove-output', name, function: scope }),
        )}
      {/each}
    </ul>
  {/each}
  {@render heading('Metadata', 'Add…', { kind: 'metadata', key: '' })}
  <ul aria-label="Metadata">
    {#each report.metadata as { key, value }, index (index)}
      {@render row(key, value, { kind: 'metadata', key }, () =>
        edits.addOrWarn({ kind: 'metadata', key, value: '' }),
      )}
    {/each}
  </ul>
</div>

<style>
  .table {
    display: grid;
    grid-template-columns: fit-content(50%) minmax(0, 1fr) 22px 22px;
    align-content: start;
    padding: 1px 8px 10px 13px;
    overflow: hidden auto;
  }

  header {
    grid-column: 1 / -1;
    justify-content: space-between;
    gap: 10px;
    margin: 9px 4px 1px 0;
  }

  .link {
    flex: none;
  }

  ul,
  li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: center;
  }

  li > .mono {
    padding: 0 6px 0 14px;
  }

  li > .hbox {
    min-width: 0;
  }

  li > :global(.button) {
    width: 22px;
    height: 22px;
  }
</style>
