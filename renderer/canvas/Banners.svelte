<!-- A row under the picture that says why the picture shows less than everything, or what is marked or coloured. -->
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
    <div class="hbox" role="status" aria-label="Focus">
      <span class="muted">Showing only</span>
      {#await session.document.inspector.select(focus, []) then { details }}
        <span class="ellipsis">{details.title}</span>
      {/await}
      <CommandButton {commands} id="leave-focus" icon="close" />
    </div>
  {/if}
  {#if caption}
    <div class="hbox" role="status" aria-label="Marks">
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
    display: flex;
    flex: none;
    flex-wrap: wrap;
    overflow: hidden;
    background: var(--panel);
    font-size: 12px;
  }

  .banners > :global(*) {
    flex: 1 1 auto;
    min-width: 0;
    min-height: 31px;
    padding: 1px 4px 0 13px;
    box-shadow:
      inset 0 1px var(--border),
      -1px 0 var(--border);
  }

  [role='status'] {
    gap: 7px;
    white-space: nowrap;

    > :global(:last-child) {
      margin-left: auto;
    }
  }
</style>
