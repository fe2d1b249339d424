<script lang="ts">
  import type { Commands } from '../commands/commands.svelte';
  import { PastedText } from '../controls/pasted-text.svelte';
  import Segments from '../controls/Segments.svelte';
  import type { Session } from '../session/session.svelte';
  import Functions from './Functions.svelte';
  import PathMatches from './PathMatches.svelte';
  import { TreeModel } from './tree-model.svelte';
  import Tree from './Tree.svelte';

  const { session, commands }: { session: Session; commands: Commands } = $props();

  const model = $derived(new TreeModel(session));
  const match = $derived(session.pathMatch);
  const { constants, functions } = $derived(session.overview);
  const order = $derived(commands.stateOf('file-order'));
  const isFlat = $derived(order.isOn || !order.isEnabled);

  let input: HTMLInputElement;
  let tree: Tree;
  let matches = $state<PathMatches>();
  const text = new PastedText();

  export function focusFilter(): void {
    input.focus();
    input.select();
  }

  function filter(): void {
    session.clearPathMatch();
    void model.filterBy(text.shown);
  }

  /** Text that is no path stays a filter. */
  async function jump(): Promise<void> {
    const isPath = await session.goToPath(text.whole);
    await model.filterBy(isPath ? '' : text.shown);
  }

  async function onkeydown({ key }: KeyboardEvent): Promise<void> {
    if (key === 'Escape') {
      text.shown = '';
      filter();
    }
    if (key === 'Enter') await jump();
    if (key === 'ArrowDown' && match && match.hits.length > 1) matches?.focus();
    else if (key === 'ArrowDown' || (key === 'Enter' && !match)) tree.focus();
  }
</script>

<div class="filter">
  <input
    bind:this={input}
    bind:value={text.shown}
    class="field"
    type="search"
    placeholder="Filter, or paste a path or an error…"
    aria-label="Filter, or paste a structure path"
    oninput={(event) =>
      (event as Event as InputEvent).inputType === 'insertFromPaste' ? jump() : filter()}
    onpaste={(event) => text.take(event) && jump()}
    {onkeydown}
  />
</div>
{#if functions.length > 1}
  <Functions {session} {commands} {model} />
{/if}
{#if match}
  <PathMatches bind:this={matches} {session} {match} />
{/if}
<Tree bind:this={tree} {session} {commands} {model} {isFlat} />
<div class="switches hbox">
  <Segments
    label="Order of the rows"
    choices={{ nested: 'Nested', flat: 'File order' }}
    disabled={!order.isEnabled}
    bind:current={() => (isFlat ? 'flat' : 'nested'), () => commands.run('file-order')}
  />
  {#if constants > 0}
    <label class="hbox">
      <input
        type="checkbox"
        checked={model.state.showsConstants}
        onchange={(event) => model.showConstants(event.currentTarget.checked)}
      />
      <span class="ellipsis">List constants</span>
    </label>
  {/if}
</div>

<style>
  .filter {
    padding: 10px 12px 6px;
  }

  .switches {
    flex: none;
    justify-content: space-between;
    gap: 10px;
    height: 38px;
    padding: 0 12px;
    border-top: 1px solid var(--border);
  }

  label {
    gap: 6px;
    min-width: 0;
    color: var(--muted);
    font-size: 12px;
  }

  label input {
    margin: 0;
    accent-color: var(--accent);
  }
</style>
