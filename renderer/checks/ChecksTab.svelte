<!-- What is wrong with the model. A finding leads to its place, and says beside the list what to do. -->
<script lang="ts">
  import { describeAllClear, describeUnchecked } from '$contract/checks-api';
  import type { ChecksReport, FindingRow } from '$contract/checks-api';
  import { titleOf } from '$contract/targets';
  import { counted, formatBytes } from '$contract/wording';
  import { shell } from '../app/bridge';
  import Icon from '../controls/Icon.svelte';
  import type { RowSource } from '../controls/rows';
  import VirtualList from '../controls/VirtualList.svelte';
  import WorkStatus from '../controls/WorkStatus.svelte';
  import type { Session } from '../session/session.svelte';

  const { session }: { session: Session } = $props();

  const { analyses, document } = $derived(session);
  const { readingWeights } = $derived(analyses);
  const checks = $derived(analyses.checks.report);

  // A new report may put the findings in another order.
  let chosen: FindingRow | undefined = $derived(void checks);
  let active = $derived((void checks, -1));
  const source = $derived.by((): RowSource<FindingRow> => {
    void checks;
    return (range) => document.checks.findings(range);
  });

  function summarise({ counts: { error, warning, info } }: ChecksReport): string {
    const parts = [counted(error, 'error'), counted(warning, 'warning'), counted(info, 'note')];
    return parts.join(' · ');
  }

  function choose(finding: FindingRow, remember: boolean): void {
    const { place, others, rule } = finding;
    chosen = finding;
    void session.select(place.element, { reveal: true, remember });
    if (others.length === 0) session.highlights.clear('elements');
    else session.highlights.set({ kind: 'elements', elements: [place.element, ...others] }, rule);
  }
</script>

<header class="hbox">
  <span role="status">{checks && summarise(checks)}</span>
  <WorkStatus work={analyses.checks} label="Checking…" onstart={() => analyses.check()} />
  <WorkStatus
    work={readingWeights}
    label="Reading weights…"
    onstart={() => analyses.checkWeights()}
  />
  {#if checks?.unreadBytes && readingWeights.state.phase === 'idle'}
    <button
      class="button"
      title="Looks for NaN, infinities and duplicates"
      onclick={() => analyses.checkWeights()}
    >
      Check {formatBytes(checks.unreadBytes)} of weights
    </button>
  {/if}
  {#if checks}
    <select
      class="field compact"
      aria-label="Check for"
      title="Lists what stands in the way of a system, a chip or a precision"
      bind:value={() => analyses.target ?? '', (id) => session.checkFor(id || undefined)}
    >
      <option value="">No target</option>
      {#each checks.targets as target (target)}
        <option value={target}>For {titleOf(target)}</option>
      {/each}
    </select>
  {/if}
  <button
    class="button"
    title="Marks the operators that a runtime lacks"
    onclick={() => shell.run('load-supported')}
  >
    <span class="ellipsis">{checks?.supportedList ?? 'Supported operators…'}</span>
  </button>
</header>
{#if checks}
  <div class="list-and-detail">
    <VirtualList
      aria-label="Findings"
      emptyText={describeAllClear(checks.unchecked)}
      rowHeight={24}
      {source}
      bind:active
      onpick={(finding) => choose(finding, true)}
      onmove={(finding) => choose(finding, false)}
    >
      {#snippet row({ severity, message, rule })}
        <span
          class={['hbox', severity === 'info' ? 'muted' : severity]}
          role="img"
          aria-label={severity}
        >
          <Icon name={severity} size={14} />
        </span>
        <span class="ellipsis">{message}</span>
        <span class="rule">{rule}</span>
      {/snippet}
    </VirtualList>
    {#if chosen}
      <section aria-label="Finding">
        <p>{chosen.message}</p>
        <h2 class="heading">What to do</h2>
        <p>{chosen.advice}</p>
      </section>
    {/if}
  </div>
  {#if checks.unchecked.length > 0}
    <footer>{describeUnchecked(checks.unchecked)}</footer>
  {/if}
{/if}

<style>
  header {
    flex: none;
    flex-wrap: wrap;
    gap: 4px 8px;
    padding: 8px 12px;
  }

  [role='status'] {
    margin-right: auto;
    color: var(--muted);
    white-space: nowrap;
  }

  .button {
    max-width: 220px;
    height: 24px;
    padding: 0 8px;
    white-space: nowrap;
  }

  select {
    flex: none;
    width: auto;
    height: 24px;
  }

  .list-and-detail {
    border-top: 1px solid var(--border);
  }

  footer {
    flex: none;
    padding: 5px 12px;
    border-top: 1px solid var(--border);
    color: var(--muted);
    overflow-wrap: anywhere;
  }

  .error {
    color: var(--error);
  }

  .rule {
    flex: none;
    margin-left: auto;
    color: var(--muted);
    font: 11px var(--mono);
  }

  section {
    padding: 8px 13px;
    overflow: hidden auto;
    overflow-wrap: anywhere;
  }

  h2 {
    margin: 12px 0 2px;
  }
</style>
