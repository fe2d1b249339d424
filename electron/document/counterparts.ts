import type { DetailRow } from '../contract/document-api';
import { counted } from '../contract/wording';
import { indexHolding, type Group } from '../hierarchy/group';
import type { Grouping } from '../hierarchy/grouping';
import type { Hierarchy } from '../hierarchy/hierarchy';
import { leafElement, type LeafId } from '../model/leaves';
import { contrast } from './panels/inspector/contrast';

/**
 * Explains an operation's `≠` mark: a row for each way in which it differs from what other members
 * of a stack have in its place, with a link to the first of those. None if it has no mark.
 */
export function differencesFromCounterparts(hierarchy: Hierarchy, id: LeafId): DetailRow[] {
  const grouping = hierarchy.groupingAround(id);
  const step = grouping.flow.stepOf(id);
  if (step === undefined) return [];
  return grouping
    .lineageOf(id)
    .flatMap((item) => (item.kind === 'stack' ? rowsFor(hierarchy, grouping, item, step) : []));
}

function rowsFor(
  hierarchy: Hierarchy,
  grouping: Grouping,
  stack: Group,
  step: number,
): DetailRow[] {
  const { leaves } = grouping.flow;
  const offset = step - stack.parts[indexHolding(stack.parts, step)].start;
  if (!grouping.differencesOf(stack).offsets.includes(offset)) return [];

  const names = grouping.names.ofMembers(stack);
  const byRemark = new Map<string, { name: string; first: LeafId; others: number }>();
  stack.parts.forEach(({ start }, member) => {
    const other = leaves[start + offset];
    if (!hierarchy.fingerprints.differ(leaves[step], other)) return;
    const remark = contrast(hierarchy, leaves[step], other).join('; ');
    const known = byRemark.get(remark);
    if (known) known.others++;
    else byRemark.set(remark, { name: names[member], first: other, others: 0 });
  });
  return [...byRemark].map(([remark, { name, first, others }]) => ({
    link: { text: name, element: leafElement(hierarchy.model, first) },
    value: others > 0 ? `and ${counted(others, 'other')}` : undefined,
    remark,
  }));
}
