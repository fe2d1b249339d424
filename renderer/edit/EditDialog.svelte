<!-- Asks for the words of one edit, and stays open with the reason if that is refused. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { parseShape, spellShape, type Edit, type EditsReport } from '$contract/edits-api';
  import { asSentence, printable } from '$contract/wording';
  import FormDialog from '../controls/FormDialog.svelte';
  import Name from '../controls/Name.svelte';
  import Progress from '../controls/Progress.svelte';
  import type { EditForm, Edits } from './edits.svelte';

  const props: { edits: Edits; form: EditForm; report: EditsReport } = $props();
  const { edits, form, report } = untrack(() => ({ ...props }));

  const WORDS = {
    rename: ['Rename', 'Rename'],
    resize: ['Set the Inputs’ Sizes', 'Set Sizes'],
    'add-output': ['Add an Output', 'Add'],
    metadata: ['Set Metadata', 'Set'],
  };
  const [title, action] = WORDS[form.kind];

  const tensors = report.interfaces[0].inputs
    .filter(({ dtype }) => dtype !== null)
    .map(({ name, shape }) => ({ name, old: spellShape(shape ?? []) }));
  const valueOf = (wanted: string): string =>
    report.metadata.find((entry) => entry.key === wanted)?.value ?? '';

  let name = $state(form.kind === 'rename' ? form.name : form.kind === 'metadata' ? form.key : '');
  let value = $state(valueOf(untrack(() => name)));
  const sizes = $state(tensors.map(({ old }) => old));

  /** Undefined while the form changes nothing. */
  const edit = $derived.by((): Edit | undefined => {
    if (form.kind === 'resize') {
      const inputs = tensors.flatMap((each, index) => {
        const shape = parseShape(sizes[index]);
        return spellShape(shape) === each.old ? [] : { name: each.name, shape };
      });
      return inputs.length > 0 ? { kind: 'resize', inputs } : undefined;
    }
    const text = name.trim();
    if (text === '') return undefined;
    if (form.kind === 'add-output') return { ...form, name: text };
    if (form.kind === 'metadata') {
      return value === valueOf(text) ? undefined : { kind: 'metadata', key: text, value };
    }
    return text === form.name ? undefined : { kind: 'rename', from: form.name, to: text };
  });

  /** Typing takes the reason away. */
  let error: string | undefined = $derived(edit && undefined);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (!edit) return;
    const before = edits.list;
    error = await edits.add(edit);
    if (edits.list !== before) close();
  }

  function close(): void {
    edits.trying.cancel();
    if (edits.form === form) edits.form = undefined;
  }

  const selected = (field: HTMLInputElement): void => field.select();
</script>

<FormDialog {title} {action} canSave={edit !== undefined} onsave={submit} onclose={close}>
  {#if form.kind === 'resize'}
    {#each tensors as tensor, index (index)}
      <span class="name hbox"><Name text={printable(tensor.name)} /></span>
      <input class="field mono" aria-label="Sizes of {tensor.name}" bind:value={sizes[index]} />
    {:else}
      <p>This model takes no tensor.</p>
    {/each}
    <p>A number fixes a size, and a name such as <code>batch</code> leaves it open.</p>
  {:else if form.kind === 'metadata'}
    <span>Key</span>
    <input class="field mono" aria-label="Key" readonly={form.key !== ''} bind:value={name} />
    <span>Value</span>
    <!-- svelte-ignore a11y_autofocus -->
    <textarea class="field" aria-label="Value" autofocus={form.key !== ''} bind:value></textarea>
  {:else if form.kind === 'rename'}
    <span>Now</span>
    <span class="old mono hbox"><Name text={printable(form.name)} /></span>
    <span>New name</span>
    <input class="field mono" aria-label="New name" bind:value={name} {@attach selected} />
  {:else}
    <span>Value</span>
    <input class="field mono" aria-label="Value" placeholder="Its name" bind:value={name} />
    <p>Or select a value or an operation in the picture, and choose Add as Output.</p>
  {/if}
  {#if edits.trying.state.phase === 'running'}
    <div class="wide">
      <Progress
        label="Checking…"
        fraction={edits.trying.state.fraction}
        oncancel={() => edits.trying.stop()}
      />
    </div>
  {:else if error}
    <div class="wide refusal" role="alert">{asSentence(error)}</div>
  {/if}
</FormDialog>

<style>
  .name {
    max-width: 170px;
  }

  .old {
    max-width: 100%;
    padding-left: 11px;
  }

  textarea {
    height: 72px;
    padding-block: 5px;
    resize: none;
  }

  code {
    font: 11.5px var(--mono);
  }

  .refusal {
    max-height: 190px;
    padding: 7px 10px;
    overflow-y: auto;
    border-radius: var(--radius);
    background: var(--warning-ground);
    font-size: 12px;
  }
</style>
