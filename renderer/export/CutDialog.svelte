<script lang="ts">
  import { summariseCut, summariseKept, type CutPreview } from '$contract/outputs-api';
  import type { CutRequest } from '$contract/saving';
  import { printable } from '$contract/wording';
  import { Work } from '../app/work.svelte';
  import FormDialog from '../controls/FormDialog.svelte';
  import Name from '../controls/Name.svelte';
  import Segments from '../controls/Segments.svelte';
  import WorkStatus from '../controls/WorkStatus.svelte';
  import type { Session } from '../session/session.svelte';
  import { stemOf } from './outputs';

  const { session, onclose }: { session: Session; onclose(): void } = $props();

  const laterName = $derived(session.overview.compared?.[1]);
  const elements = $derived(session.selectedElements.filter(({ kind }) => kind !== 'model'));

  let source: 'selection' | 'values' = $derived(elements.length > 0 ? 'selection' : 'values');
  let margin = $state(0);
  let from = $state('');
  let to = $state('');
  let isAnonymous = $state(false);
  let wantsInputs = $state(false);

  const hasRun = $derived(session.running.report !== undefined);
  const withInputs = $derived(wantsInputs && hasRun && !isAnonymous);

  const namesIn = (text: string): string[] => text.split('\n').filter((line) => line.trim() !== '');
  const request: CutRequest = $derived(
    source === 'selection'
      ? { elements, margin: margin || 0 }
      : { from: namesIn(from), to: namesIn(to) },
  );

  const preview = new Work<CutPreview>();
  const ask = (): void =>
    void preview.follow(session.document.outputs.previewCut(request, isAnonymous, withInputs));
  $effect(() => {
    ask();
    return () => preview.cancel();
  });

  function save(): void {
    void session.save(
      { what: 'cut', kind: 'onnx', request, isAnonymous, withInputs },
      isAnonymous ? 'part' : `${stemOf(session)}-part`,
    );
  }
</script>

<FormDialog title="Cut Out a Part" canSave={preview.result !== undefined} onsave={save} {onclose}>
  {#if laterName}
    <span>Model</span>
    <span class="hbox"><Name text={printable(laterName)} /></span>
  {/if}
  {#if elements.length > 0}
    <span>From</span>
    <Segments
      label="From"
      choices={{ selection: 'The selection', values: 'Start and end values' }}
      bind:current={source}
    />
  {/if}
  {#if source === 'selection'}
    <span>Grow it by</span>
    <label>
      <input class="field steps" type="number" min="0" max="999" bind:value={margin} /> steps each way
    </label>
  {:else}
    <span>Start values</span>
    <textarea
      class="field mono"
      aria-label="Start values"
      placeholder="One on each line; none for the inputs"
      bind:value={from}></textarea>
    <span>End values</span>
    <textarea
      class="field mono"
      aria-label="End values"
      placeholder="One on each line; none for the outputs"
      bind:value={to}></textarea>
  {/if}
  <label class={['wide', { muted: !hasRun || isAnonymous }]}>
    <input
      type="checkbox"
      disabled={!hasRun || isAnonymous}
      bind:checked={() => withInputs, (isOn) => (wantsInputs = isOn)}
    />
    Save its inputs from the run beside it, as .npz{hasRun ? '' : ' (run the model first)'}
  </label>
  <label class="wide">
    <input type="checkbox" bind:checked={isAnonymous} /> Replace weights and names, for a private model
  </label>

  <section class="wide" aria-label="The part">
    <WorkStatus work={preview} label="Planning…" onstart={ask} />
    {#if preview.result}
      {const { inputs, outputs, kept } = $derived(preview.result)}
      <h2>{summariseCut(preview.result)}</h2>
      <ul>
        {#each Object.entries({ in: inputs, out: outputs }) as [side, values] (side)}
          {#each values as { name, type }, index (index)}
            <li>
              <span class="muted">{side}</span>
              <span class="hbox"><Name text={printable(name)} /></span>
              <code>{type}</code>
            </li>
          {/each}
        {/each}
      </ul>
      {#if kept}
        <h2>{summariseKept(kept)}</h2>
        <dl>
          {#each kept as { use, values } (use)}
            <dt>{use}</dt>
            <dd><code>{printable(values.join('; '))}</code></dd>
          {/each}
        </dl>
      {/if}
    {/if}
  </section>
</FormDialog>

<style>
  .steps {
    width: 64px;
  }

  textarea {
    height: 46px;
    padding-block: 5px;
    resize: none;
  }

  section {
    height: 190px;
    padding: 8px 10px;
    overflow: hidden auto;
    border-radius: var(--radius);
    background: var(--ground);
    font-size: 12px;
  }

  h2 {
    margin-bottom: 4px;
  }

  ul + h2 {
    margin-top: 8px;
  }

  dl {
    display: grid;
    grid-template-columns: fit-content(50%) minmax(0, 1fr);
    align-items: baseline;
    column-gap: 10px;
    overflow-wrap: anywhere;
  }

  li {
    display: grid;
    grid-template-columns: 28px minmax(0, 1fr);
  }

  code {
    grid-column: 2;
    color: var(--muted);
    overflow-wrap: anywhere;
    font: 11px/1.7 var(--mono);
  }
</style>
