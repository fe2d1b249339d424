<script lang="ts">
  import { CHANGE_SIGNS, type SummaryRow } from '$contract/changes-api';
  import { formatCount, printable } from '$contract/wording';
  import type { Session } from '../session/session.svelte';

  const { session }: { session: Session } = $props();

  /** A model may have thousands of inputs. Those that differ are listed first. */
  const MAX_ROWS = 200;
  const MAX_TEXT_LENGTH = 300;

  const { report } = $derived(session.changes);

  function signOf({ before, after, differs }: SummaryRow): string {
    if (before === null) return CHANGE_SIGNS.added;
    if (after === null) return CHANGE_SIGNS.removed;
    return differs ? CHANGE_SIGNS.changed : '';
  }

  function shown(rows: readonly SummaryRow[]): readonly SummaryRow[] {
    if (rows.length <= MAX_ROWS) return rows;
    return rows.toSorted((a, b) => Number(b.differs) - Number(a.differs)).slice(0, MAX_ROWS);
  }
</script>

{#snippet text(content: string | null)}
  {const line = $derived(printable(content?.slice(0, MAX_TEXT_LENGTH) ?? '–'))}
  <td title={line}>{line}</td>
{/snippet}

<!-- It scrolls, and may hold nothing else that the keyboard reaches. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section aria-label="Summary" tabindex="0">
  <p role="status">{printable(report?.verdict.join(' ') ?? '')}</p>
  {#await session.document.changes.summary() then sections}
    <table>
      <thead>
        <tr>
          <td></td>
          {#each session.overview.compared ?? [] as name, side (side)}
            <th>
              {side === 0 ? 'Before' : 'After'}<span dir="rtl" class="ellipsis" title={name}>
                <bdi dir="ltr">{name}</bdi>
              </span>
            </th>
          {/each}
        </tr>
      </thead>
      {#each sections as { title, rows }, index (index)}
        <tbody>
          {#if index > 0}<tr><th class="heading" colspan="3">{printable(title)}</th></tr>{/if}
          {#each shown(rows) as row, rowIndex (rowIndex)}
            <tr class={{ differs: row.differs }}>
              <td title={row.label}><b>{signOf(row)}</b>{printable(row.label)}</td>
              {@render text(row.before)}
              {@render text(row.after)}
            </tr>
          {/each}
          {#if rows.length > MAX_ROWS}
            <tr><td colspan="3"><b></b>and {formatCount(rows.length - MAX_ROWS)} more</td></tr>
          {/if}
        </tbody>
      {/each}
    </table>
  {/await}
</section>

<style>
  section {
    padding: 10px 14px;
    overflow: hidden auto;
  }

  p {
    margin-bottom: 6px;
    font-weight: 600;
  }

  table {
    width: min(100%, 860px);
    border-collapse: collapse;
    color: var(--muted);
    font-variant-numeric: tabular-nums;
    table-layout: fixed;
  }

  td,
  th {
    padding: 2px 12px 2px 0;
    overflow: hidden;
    text-align: left;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  thead th {
    color: var(--text);
  }

  /* Two exports differ at the ends of their names. */
  thead span {
    display: block;
    font-variant-numeric: normal;
    font-weight: 400;
  }

  thead tr {
    border-bottom: 1px solid var(--border);
  }

  .heading {
    padding: 9px 0 2px 14px;
  }

  b {
    display: inline-block;
    width: 14px;
  }

  .differs {
    color: var(--text);
  }
</style>
