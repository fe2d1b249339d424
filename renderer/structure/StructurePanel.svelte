<script lang="ts">
  import { counted } from '$contract/wording';
  import { PastedText } from '../controls/pasted-text.svelte';
  import type { Session } from '../session/session.svelte';
  import PathMatches from './PathMatches.svelte';
  import { TreeModel } from './tree-model.svelte';
  import Tree from './Tree.svelte';

  const { session }: { session: Session } = $props();

  const model = $derived(new TreeModel(session));
  const match = $derived(session.pathMatch);
  const { constants } = $derived(session.overview);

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
{#if match}
  <PathMatches bind:this={matches} {session} {match} />
{/if}
<Tree bind:this={tree} {session} {model} />
{#if constants > 0}
  <label class="hbox">
    <input
      type="checkbox"
      checked={model.state.showsConstants}
      onchange={(event) => model.showConstants(event.currentTarget.checked)}
    />
    List {counted(constants, 'constant')}
  </label>
{/if}

<style>
  .filter {
    padding: 10px 12px 6px;
  }

  label {
    flex: none;
    gap: 7px;
    height: 32px;
    padding: 0 13px;
    border-top: 1px solid var(--border);
    color: var(--muted);
    font-size: 12px;
  }

  label input {
    margin: 0;
    accent-color: var(--accent);
  }
</style>
