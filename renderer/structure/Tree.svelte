<!-- The structure, by the ARIA tree pattern. The selection follows the focus. -->
<script lang="ts">
  import { tick, untrack } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import type { TreeRow } from '$contract/document-api';
  import { shell } from '../app/bridge';
  import { isSecondaryClick } from '../canvas/buttons';
  import type { Commands } from '../commands/commands.svelte';
  import { hasModifier } from '../commands/keys';
  import { contextMenu } from '../commands/menus';
  import EntryLabel from '../controls/EntryLabel.svelte';
  import Icon from '../controls/Icon.svelte';
  import VirtualList from '../controls/VirtualList.svelte';
  import MeasureTag from '../measures/MeasureTag.svelte';
  import type { Session } from '../session/session.svelte';
  import { indentOf, sharedLevels } from './indentation';
  import type { TreeModel } from './tree-model.svelte';
  import { TypeAhead } from './type-ahead';

  interface Props {
    session: Session;
    commands: Commands;
    model: TreeModel;
    isFlat: boolean;
  }

  const { session, commands, model, isFlat }: Props = $props();

  const typeAhead = new TypeAhead();
  let list: VirtualList<TreeRow>;
  /** Deep in the tree, the rows move left together. */
  let shared = $state(0);

  $effect(() => {
    void [session.selection.element, isFlat];
    void untrack(() => model.followSelection(isFlat));
  });

  $effect(() => commands.provide('expand-rows', () => setAllExpanded(true)));
  $effect(() => commands.provide('collapse-rows', () => setAllExpanded(false)));

  export function focus(): void {
    list.focus();
    if (model.active < 0) model.active = 0;
  }

  function toggle(row: TreeRow, index = model.active): void {
    if (row.isExpanded !== undefined) model.toggle(row, index);
  }

  function pick(row: TreeRow): void {
    if (row.isFolder) toggle(row);
    else void session.goTo(row.element);
  }

  async function stepSideways(isInward: boolean): Promise<void> {
    const row = await list.rowAt(model.active);
    if (!row) return;
    if (row.isExpanded === !isInward) toggle(row);
    else if (isInward && row.isExpanded) await list.moveTo(model.active + 1);
    else if (!isInward && row.parentIndex >= 0) await list.moveTo(row.parentIndex);
  }

  async function onkeydown(event: KeyboardEvent): Promise<void> {
    const { key } = event;
    if (hasModifier(event)) return;
    if (key === 'ArrowRight' || key === 'ArrowLeft') {
      event.preventDefault();
      await stepSideways(key === 'ArrowRight');
    } else if (key === '*') {
      await setAllExpanded(true);
    } else if (key.length === 1) {
      event.preventDefault();
      const index = await typeAhead.find(event, model.source, model.active);
      if (index !== undefined) await list.moveTo(index);
    } else {
      await list.handleKey(event);
    }
  }

  async function setAllExpanded(isExpanded: boolean): Promise<void> {
    const row = await list.rowAt(model.active);
    if (row) await model.setAllExpanded(row, isExpanded);
  }

  /** A right click is on a row of its own, and the menu key means the active one. */
  async function showMenu(event: MouseEvent, index: number): Promise<void> {
    event.preventDefault();
    event.stopPropagation();
    const position = isSecondaryClick(event) ? undefined : list.pointBelow(index);
    const row = await list.rowAt(index);
    if (!row) return;
    model.active = index;
    if (row.isFolder) return shell.showMenu([['expand-rows', 'collapse-rows']], position);
    await session.goTo(row.element);
    // The commands' states go to the menu first.
    await tick();
    const hasRowsBelow = row.isExpanded !== undefined && !model.isFiltered;
    const menu = contextMenu(session.selection, [
      hasRowsBelow ? ['expand-rows', 'collapse-rows'] : [],
      ['trace-upstream', 'trace-downstream', 'find-like', 'clear-marks'],
      ['focus-group', 'leave-focus', 'cut-out'],
    ]);
    shell.showMenu(menu, position);
  }

  function rowAttributes(row: TreeRow, index: number): HTMLAttributes<HTMLDivElement> {
    return {
      role: 'treeitem',
      title: [row.label, row.module, row.name, row.note].filter(Boolean).join('  '),
      'aria-level': row.level,
      'aria-posinset': row.position,
      'aria-setsize': row.siblings,
      'aria-expanded': row.isExpanded,
      'aria-selected': row.key === model.selectedKey,
      ondblclick: () => row.isFolder || toggle(row),
      oncontextmenu: (event) => showMenu(event, index),
    };
  }
</script>

<VirtualList
  bind:this={list}
  bind:active={() => model.active, (index) => (model.active = index)}
  role="tree"
  aria-label="Structure"
  source={model.source}
  {rowAttributes}
  {onkeydown}
  oncontextmenu={(event) => isSecondaryClick(event) || showMenu(event, model.active)}
  onview={(rows) => (shared = sharedLevels(rows.map(({ level }) => level)))}
  onpick={pick}
  onmove={(row) => row.isFolder || session.select(row.element, { reveal: true })}
>
  {#snippet row(entry, index)}
    <span
      class={['twisty', { open: entry.isExpanded }]}
      style:margin-left="min({indentOf(entry.level, shared) - 6}px, 33%)"
    >
      {#if entry.isExpanded !== undefined}
        <button
          tabindex="-1"
          aria-hidden="true"
          onmousedown={(event) => event.preventDefault()}
          ondblclick={(event) => event.stopPropagation()}
          onclick={(event) => {
            event.stopPropagation();
            toggle(entry, index);
          }}
        >
          <Icon name="right" size={12} />
        </button>
      {/if}
    </span>
    <!-- There is room for an operation's measure or its type, not for both. -->
    {const yieldsType = $derived(entry.measured && entry.element.kind === 'operation')}
    <EntryLabel entry={yieldsType ? { ...entry, note: '' } : entry} />
    {#if entry.measured}<MeasureTag tag={entry.measured} />{/if}
  {/snippet}
</VirtualList>

<style>
  .twisty {
    flex: none;
    width: 18px;
    margin-right: -6px;
    color: var(--muted);

    @media (prefers-reduced-motion: no-preference) {
      transition: margin-left 0.12s;
    }
  }

  button {
    display: grid;
    place-items: center;
    width: 100%;
    height: 24px;
  }

  .open button {
    rotate: 90deg;
  }
</style>
