import type { DetailRow } from '../../contract/document-api';
import { counted } from '../../contract/wording';
import { indexHolding, type Group } from '../../diagram/grouping/group';
import type { Outline } from '../../diagram/grouping/outline';
import { elementFor } from '../../model/holders';
import type { Operation, OperationId } from '../../model/model';
import { contrast } from './contrast';
import type { Hierarchy } from './hierarchy';

/**
 * Explains an operation's `≠` mark: a row for each way in which it differs from what other members
 * of a stack have in its place, with a link to the first of those. None if it has no mark.
 */
export function differencesFromCounterparts(hierarchy: Hierarchy, id: OperationId): DetailRow[] {
  const { grouping } = hierarchy;
  const outline = grouping.outlineOf(grouping.model.operations[id].graph);
  const step = outline.stepOf(id);
  if (step === undefined) return [];
  return outline
    .lineageOf(id)
    .flatMap((item) => (item.kind === 'stack' ? rowsFor(hierarchy, outline, item, step) : []));
}

function rowsFor(
  { grouping }: Hierarchy,
  outline: Outline,
  stack: Group,
  step: number,
): DetailRow[] {
  const { operations } = outline.levels.flow;
  const offset = step - stack.parts[indexHolding(stack.parts, step)].start;
  if (!outline.differencesOf(stack).offsets.includes(offset)) return [];

  const names = outline.names.ofMembers(stack);
  const byRemark = new Map<string, { name: string; first: Operation; others: number }>();
  stack.parts.forEach(({ start }, member) => {
    const other = operations[start + offset];
    if (!grouping.fingerprints.differ(operations[step], other)) return;
    const remark = contrast(grouping, operations[step], other).join('; ');
    const known = byRemark.get(remark);
    if (known) known.others++;
    else byRemark.set(remark, { name: names[member], first: other, others: 0 });
  });
  return [...byRemark].map(([remark, { name, first, others }]) => ({
    link: { text: name, element: elementFor(first) },
    value: others > 0 ? `and ${counted(others, 'other')}` : undefined,
    remark,
  }));
}
