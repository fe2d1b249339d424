<script lang="ts">
  import { GRAPH_MENU } from '$contract/commands';
  import CommandButton from '../commands/CommandButton.svelte';
  import type { Commands } from '../commands/commands.svelte';
  import Icon from '../controls/Icon.svelte';
  import ColourChoice from '../measures/ColourChoice.svelte';
  import SearchBox from '../search/SearchBox.svelte';
  import type { Session } from '../session/session.svelte';
  import Breadcrumb from '../structure/Breadcrumb.svelte';
  import SeriesStepper from './SeriesStepper.svelte';
  import type { AppState } from './app-state.svelte';
  import { shell } from './bridge';

  const { app, session, commands }: { app: AppState; session: Session; commands: Commands } =
    $props();

  function showGraphMenu(button: HTMLElement): void {
    const { left, bottom } = button.getBoundingClientRect();
    shell.showMenu(GRAPH_MENU, { x: Math.round(left), y: Math.round(bottom) + 4 });
  }
</script>

<header>
  <div class="icons">
    <CommandButton {commands} id="show-sidebar" icon="sidebar" />
    <CommandButton {commands} id="back" icon="back" />
    <CommandButton {commands} id="forward" icon="forward" />
  </div>
  <Breadcrumb {session} />
  {#if app.placeInSeries}<SeriesStepper place={app.placeInSeries} {commands} />{/if}
  <SearchBox {session} {commands} />
  <button
    class="button"
    aria-haspopup="menu"
    onclick={(event) => showGraphMenu(event.currentTarget)}
  >
    Graph <Icon name="down" size={12} />
  </button>
  <ColourChoice {session} />
  <CommandButton {commands} id="fit" text="Fit" />
  <CommandButton {commands} id="show-inspector" icon="inspector" />
</header>

<style>
  header {
    display: flex;
    align-items: center;
    gap: 8px;
    height: 42px;
    padding: 0 8px;
    border-bottom: 1px solid var(--border);
    background: var(--panel);
  }

  .icons {
    display: flex;
  }
</style>
