<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import Banners from '../canvas/Banners.svelte';
  import GraphCanvas from '../canvas/GraphCanvas.svelte';
  import Minimap from '../canvas/Minimap.svelte';
  import type { Commands } from '../commands/commands.svelte';
  import SidePanel from '../controls/SidePanel.svelte';
  import ConvertDialog from '../export/ConvertDialog.svelte';
  import CutDialog from '../export/CutDialog.svelte';
  import PictureDialog from '../export/PictureDialog.svelte';
  import Inspector from '../inspector/Inspector.svelte';
  import type { Session } from '../session/session.svelte';
  import AnalysisPanel from './AnalysisPanel.svelte';
  import type { AppState } from './app-state.svelte';
  import Sidebar from './Sidebar.svelte';
  import StatusBar from './StatusBar.svelte';
  import Toolbar from './Toolbar.svelte';

  const { app, session, commands }: { app: AppState; session: Session; commands: Commands } =
    $props();

  const DIALOGS = { picture: PictureDialog, cut: CutDialog, conversion: ConvertDialog };

  // The panels fill in a frame after the picture, which they would otherwise hold up.
  let hasPanels = $state(false);
  onMount(() => void requestAnimationFrame(() => requestAnimationFrame(() => (hasPanels = true))));
  // Types, checks and cost come later still.
  $effect(() => void (hasPanels && untrack(() => session.analyse())));

  const graph = $derived(session.stage.view.graph);
  $effect(() => {
    void graph;
    untrack(() => void (hasPanels && session.followFunction()));
  });
</script>

<div class="workspace">
  <Toolbar {app} {session} {commands} />
  <div class="panes">
    <SidePanel
      label="Sidebar"
      side="left"
      isOpen={app.settings.showsSidebar}
      width={app.settings.sidebarWidth}
      onresize={(sidebarWidth) => app.changeSettings({ sidebarWidth })}
      oncollapse={() => app.changeSettings({ showsSidebar: false })}
    >
      {#if hasPanels}<Sidebar {session} {commands} />{/if}
    </SidePanel>
    <div class="centre vbox">
      <main>
        <GraphCanvas {session} />
        <Banners {session} {commands} />
        {#if hasPanels && app.settings.showsMinimap}
          <Minimap {session} />
        {/if}
      </main>
      <AnalysisPanel {app} {session} />
    </div>
    <SidePanel
      label="Inspector"
      side="right"
      isOpen={app.settings.showsInspector}
      width={app.settings.inspectorWidth}
      onresize={(inspectorWidth) => app.changeSettings({ inspectorWidth })}
      oncollapse={() => app.changeSettings({ showsInspector: false })}
    >
      {#if hasPanels}<Inspector {session} {commands} />{/if}
    </SidePanel>
  </div>
  <StatusBar {session} {commands} />
</div>
{#if session.dialog}
  {const Dialog = $derived(DIALOGS[session.dialog])}
  {#key session.document}
    <Dialog {session} onclose={() => (session.dialog = undefined)} />
  {/key}
{/if}

<style>
  .workspace {
    display: grid;
    grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
    height: 100%;
  }

  .panes {
    display: flex;
  }

  .centre {
    min-width: 240px;
  }

  main {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: hidden;
  }
</style>
