<script lang="ts">
  import { NOISE_SWITCHES, type CommandSections } from '$contract/commands';
  import type { HiddenCounts } from '$contract/picture/picture';
  import { counted, formatCount, printable } from '$contract/wording';
  import type { Commands } from '../commands/commands.svelte';
  import Progress from '../controls/Progress.svelte';
  import type { Session } from '../session/session.svelte';
  import { shell } from './bridge';
  import FileProgress from './FileProgress.svelte';

  const { session, commands }: { session: Session; commands: Commands } = $props();

  const ZOOMS: CommandSections = [['zoom-in', 'zoom-out', 'actual-size', 'fit']];

  const { overview, stage } = $derived(session);
  const hidden = $derived(describeHidden(stage.scene.picture.hiddenAtAnyDepth));
  /** The count of operations is the model's, and that of the hidden ones is the picture's. */
  const place = $derived.by(() => {
    const shown = overview.functions.find(({ graph }) => graph === stage.view.graph);
    return shown && overview.functions.length > 1 ? ` in ${printable(shown.name)}` : '';
  });
  const delegated = $derived(
    overview.delegated > 0 ? `, and ${formatCount(overview.delegated)} in delegates` : '',
  );
  const percent = $derived(stage.camera.transform.k * 100);

  /** "512 constants and 9 shape operations hidden"; empty if nothing is. */
  function describeHidden({ constants, shapeArithmetic, quantization }: HiddenCounts): string {
    const parts = [
      constants > 0 && counted(constants, 'constant'),
      shapeArithmetic > 0 && counted(shapeArithmetic, 'shape operation'),
      quantization > 0 && counted(quantization, 'quantization operation'),
    ].filter((part) => part !== false);
    const last = parts.pop();
    if (last === undefined) return '';
    return `${parts.length > 0 ? `${parts.join(', ')} and ` : ''}${last} hidden`;
  }
</script>

<footer class="hbox">
  <span>{overview.formatLabel}</span>
  {#if overview.tensors === undefined}
    <span>{counted(overview.operations - overview.delegated, 'operation')}{delegated}</span>
  {:else}
    <span>{counted(overview.tensors, 'tensor')}, no graph</span>
  {/if}
  {#if hidden}
    <button class="ellipsis" aria-haspopup="menu" onclick={() => shell.showMenu([NOISE_SWITCHES])}>
      {hidden}{place}
    </button>
  {/if}
  {#if overview.warnings > 0}
    <button class="warning" onclick={() => commands.run('select-model')}>
      {counted(overview.warnings, 'warning')}
    </button>
  {/if}
  {#if session.alsoSelected.length > 0}
    <span role="status">{formatCount(session.selectedElements.length)} selected</span>
  {/if}
  <FileProgress {session} />
  <span class="layout">
    {#if stage.layout.state.phase === 'running'}
      {const { fraction } = $derived(stage.layout.state)}
      <Progress label="Laying out…" {fraction} oncancel={() => stage.cancelLayout()} />
    {/if}
  </span>
  <button title="Zoom" aria-haspopup="menu" onclick={() => shell.showMenu(ZOOMS)}>
    {percent < 1 ? percent.toPrecision(1) : Math.round(percent)}%
  </button>
</footer>

<style>
  footer {
    gap: 20px;
    height: calc(27px - var(--squeeze));
    padding: 0 14px;
    border-top: 1px solid var(--border);
    background: var(--panel);
    color: var(--muted);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  button:hover {
    color: var(--text);
  }

  .layout {
    margin-left: auto;
  }
</style>
