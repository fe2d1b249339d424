<!-- Signal to noise along the model, beside the operations that lose the most of it. -->
<script lang="ts">
  import type { Sorting } from '$contract/lists';
  import type { SnrChart, SnrDropColumn, SnrDropRow } from '$contract/run-api';
  import Bar from '../controls/Bar.svelte';
  import Name from '../controls/Name.svelte';
  import type { RowSource } from '../controls/rows';
  import type { Column } from '../controls/columns';
  import Table from '../controls/Table.svelte';
  import type { Session } from '../session/session.svelte';
  import RatioChart from './RatioChart.svelte';

  const { session, chart }: { session: Session; chart: SnrChart } = $props();

  const COLUMNS: readonly Column<SnrDropColumn>[] = [
    { key: 'name', title: 'Operation', width: 'minmax(200px, 1fr)' },
    { key: 'before', title: 'Input', width: '54px', isNumeric: true, priority: 1 },
    { key: 'after', title: 'Result', width: '54px', isNumeric: true },
    { key: 'drop', title: 'Lost', width: '54px', isNumeric: true },
  ];

  let sorting = $state.raw<Sorting<SnrDropColumn>>({ column: 'drop', isDescending: true });

  const source = $derived.by((): RowSource<SnrDropRow> => {
    void chart;
    const order = sorting;
    return (range) => session.document.run.drops(order, range);
  });
</script>

<div class="sides">
  {#key chart}
    <RatioChart {chart} onpick={(id) => session.goTo({ kind: 'value', id })} />
  {/key}
  <Table
    label="Operations by what they lose"
    columns={COLUMNS}
    {source}
    bind:sorting
    nameOf={({ name }) => name}
    emptyText="No operation loses anything that counts."
    onpick={({ element }) => session.goTo(element)}
    onmove={({ element }) => session.select(element, { reveal: true })}
  >
    {#snippet cell(row, column)}
      {#if column === 'name'}
        <Name text={row.name} />
      {:else if column === 'drop'}
        <Bar text={row.drop} share={row.share} />
      {:else}
        <span class="muted">{row[column]}</span>
      {/if}
    {/snippet}
  </Table>
</div>

<style>
  .sides {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) minmax(370px, 1fr);
    min-height: 0;

    @container (width < 560px) {
      grid-template: minmax(90px, 1fr) minmax(0, 1fr) / minmax(0, 1fr);
    }
  }
</style>
