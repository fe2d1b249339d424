<!-- Says why the picture shows less than everything, or what is marked or coloured, and offers the way out. -->
<script lang="ts">
  import { printable } from '$contract/wording';
  import CommandButton from '../commands/CommandButton.svelte';
  import type { Commands } from '../commands/commands.svelte';
  import Legend from '../measures/Legend.svelte';
  import type { Session } from '../session/session.svelte';
  import ConflictBanner from '../shapes/ConflictBanner.svelte';

  const { session, commands }: { session: Session; commands: Commands } = $props();

  const focus = $derived(session.stage.view.focus);
  const legend = $derived(session.stage.scene.picture.shading?.legend);
  const types = $derived(session.analyses.types.report);
  const caption = $derived(session.highlights.caption);
</script>

<div class="banners">
  {#if focus}
    <div class="hbox outlined" role="status" aria-label="Focus">
      <span class="muted">Showing only</span>
      {#await session.document.inspector.select(focus, []) then { details }}
        <span class="ellipsis">{details.title}</span>
      {/await}
      <CommandButton {commands} id="leave-focus" icon="close" />
    </div>
  {/if}
  {#if caption}
    <div class="hbox outlined" role="status" aria-label="Marks">
      <span class="ellipsis">{printable(caption.title)}</span>
      <span class="muted">{caption.count}</span>
      <span class="hbox">
        <CommandButton {commands} id="copy-marked" icon="copy" />
        <CommandButton {commands} id="save-marked" icon="save" />
        <CommandButton {commands} id="clear-marks" icon="close" />
      </span>
    </div>
  {/if}
  {#if types?.conflictCount}
    <ConflictBanner {session} report={types} />
  {/if}
  {#if legend}
    <Legend {legend} {session} />
  {/if}
</div>

<style>
  .banners {
    position: absolute;
    bottom: 12px;
    left: 12px;
    display: grid;
    grid-template-columns: minmax(0, auto);
    justify-items: start;
    gap: 6px;
    max-width: calc(100% - 200px);
    pointer-events: none;
  }

  .banners > :global(*) {
    background: var(--raised);
    box-shadow: 0 1px 4px #00000014;
    pointer-events: auto;
  }

  [role='status'] {
    gap: 7px;
    max-width: 100%;
    padding: 0 1px 0 11px;
    white-space: nowrap;
  }
</style>
