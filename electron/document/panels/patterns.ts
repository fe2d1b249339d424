import { BLOCK_KINDS, titleOfKind } from '../../contract/block-kind';
import type { Pattern } from '../../contract/document-api';
import { listFirst, printable } from '../../contract/wording';
import { blocksIn } from '../../hierarchy/block-list';
import { sizeOf } from '../../hierarchy/group';
import type { GroupInGraph } from '../../hierarchy/hierarchy';
import { repeatsTitle, saysNothing } from '../../hierarchy/informative-names';
import { nameByOperators, nameByParts, nameOfRange } from '../../hierarchy/naming';
import type { Repeat } from '../../hierarchy/patterns';
import { groupBy } from '../../model/group-by';

const MAX_NAMES = 2;

/** Rows that would read alike are numbered. */
export function patternRowsOf(repeats: readonly Repeat[]): Pattern[] {
  const rows = repeats.map(rowOf);
  for (const alike of groupBy(rows, ({ label, name, note }) =>
    [label, name, note].join(),
  ).values()) {
    for (const [index, row] of alike.length > 1 ? alike.entries() : [])
      rows[row.id] = { ...row, name: `${row.name} #${index + 1}`.trim() };
  }
  return rows;
}

function rowOf({ label: { title, detail, tint }, occurrences }: Repeat, id: number): Pattern {
  const [{ grouping, group }] = occurrences;
  const name = commonName(occurrences);
  // A title that is the name of just one occurrence gives way to that of all.
  const label = title === grouping.names.stated(group) ? name || title : title;
  return {
    id,
    label: printable(label),
    name: repeatsTitle(name, label) || label.includes(name) ? '' : printable(name),
    note: printable(detail || contentsOf(occurrences[0], label)),
    tint,
    size: sizeOf(group),
    count: occurrences.length,
    element: grouping.elementOf(group),
  };
}

/** A group's main blocks or, where those add nothing to its label, its main operators. */
function contentsOf({ grouping, group }: GroupInGraph, label: string): string {
  const blocks = group.block ? [] : blocksIn(grouping, group, 0);
  const text = nameByParts(
    blocks.map(({ kind }) => ({ title: titleOfKind(kind), kind: BLOCK_KINDS[kind] })),
  );
  return text && text !== label ? text : nameByOperators(grouping.order.operationsIn(group));
}

/** `self_attn`, or `layers.0–47`; nothing if the file does not name them. */
function commonName(occurrences: readonly GroupInGraph[]): string {
  const names = occurrences.map(({ grouping, group }) => grouping.names.stated(group));
  const distinct = [...new Set(names.filter((name) => !saysNothing(name)))];
  if (distinct.length < 2) return distinct[0] ?? '';
  const range = nameOfRange(distinct[0], distinct[distinct.length - 1]);
  const [, from, to] = /(\d+)–(\d+)/.exec(range) ?? [];
  return Number(to) - Number(from) + 1 === distinct.length ? range : listFirst(distinct, MAX_NAMES);
}
