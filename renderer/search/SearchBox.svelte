<script lang="ts">
  import { untrack } from 'svelte';
  import { COMMANDS } from '$contract/commands';
  import type { SearchHit } from '$contract/document-api';
  import { shortLabelOf } from '$contract/lists';
  import { counted } from '$contract/wording';
  import { focusPanel } from '../controls/focus';
  import type { Commands } from '../commands/commands.svelte';
  import { spellKeys } from '../commands/keys';
  import EntryLabel from '../controls/EntryLabel.svelte';
  import Icon from '../controls/Icon.svelte';
  import { PastedText } from '../controls/pasted-text.svelte';
  import type { RowSource } from '../controls/rows';
  import VirtualList from '../controls/VirtualList.svelte';
  import type { Session } from '../session/session.svelte';
  import SearchHints from './SearchHints.svelte';

  const { session, commands }: { session: Session; commands: Commands } = $props();

  const PAUSE_MS = 150;

  const id = $props.id();
  let input: HTMLInputElement;
  let list = $state<VirtualList<SearchHit>>();
  const text = new PastedText();
  let hasFocus = $state(false);
  let active = $state(0);
  let total = $state(0);
  /** Why the results are only a guess. */
  let doubt = $state<string>();

  const isEmpty = $derived(text.shown.trim() === '');
  const source: RowSource<SearchHit> = $derived.by(() => {
    const [{ document }, query] = [session, { text: text.whole }];
    return async (range) => {
      const page = await document.model.search(query, range);
      doubt = page.doubt;
      return page;
    };
  });

  $effect(() =>
    commands.provide('find', () => {
      input.focus();
      input.select();
    }),
  );

  // Marking takes longer than listing, so it waits for a pause in the typing.
  $effect(() => {
    const query = { text: text.whole };
    if (isEmpty) return untrack(() => session.highlights.clear('search'));
    const title = doubt ? `A guess: ${text.shown}` : text.shown;
    const timer = setTimeout(
      () => session.highlights.set({ kind: 'search', query }, title),
      PAUSE_MS,
    );
    return () => clearTimeout(timer);
  });

  function pick({ element }: SearchHit): void {
    void session.goToHit(element);
    focusPanel('picture');
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Escape') return void list?.handleKey(event);
    text.shown = '';
    focusPanel('picture');
  }
</script>

<search class="hbox">
  <span class="sign"><Icon name="search" size={14} /></span>
  <!-- Not bind:focused, which throws when the box is removed while it has the focus. -->
  <input
    bind:this={input}
    bind:value={text.shown}
    class="field"
    type="search"
    placeholder="Find anything"
    role="combobox"
    aria-label="Find anything"
    aria-expanded={hasFocus && !isEmpty}
    aria-controls={id}
    aria-activedescendant={hasFocus && !isEmpty && active < total ? `${id}-${active}` : undefined}
    oninput={() => (active = 0)}
    onpaste={(event) => text.take(event) && (active = 0)}
    onfocus={() => (hasFocus = true)}
    onblur={() => (hasFocus = document.activeElement === input)}
    {onkeydown}
  />
  {#if text.shown === ''}
    <kbd>{spellKeys(COMMANDS.find.keys?.[0] ?? '')}</kbd>
  {/if}
  {#if hasFocus}
    <!-- The focus stays in the text box, which steers the list. -->
    <div
      class="results popup vbox"
      role="presentation"
      onmousedown={(event) => event.preventDefault()}
    >
      {#if isEmpty}
        <SearchHints onpick={(example) => (text.shown = example)} />
      {:else}
        {#if doubt}<p class="doubt" role="alert">{doubt}</p>{/if}
        <VirtualList
          bind:this={list}
          bind:active
          bind:total
          {id}
          aria-label="Results"
          tabindex={-1}
          {source}
          nameOf={(hit) => shortLabelOf(hit)}
          onpick={pick}
        >
          {#snippet row(entry)}<EntryLabel {entry} />{/snippet}
        </VirtualList>
        {#if total > 0}
          <p role="status">
            {doubt ? counted(total, 'guess', 'guesses') : counted(total, 'result')}
          </p>
        {/if}
      {/if}
    </div>
  {/if}
</search>

<style>
  search {
    position: relative;
    flex: none;
    width: clamp(170px, 19vw, 280px);
  }

  input {
    padding-left: 29px;
  }

  .sign,
  kbd {
    position: absolute;
    display: flex;
    color: var(--muted);
    pointer-events: none;
  }

  .sign {
    left: 9px;
  }

  kbd {
    right: 10px;
  }

  .results {
    position: absolute;
    z-index: 2;
    top: 34px;
    right: -150px;
    width: max(100% + 150px, 480px);
    max-height: min(452px, 75vh);
    padding-top: 4px;
  }

  p {
    margin-top: 4px;
    padding: 5px 12px;
    border-top: 1px solid var(--border);
    color: var(--muted);
    font-size: 11.5px;
  }

  .doubt {
    margin: -4px 0 4px;
    border: none;
    background: var(--warning-ground);
    color: var(--warning);
    overflow-wrap: anywhere;
  }
</style>
