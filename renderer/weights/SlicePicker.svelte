<!-- An index for each axis, as NumPy takes them. An empty one stands for the whole axis. -->
<script lang="ts">
  import type { Slice } from '$contract/weights-api';

  let { shape, slice = $bindable() }: { shape: readonly number[]; slice: Slice } = $props();

  function change(axis: number, field: HTMLInputElement): void {
    const wanted = Math.trunc(field.valueAsNumber);
    // Stepping down from 0 gives the whole axis again.
    const index = wanted >= 0 ? Math.min(wanted, shape[axis] - 1) : null;
    if (field.value !== '') field.value = String(index ?? '');
    slice = shape.map((_, each) => (each === axis ? index : (slice[each] ?? null)));
  }
</script>

<div class="hbox" role="group" aria-label="Slice">
  <span>Slice</span>
  {#each shape as size, axis (axis)}
    <input
      class="field compact"
      type="number"
      min="-1"
      placeholder=":"
      aria-label="Index on axis {axis}"
      title="Axis {axis}: 0 to {size - 1}, or empty for all"
      style:width="{String(size).length + 3}ch"
      value={slice[axis]}
      disabled={size <= 1}
      oninput={(event) => change(axis, event.currentTarget)}
    />
  {/each}
</div>

<style>
  div {
    flex-wrap: wrap;
    gap: 4px;
  }

  span {
    margin-right: 4px;
    color: var(--muted);
    font-size: 12px;
  }

  .field {
    padding: 0;
    font: 11.5px var(--mono);
    text-align: center;
  }

  .field:disabled {
    opacity: 0.4;
  }

  .field::-webkit-inner-spin-button {
    display: none;
  }
</style>
