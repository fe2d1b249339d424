<!-- Every value of a run, by any of its figures. -->
<script lang="ts">
  import type { Sorting } from '$contract/lists';
  import type { RunReport, RunValueColumn, RunValueRow } from '$contract/run-api';
  import Name from '../controls/Name.svelte';
  import type { RowSource } from '../controls/rows';
  import type { Column } from '../controls/columns';
  import Table from '../controls/Table.svelte';
  import type { Session } from '../session/session.svelte';

  const { session, report, filter }: { session: Session; report: RunReport; filter: string } =
    $props();

  const COLUMNS: readonly Column<RunValueColumn>[] = [
    { key: 'name', title: 'Value', width: 'minmax(110px, 3fr)' },
    { key: 'order', title: 'Step', width: '44px', isNumeric: true },
    { key: 'operator', title: 'Operator', width: 'minmax(60px, 1fr)', priority: 0 },
    { key: 'type', title: 'Type', width: 'minmax(84px, 1.2fr)' },
    { key: 'min', title: 'Min', width: '62px', isNumeric: true },
    { key: 'max', title: 'Max', width: '62px', isNumeric: true },
    { key: 'mean', title: 'Mean', width: '62px', isNumeric: true, priority: 0 },
    { key: 'magnitude', title: 'Largest', width: '62px', isNumeric: true, priority: 3 },
    { key: 'nonFinite', title: 'NaN, Inf', width: '64px', isNumeric: true, priority: 4 },
    { key: 'snr', title: 'SNR', width: '56px', isNumeric: true, priority: 4 },
  ];

  let sorting = $state.raw<Sorting<RunValueColumn>>({ column: 'order', isDescending: false });

  const columns = $derived(COLUMNS.filter(({ key }) => key !== 'snr' || report.comparison));
  const source = $derived.by((): RowSource<RunValueRow> => {
    void report;
    const query = { filter, sorting };
    return (range) => session.document.run.values(query, range);
  });
</script>

<Table
  label="Values of the run"
  {columns}
  {source}
  bind:sorting
  nameOf={({ name }) => name}
  emptyText={filter ? 'No value matches.' : 'The run gave no values.'}
  onpick={({ element }) => session.goTo(element)}
  onmove={({ element }) => session.select(element, { reveal: true })}
>
  {#snippet cell(row, column)}
    {#if column === 'name'}
      <Name text={row.name} />
    {:else}
      {const isAside = $derived(['order', 'operator', 'type', 'nonFinite'].includes(column))}
      {const isAlarm = $derived(row.isAlarming && ['nonFinite', 'magnitude'].includes(column))}
      <span class={['ellipsis', isAlarm ? 'warning' : isAside && 'muted']}>{row[column]}</span>
    {/if}
  {/snippet}
</Table>
