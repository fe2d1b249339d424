<!-- A part's figure and its categories, at the end of its row in the tree. -->
<script lang="ts">
  import type { MeasureTag } from '$contract/measures-api';
  import { appearance } from '../app/appearance.svelte';
  import Icon from '../controls/Icon.svelte';

  const { tag }: { tag: MeasureTag } = $props();

  const colours = $derived(appearance.palette.shades[tag.scheme]);

  /** What is in order goes by its colour alone, which leaves the row's room to its name. */
  function isNamed(shade: number): boolean {
    if (tag.scheme === 'changes') return true;
    return tag.categories.length === 1 && (tag.scheme !== 'verdict' || shade > 0);
  }
</script>

<span class="measure hbox">
  {#if tag.arrivesFrom}
    <span
      class="hbox warning"
      role="img"
      aria-label="Reads from {tag.arrivesFrom}"
      title="Reads from {tag.arrivesFrom}"
    >
      <Icon name="swap" size={12} />
    </span>
  {/if}
  {#each tag.categories as { name, shade }, index (index)}
    <span class="category ellipsis" style:background={colours[shade]} title={name}>
      {isNamed(shade) ? name : ''}
    </span>
  {/each}
  {tag.amount}
</span>

<style>
  .measure {
    flex: none;
    gap: 3px;
    margin-left: auto;
    color: var(--muted);
    font-size: 11px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  .category {
    max-width: 92px;
    height: 16px;
    padding: 0 5px;
    border-radius: 4px;
    color: var(--text);
    font-size: 10.5px;
    line-height: 16px;
  }
</style>
