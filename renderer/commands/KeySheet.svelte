<!-- Every shortcut, and what the keys and the mouse do in the picture. -->
<script lang="ts">
  import { COMMAND_GROUPS, type Command } from '$contract/commands';
  import IconButton from '../controls/IconButton.svelte';
  import { showModal } from '../controls/modals.svelte';
  import type { Commands } from './commands.svelte';
  import { spellKeys } from './keys';

  const { commands }: { commands: Commands } = $props();

  const IN_THE_PICTURE: readonly Command[] = [
    { label: 'Walk Along the Edges', keys: ['Up', 'Down', 'Left', 'Right'] },
    { label: 'Extend the Selection', keys: ['Shift+Arrow', 'Shift+Click'] },
    { label: 'Open or Close a Box', keys: ['Enter', 'Double-click'] },
    { label: 'Pan', keys: ['CmdOrCtrl+Arrow', 'Wheel', 'Drag'] },
    { label: 'Turn a Page', keys: ['PageUp', 'PageDown'] },
    { label: 'Zoom', keys: ['CmdOrCtrl+Wheel', 'Pinch'] },
    { label: 'Clear the Marks or the Selection', keys: ['Esc'] },
    { label: 'Context Menu', keys: ['Shift+F10'] },
  ];
  const GROUPS = [
    ['In the picture', IN_THE_PICTURE] as const,
    ...Object.entries(COMMAND_GROUPS).map(([title, group]) => {
      const all = Object.values<Command>(group);
      return [
        title,
        all.flatMap(({ label, keys }) => (keys ? { label, keys: keys.slice(0, 2) } : [])),
      ] as const;
    }),
  ];

  let dialog = $state<HTMLDialogElement>();
  let isOpen = $state(false);

  $effect(() => commands.provide('show-keys', () => (isOpen = true)));
</script>

{#if isOpen}
  <dialog
    bind:this={dialog}
    {@attach showModal}
    aria-label="Keyboard Shortcuts"
    closedby="any"
    onclose={() => (isOpen = false)}
  >
    <header class="hbox">
      <h1>Keyboard Shortcuts</h1>
      <IconButton icon="close" label="Close" onclick={() => dialog?.close()} />
    </header>
    <div class="groups">
      {#each GROUPS as [title, rows] (title)}
        <section>
          <h2 class="heading">{title}</h2>
          <dl>
            {#each rows as { label, keys } (label)}
              <div class="hbox">
                <dt>{label.replace('…', '')}</dt>
                {#each keys ?? [] as each (each)}<dd>
                    <kbd class="key">{spellKeys(each)}</kbd>
                  </dd>{/each}
              </div>
            {/each}
          </dl>
        </section>
      {/each}
    </div>
  </dialog>
{/if}

<style>
  dialog {
    width: min(1120px, 94vw);
    margin: auto;
    padding: 10px 20px 8px;
    overflow-y: auto;
  }

  header {
    justify-content: space-between;
    margin: 0 -10px 6px 0;
  }

  .groups {
    columns: 320px;
    gap: 32px;
    font-size: 12px;
  }

  section {
    padding-bottom: 14px;
    break-inside: avoid;
  }

  dl > div {
    gap: 4px;
    min-height: 23px;
  }

  dt {
    flex: 1;
  }
</style>
