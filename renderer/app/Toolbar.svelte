<script lang="ts">
  import { GRAPH_MENU } from '$contract/commands';
  import CommandButton from '../commands/CommandButton.svelte';
  import type { Commands } from '../commands/commands.svelte';
  import MenuButton from '../commands/MenuButton.svelte';
  import ColourChoice from '../measures/ColourChoice.svelte';
  import SearchBox from '../search/SearchBox.svelte';
  import type { Session } from '../session/session.svelte';
  import Breadcrumb from '../structure/Breadcrumb.svelte';
  import type { AppState } from './app-state.svelte';

  const { app, session, commands }: { app: AppState; session: Session; commands: Commands } =
    $props();
</script>

<header class="hbox">
  <div class="hbox">
    <CommandButton {commands} id="show-sidebar" icon="sidebar" />
    <CommandButton {commands} id="back" icon="back" />
    <CommandButton {commands} id="forward" icon="forward" />
  </div>
  <Breadcrumb {session} />
  {#if app.placeInSeries}
    <div class="dumps hbox outlined" role="group" aria-label="Dumps">
      <CommandButton {commands} id="previous-dump" icon="left" />
      <span>Dump {app.placeInSeries.index + 1} of {app.placeInSeries.count}</span>
      <CommandButton {commands} id="next-dump" icon="right" />
    </div>
  {/if}
  <SearchBox {session} {commands} />
  <MenuButton text="Graph" sections={GRAPH_MENU} />
  <ColourChoice {session} />
  <CommandButton {commands} id="fit" text="Fit" />
  <CommandButton {commands} id="show-inspector" icon="inspector" />
</header>

<style>
  header {
    gap: 8px;
    height: calc(42px - var(--squeeze));
    padding: 0 8px;
    border-bottom: 1px solid var(--border);
    background: var(--panel);
  }

  .dumps {
    flex: none;
    height: 28px;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
</style>
