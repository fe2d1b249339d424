<!-- Two models compared: a summary first, then the changes to step through, and the weights by error. -->
<script lang="ts">
  import { formatCount } from '$contract/wording';
  import type { Commands } from '../commands/commands.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import WorkStatus from '../controls/WorkStatus.svelte';
  import type { ChangeList } from '../session/changes.svelte';
  import type { Session } from '../session/session.svelte';
  import ChangeRows from './ChangeRows.svelte';
  import SummaryTable from './SummaryTable.svelte';
  import WeightErrors from './WeightErrors.svelte';

  const { session, commands }: { session: Session; commands: Commands } = $props();

  const { changes } = $derived(session);
  const { report } = $derived(changes);

  let isRefused = $state(false);

  function takeTolerance(text: string): void {
    const tolerance = Number(text.replace(',', '.'));
    isRefused = !(tolerance >= 0 && tolerance < Infinity);
    if (!isRefused) void changes.setTolerance(tolerance);
  }
</script>

{#snippet listButton(list: ChangeList, title: string, count?: number)}
  <button class="total" aria-pressed={changes.list === list} onclick={() => (changes.list = list)}>
    {title}<strong>{count === undefined ? '' : formatCount(count)}</strong>
  </button>
{/snippet}

<div class="split">
  <section class="summary" aria-label="Comparison">
    {@render listButton('summary', 'Summary')}
    {@render listButton('changes', 'Changes', report?.changes)}
    {@render listButton('weights', 'Weights by error', report?.weights)}
    <div class="line hbox">
      <span role="status">
        {changes.index < 0 ? 'Step through' : `${changes.index + 1} of ${report?.changes}`}
      </span>
      {#if report?.changes}
        <IconButton icon="left" label="Previous Change" onclick={() => changes.step(-1)} />
        <IconButton icon="right" label="Next Change" onclick={() => changes.step(1)} />
      {/if}
    </div>
    <label
      class="line hbox"
      title="Weights whose elements differ by no more than this count as equal"
    >
      <span>Tolerance</span>
      <input
        class="field compact"
        placeholder="0"
        value={changes.tolerance || ''}
        aria-invalid={isRefused}
        onchange={({ currentTarget }) => takeTolerance(currentTarget.value)}
      />
    </label>
    {#if isRefused}<p role="alert">Give a number, 0 or more.</p>{/if}
    <div class="line links hbox">
      {#if commands.stateOf('swap-compared').isEnabled}
        <button class="link" onclick={() => commands.run('swap-compared')}>Swap sides</button>
      {/if}
      <button
        class="link"
        onclick={() => session.save({ what: 'changes', kind: 'csv' }, 'changes')}
      >
        Save CSV
      </button>
      {#if commands.stateOf('copy-diff-command').isEnabled}
        <button class="link" onclick={() => commands.run('copy-diff-command')}>
          Copy the command for CI
        </button>
      {/if}
    </div>
    <WorkStatus work={changes.reading} label="Reading weights…" onstart={() => changes.run()} />
  </section>
  {#if changes.list === 'summary'}
    <SummaryTable {session} />
  {:else if changes.list === 'changes'}
    <ChangeRows {session} />
  {:else}
    <WeightErrors {session} />
  {/if}
</div>

<style>
  .line {
    min-height: 28px;
    color: var(--muted);
  }

  .line > span {
    flex: 1;
    white-space: nowrap;
  }

  .links {
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 4px 12px;
    padding-top: 4px;
  }

  input {
    width: 84px;
    color: var(--text);
    text-align: right;
  }

  [aria-invalid='true'] {
    border-color: var(--warning);
  }
</style>
