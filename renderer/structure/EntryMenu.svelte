<!-- A button that drops down elements to go to, with type-ahead. -->
<script lang="ts">
  import { flushSync, type Snippet } from 'svelte';
  import type { Entry } from '$contract/lists';
  import EntryLabel from '../controls/EntryLabel.svelte';
  import Picker from '../controls/Picker.svelte';
  import type { RowSource } from '../controls/rows';
  import type { Session } from '../session/session.svelte';

  interface Props {
    label: string;
    session: Session;
    sourceFor(filter: string): RowSource<Entry>;
    /** The row to start at. */
    findCurrent?(): Promise<number>;
    children: Snippet;
  }

  const { label, session, sourceFor, findCurrent, children }: Props = $props();

  const id = $props.id();
  let menu: HTMLElement;
  let isOpen = $state(false);
  let filter = $state('');
  let active = $state(0);

  /** The text box has to be there when the menu looks for what to focus. */
  async function prepare({ newState }: ToggleEvent): Promise<void> {
    active = 0;
    filter = '';
    isOpen = newState === 'open';
    if (!isOpen) return;
    flushSync();
    const current = (await findCurrent?.()) ?? 0;
    if (filter === '') active = Math.max(current, 0);
  }

  function pick({ element }: Entry): void {
    menu.hidePopover();
    void session.goTo(element);
  }
</script>

<button class="hoverable" popovertarget={id} aria-label={label} title={label}>
  {@render children()}
</button>
<div bind:this={menu} {id} popover="auto" onbeforetoggle={prepare}>
  {#if isOpen}
    <Picker
      {label}
      placeholder="Type to narrow…"
      bind:filter
      bind:active
      source={sourceFor(filter)}
      onpick={pick}
    >
      {#snippet row(entry)}<EntryLabel {entry} />{/snippet}
    </Picker>
  {/if}
</div>

<style>
  button {
    display: grid;
    place-items: center;
    min-width: 17px;
    height: 24px;
    border-radius: var(--radius);
  }

  div {
    inset: auto;
    width: 380px;
    margin: 6px 0;
    position-area: bottom;
    justify-self: anchor-center;
    color: var(--text);
    font-weight: 400;
  }
</style>
