<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import Banners from '../canvas/Banners.svelte';
  import GraphCanvas from '../canvas/GraphCanvas.svelte';
  import Minimap from '../canvas/Minimap.svelte';
  import type { Commands } from '../commands/commands.svelte';
  import { keepFocus } from '../controls/focus';
  import SidePanel from '../controls/SidePanel.svelte';
  import EditDialog from '../edit/EditDialog.svelte';
  import ConvertDialog from '../export/ConvertDialog.svelte';
  import CutDialog from '../export/CutDialog.svelte';
  import PictureDialog from '../export/PictureDialog.svelte';
  import Inspector from '../inspector/Inspector.svelte';
  import type { Session } from '../session/session.svelte';
  import AnalysisPanel from './AnalysisPanel.svelte';
  import type { AppState } from './app-state.svelte';
  import { MIN_PICTURE, ROOMY_PICTURE } from './side-panels.svelte';
  import Sidebar from './Sidebar.svelte';
  import StatusBar from './StatusBar.svelte';
  import Toast from './Toast.svelte';
  import Toolbar from './Toolbar.svelte';

  const { app, session, commands }: { app: AppState; session: Session; commands: Commands } =
    $props();

  const DIALOGS = { picture: PictureDialog, cut: CutDialog, conversion: ConvertDialog };

  // The panels fill in a frame after the picture, which they would otherwise hold up.
  let hasPanels = $state(false);
  onMount(() => void requestAnimationFrame(() => requestAnimationFrame(() => (hasPanels = true))));
  // Types, checks and cost come later still.
  $effect(() => void (hasPanels && untrack(() => session.analyse())));

  onMount(() => keepFocus(document.body));

  const minHeight = $derived(
    session.isTabMaximized ? `${MIN_PICTURE.height}px` : `min(${ROOMY_PICTURE.height}px, 53%)`,
  );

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
      isOpen={app.panels.isOpen('sidebar')}
      width={app.settings.sidebarWidth}
      onresize={(sidebarWidth) => app.changeSettings({ sidebarWidth })}
      oncollapse={() => app.panels.setOpen('sidebar', false)}
    >
      {#if hasPanels}<Sidebar {session} {commands} />{/if}
    </SidePanel>
    <div
      class="vbox"
      style:flex-basis="{ROOMY_PICTURE.width}px"
      style:min-width="{MIN_PICTURE.width}px"
    >
      <main class="vbox" data-panel="picture" style:min-height={minHeight}>
        <div class="picture">
          <GraphCanvas {session} />
          {#if hasPanels && app.settings.showsMinimap}
            <Minimap {session} />
          {/if}
        </div>
        <Toast />
      </main>
      <Banners {session} {commands} />
      <AnalysisPanel {app} {session} {commands} />
    </div>
    <SidePanel
      label="Inspector"
      side="right"
      isOpen={app.panels.isOpen('inspector')}
      width={app.settings.inspectorWidth}
      onresize={(inspectorWidth) => app.changeSettings({ inspectorWidth })}
      oncollapse={() => app.panels.setOpen('inspector', false)}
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
{#if session.edits.form && session.edits.report}
  {#key session.edits.form}
    <EditDialog edits={session.edits} form={session.edits.form} report={session.edits.report} />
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

  .picture {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: hidden;
  }
</style>
