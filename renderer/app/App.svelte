<script lang="ts">
  import CommandPalette from '../commands/CommandPalette.svelte';
  import { Commands } from '../commands/commands.svelte';
  import Failure from '../screens/Failure.svelte';
  import Loading from '../screens/Loading.svelte';
  import Welcome from '../screens/Welcome.svelte';
  import DropTarget from './DropTarget.svelte';
  import Toast from './Toast.svelte';
  import Workspace from './Workspace.svelte';
  import type { AppState } from './app-state.svelte';
  import { appearance } from './appearance.svelte';
  import { listen, shell } from './bridge';
  import { messageOf, notices } from './notices.svelte';

  const { app }: { app: AppState } = $props();

  const commands = new Commands(() => app);
  listen('command', (id) => commands.run(id));

  const root = document.documentElement.dataset;
  const state = $derived(app.state);
  $effect(() => void (root.state = state));
  $effect(() => void (root.theme = appearance.scheme));
  $effect(() => shell.reportCommands(commands.states));
</script>

<svelte:window
  onkeydown={(event) => commands.runByKey(event)}
  onunhandledrejection={(event) => notices.warn(messageOf(event.reason))}
/>

{#if app.session}
  <Workspace {app} session={app.session} {commands} />
{:else if app.status.phase === 'empty'}
  <Welcome surroundings={app.surroundings} />
{:else if app.status.phase === 'failed'}
  <Failure {...app.status} />
{:else}
  <Loading
    file={app.status.file}
    fraction={app.status.phase === 'loading' ? app.status.fraction : undefined}
  />
{/if}

<CommandPalette {commands} />
<DropTarget />
<Toast />
