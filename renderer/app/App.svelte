<script lang="ts">
  import { titleOf } from '$contract/shell-api';
  import { messageOf } from '$contract/wording';
  import CommandPalette from '../commands/CommandPalette.svelte';
  import { Commands } from '../commands/commands.svelte';
  import KeySheet from '../commands/KeySheet.svelte';
  import Tooltip from '../controls/Tooltip.svelte';
  import Failure from '../screens/Failure.svelte';
  import Loading from '../screens/Loading.svelte';
  import Welcome from '../screens/Welcome.svelte';
  import type { AppState } from './app-state.svelte';
  import { appearance } from './appearance.svelte';
  import { StaleError, listen, shell } from './bridge';
  import DropTarget from './DropTarget.svelte';
  import { notices } from './notices.svelte';
  import Toast from './Toast.svelte';
  import Workspace from './Workspace.svelte';

  const { app }: { app: AppState } = $props();

  const commands = new Commands(() => app);
  listen('command', (id) => commands.run(id));

  const root = document.documentElement.dataset;
  const dataState = $derived(app.dataState);
  $effect(() => void (root.state = dataState));
  $effect(() => void (root.theme = appearance.scheme));
  $effect(() => shell.reportCommands(commands.states));

  // Most files open at once, and then the screen that was there stays until the picture comes.
  const PROGRESS_DELAY_MS = 250;
  const isLoading = $derived(dataState === 'loading' && !app.session);
  let isSlow = $state(false);
  $effect(() => {
    isSlow = false;
    const timer = isLoading ? setTimeout(() => (isSlow = true), PROGRESS_DELAY_MS) : undefined;
    return () => clearTimeout(timer);
  });

  function report(event: PromiseRejectionEvent): void {
    if (event.reason instanceof StaleError) event.preventDefault();
    else notices.warn(messageOf(event.reason));
  }
</script>

<svelte:window onkeydown={(event) => commands.runByKey(event)} onunhandledrejection={report} />

{#if app.session}
  <Workspace {app} session={app.session} {commands} />
{:else if app.status.phase === 'empty' || (app.wasEmpty && isLoading && !isSlow)}
  <Welcome sharedState={app.sharedState} />
{:else if app.status.phase === 'failed'}
  <Failure {...app.status} />
{:else if isSlow}
  <Loading
    name={titleOf(app.status)}
    fraction={app.status.phase === 'loading' ? app.status.fraction : undefined}
  />
{/if}

<CommandPalette {commands} />
<KeySheet {commands} />
<DropTarget ondrop={(files) => app.takeDropped(files)} />
<Tooltip />
{#if !app.session}
  <div class="notice"><Toast /></div>
{/if}

<style>
  .notice {
    position: fixed;
    inset: auto 0 0;
  }
</style>
