<script lang="ts">
  import type { WeightChangeColumn, WeightChangeRow } from '$contract/changes-api';
  import type { Sorting } from '$contract/lists';
  import Bar from '../controls/Bar.svelte';
  import Name from '../controls/Name.svelte';
  import type { RowSource } from '../controls/rows';
  import type { Column } from '../controls/columns';
  import Table from '../controls/Table.svelte';
  import type { Session } from '../session/session.svelte';

  const { session }: { session: Session } = $props();

  const columns = $derived<Column<WeightChangeColumn>[]>([
    { key: 'name', title: session.hasGraph ? 'Layer' : 'Weight', width: 'minmax(200px, 4.6fr)' },
    { key: 'types', title: session.hasGraph ? 'Weight' : 'Type', width: 'minmax(104px, 1.2fr)' },
    { key: 'largest', title: 'Largest', width: 'minmax(56px, 0.8fr)', isNumeric: true },
    { key: 'cosine', title: 'Cosine', width: 'minmax(64px, 0.8fr)', isNumeric: true },
    { key: 'signalToNoise', title: 'SNR', width: 'minmax(72px, 1fr)', isNumeric: true },
  ]);

  let sorting = $state.raw<Sorting<WeightChangeColumn>>({
    column: 'signalToNoise',
    isDescending: false,
  });

  const source = $derived.by((): RowSource<WeightChangeRow> => {
    void session.changes.report;
    const order = sorting;
    return (range) => session.document.changes.weights(order, range);
  });
</script>

<Table
  label="Weights by error"
  {columns}
  {source}
  bind:sorting
  emptyText={session.changes.reading.state.phase === 'done'
    ? 'No weight differs.'
    : 'The weights are not compared yet.'}
  nameOf={({ name }) => name}
  onpick={({ element }) => session.goTo(element)}
  onmove={({ element }) => session.select(element, { reveal: true })}
>
  {#snippet cell(row, column)}
    {#if column === 'name'}
      <Name text={row.name} />
    {:else if column === 'types'}
      <span class="types ellipsis" title="{row.weight} {row.types}">{row.types}</span>
    {:else if column === 'signalToNoise'}
      <Bar text={row.signalToNoise} share={row.share} />
    {:else}
      {row[column]}
    {/if}
  {/snippet}
</Table>

<style>
  .types {
    color: var(--muted);
  }
</style>
