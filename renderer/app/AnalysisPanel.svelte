<!-- The tabs under the picture. Their row is always there, and a tab opens upwards when chosen. -->
<script lang="ts">
  import { formatCount } from '$contract/wording';
  import ChangesTab from '../changes/ChangesTab.svelte';
  import ChecksTab from '../checks/ChecksTab.svelte';
  import CommandButton from '../commands/CommandButton.svelte';
  import type { Commands } from '../commands/commands.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Splitter from '../controls/Splitter.svelte';
  import Tabs from '../controls/Tabs.svelte';
  import EditsTab from '../edit/EditsTab.svelte';
  import CostTab from '../measures/CostTab.svelte';
  import OverlayTab from '../measures/OverlayTab.svelte';
  import RunTab from '../run/RunTab.svelte';
  import type { AnalysisTab, Session } from '../session/session.svelte';
  import ShapesTab from '../shapes/ShapesTab.svelte';
  import WeightsTab from '../weights/WeightsTab.svelte';
  import type { AppState } from './app-state.svelte';

  const { app, session, commands }: { app: AppState; session: Session; commands: Commands } =
    $props();

  const TABS = {
    Weights: WeightsTab,
    Shapes: ShapesTab,
    Cost: CostTab,
    Checks: ChecksTab,
    Run: RunTab,
    Edits: EditsTab,
    Overlay: OverlayTab,
    Changes: ChangesTab,
  };
  const MIN_HEIGHT = 160;
  const MAX_HEIGHT = 1200;

  /** Less than is wanted, where the picture needs the room. */
  let actualHeight = $state(0);
  let dragged = $state<number>();
  const height = $derived(
    session.isTabMaximized
      ? '100%'
      : `${dragged ?? Math.max(app.settings.answersHeight, MIN_HEIGHT)}px`,
  );
  const isOpen = $derived(session.analysisTab !== undefined);
  /** The number of problems in each tab, which shows while the tab is closed too. */
  const counts: Partial<Record<AnalysisTab, number>> = $derived.by(() => {
    const [types, checks] = [session.analyses.types.report, session.analyses.checks.report];
    return {
      Shapes: types?.conflictCount,
      Checks: checks && checks.counts.error + checks.counts.warning,
    };
  });

  $effect(() => {
    if (!isOpen || dragged !== undefined) session.isTabMaximized = false;
  });

  function resize(answersHeight: number): void {
    session.isTabMaximized = false;
    app.changeSettings({ answersHeight });
  }

  function close(): void {
    session.analysisTab = undefined;
  }
</script>

<section
  bind:offsetHeight={actualHeight}
  class={['vbox', { closed: !isOpen }]}
  aria-label="Answers"
  data-panel="answers"
  style:height={isOpen ? height : undefined}
>
  <Tabs tabs={session.analysisTabs} bind:current={session.analysisTab}>
    {#snippet beside()}
      {#if isOpen}
        <CommandButton
          {commands}
          id="maximize-tab"
          icon={session.isTabMaximized ? 'shrink' : 'enlarge'}
        />
        <IconButton icon="down" label="Close the Tab" onclick={close} />{/if}
    {/snippet}
    {#snippet badge(tab)}
      {#if counts[tab]}<span class="badge">{formatCount(counts[tab])}</span>{/if}
      {#if tab === 'Edits' && session.edits.list.length > 0}
        <span class="badge plain">{formatCount(session.edits.list.length)}</span>
      {/if}
    {/snippet}
    {#snippet panel(tab)}
      {#key session.document}
        {const Tab = $derived(TABS[tab])}
        <Tab {session} {commands} />
      {/key}
    {/snippet}
  </Tabs>
  {#if isOpen}
    <Splitter
      label="Answers height"
      side="bottom"
      size={actualHeight}
      min={MIN_HEIGHT}
      max={MAX_HEIGHT}
      ondrag={(size) => (dragged = size)}
      onresize={resize}
      oncollapse={close}
    />
  {/if}
</section>

<style>
  section {
    position: relative;
    flex: 0 1 auto;
    border-top: 1px solid var(--border);
    background: var(--panel);
    container-type: inline-size;
  }

  /* The line under the tabs is then the status bar's. */
  .closed {
    margin-bottom: -1px;
  }

  section :global([role='tabpanel']) {
    font-size: 12px;
  }

  .badge {
    min-width: 17px;
    padding: 0 5px;
    border-radius: 9px;
    background: var(--warning);
    color: var(--panel);
    font-size: 10.5px;
    font-weight: 600;
    line-height: 16px;
    text-align: center;
  }

  .plain {
    background: var(--accent);
  }
</style>
