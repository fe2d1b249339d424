<!-- A text box over a list that it narrows. -->
<script lang="ts" generics="Row">
  import type { Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import type { RowSource } from './rows';
  import VirtualList from './VirtualList.svelte';

  interface Props {
    label: string;
    placeholder: string;
    filter: string;
    active?: number;
    source: RowSource<Row>;
    row: Snippet<[Row]>;
    rowAttributes?(row: Row): HTMLAttributes<HTMLDivElement>;
    onpick(row: Row): void;
  }

  let {
    label,
    placeholder,
    filter = $bindable(),
    active = $bindable(0),
    ...rows
  }: Props = $props();

  const id = $props.id();
  let list: VirtualList<Row>;
  let total = $state(0);
</script>

<div class="picker vbox">
  <!-- It is what its dialog or menu opens for. -->
  <!-- svelte-ignore a11y_autofocus -->
  <input
    autofocus
    bind:value={filter}
    {placeholder}
    role="combobox"
    aria-label={label}
    aria-expanded="true"
    aria-controls={id}
    aria-activedescendant={active < total ? `${id}-${active}` : undefined}
    oninput={() => (active = 0)}
    onkeydown={(event) => list.handleKey(event)}
  />
  <VirtualList bind:this={list} bind:active bind:total {id} aria-label={label} {...rows} />
</div>

<style>
  .picker {
    max-height: min(462px, 70vh);
    padding-bottom: 4px;
  }

  input {
    flex: none;
    height: 38px;
    margin-bottom: 4px;
    padding: 0 12px;
    border-bottom: 1px solid var(--border);
    outline: none;
  }
</style>
