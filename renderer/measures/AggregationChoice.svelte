<!-- For a column of the user's table: whether groups sum it, and which end of it is bad. -->
<script lang="ts">
  import type { Aggregation } from '$contract/measures-api';
  import Segments from '../controls/Segments.svelte';

  interface Props {
    aggregation: Aggregation;
    onchange(aggregation: Aggregation): void;
  }

  const { aggregation, onchange }: Props = $props();
</script>

<div>
  <span>Groups show</span>
  <Segments
    label="Groups show"
    choices={{ sum: 'Sum', worst: 'Worst' }}
    bind:current={() => aggregation.combine, (combine) => onchange({ ...aggregation, combine })}
  />
  <span>Bad is</span>
  <Segments
    label="Bad is"
    choices={{ high: 'High', low: 'Low' }}
    bind:current={() => aggregation.worst, (worst) => onchange({ ...aggregation, worst })}
  />
</div>

<style>
  div {
    display: grid;
    grid-template-columns: 1fr auto;
    align-items: center;
    gap: 3px 12px;
    margin-top: 6px;
    color: var(--muted);
  }

  div :global(label) {
    width: 54px;
    padding: 0;
    font-size: 11px;
    text-align: center;
  }
</style>
