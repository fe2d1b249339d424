<!-- The inputs that the next run gets, and the ways to change them. -->
<script lang="ts">
  import type { RunPlan } from '$contract/run-api';
  import { asSentence, printable } from '$contract/wording';
  import { shell } from '../app/bridge';
  import { Work } from '../app/work.svelte';
  import Name from '../controls/Name.svelte';
  import type { Session } from '../session/session.svelte';
  import { entryOf, withSymbol } from '../session/sizes';
  import SizeField from '../shapes/SizeField.svelte';

  const { session }: { session: Session } = $props();

  /** A decoder has two inputs a layer. */
  const FIRST_INPUTS = 4;

  const { running, analyses } = $derived(session);
  const planning = new Work<RunPlan>();

  let plan = $state.raw<RunPlan>();
  let showsAll = $state(false);

  const isDumpAlone = $derived(
    running.shown.dump !== undefined && running.report?.inputs.length === 0,
  );
  const inputs = $derived(
    (running.shown.dump === undefined ? plan?.inputs : running.report?.inputs) ?? [],
  );
  const isOutdated = $derived(
    running.report &&
      !isDumpAlone &&
      JSON.stringify(running.report.inputs) !== JSON.stringify(inputs),
  );

  $effect(() => {
    const pending = session.document.run.plan(running.request);
    void planning.follow(pending).then((answer) => {
      // The sizes stay, so that one that was refused can be changed.
      plan =
        answer ??
        (plan && { ...plan, inputs: planning.state.phase === 'failed' ? [] : plan.inputs });
    });
  });

  function setSymbol(name: string, size: number | undefined): void {
    const sizes = withSymbol(analyses.assumptions, name, size, analyses.types.report?.lengths);
    // A comparison has no analyses that follow the sizes.
    if (session.isComparison) analyses.assumptions = sizes;
    else void analyses.run(sizes);
  }
</script>

<section aria-label="Inputs">
  <header class="hbox">
    <h2 class="heading">Inputs</h2>
    {#if running.inputs.length > 0}
      <button class="link" onclick={() => (running.inputs = [])}>Generate</button>
    {/if}
    <button class="link" onclick={() => shell.run('load-inputs')}>Load…</button>
  </header>
  {#if planning.state.phase === 'failed'}
    <p class="warning" role="alert">{asSentence(planning.state.reason)}</p>
  {:else if isOutdated}
    <p class="warning">These have changed since the run.</p>
  {/if}
  <ul>
    {#each showsAll ? inputs : inputs.slice(0, FIRST_INPUTS) as input, index (index)}
      {const source = $derived(input.isGenerated ? `generated: ${input.source}` : input.source)}
      <li>
        <Name text={input.name} />
        <span class="mono muted">{input.type}</span>
        <span class="source muted ellipsis" title={source}>{source}</span>
      </li>
    {/each}
  </ul>
  {#if !showsAll && inputs.length > FIRST_INPUTS}
    <button class="link" onclick={() => (showsAll = true)}>
      and {inputs.length - FIRST_INPUTS} more
    </button>
  {/if}
  {#each running.shown.dump === undefined ? (plan?.symbols ?? []) : [] as { name, size } (name)}
    {const set = $derived(entryOf(analyses.assumptions.symbols, name))}
    <div class="symbol">
      <Name text={printable(name)} />
      <SizeField
        label="Size of {name}"
        placeholder={String(size)}
        sizes={set === undefined ? undefined : [set]}
        onchange={(sizes) => setSymbol(name, sizes?.[0])}
      />
    </div>
  {/each}
</section>

<style>
  header {
    gap: 12px;
    margin-top: 6px;
  }

  h2 {
    flex: 1;
    margin: 0;
  }

  p {
    margin: 4px 0;
    overflow-wrap: anywhere;
  }

  li,
  .symbol {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: 0 8px;
    margin-top: 4px;
  }

  .source {
    grid-column: 1 / -1;
  }

  .symbol {
    grid-template-columns: minmax(0, 1fr) 64px;
  }
</style>
