import { formatFigure, isUnknown, sumOf } from '../../../analysis/bounds';
import { parametersIn } from '../../../analysis/cost/function-weights';
import type { DetailRow } from '../../../contract/document-api';
import type { ElementRef } from '../../../contract/element';
import { shortLabelOf } from '../../../contract/lists';
import { counted, formatCount } from '../../../contract/wording';
import type { StandardBlock } from '../../../hierarchy/blocks/block';
import type { Bundle } from '../../../hierarchy/bundles';
import { holds, sizeOf, type Group } from '../../../hierarchy/group';
import type { Grouping } from '../../../hierarchy/grouping';
import type { GroupInGraph, Hierarchy } from '../../../hierarchy/hierarchy';
import type { Side } from '../../../hierarchy/topological-order';
import { readsOf } from '../../../model/captures';
import { countBy } from '../../../model/group-by';
import { storedModuleOf } from '../../../hierarchy/module-classes';
import { leafElement, type LeafId } from '../../../model/leaves';
import { memoized } from '../../../model/memoize';
import { NONE, type OperationId, type ValueId } from '../../../model/model';
import type { Typing } from '../../../model/typing';
import { entryInGroupOf, entryOf } from '../entries';
import { addBlock } from './block';
import { contrast, differ } from './counterparts';
import { addValues, valueRow, type Sources } from './rows';
import type { Heading, Sheet } from './sheet';

/** A group is selected again whenever an analysis ends, or a section is asked for in full. */
const contentsIn = memoized((grouping: Grouping) =>
  memoized((group: Group) => ({
    parameters: sumOf(parametersIn(grouping.model, grouping.graph.id), grouping.leavesIn(group)),
    ...(grouping.model.isWeightsOnly
      ? undefined
      : {
          ...endsOf(grouping, group),
          operators: operatorsOf(grouping, group),
          weights: Array.from(grouping.weightsIn(group), ({ id }) => id),
        }),
  })),
);

export function groupDetails(sources: Sources, found: GroupInGraph, sheet: Sheet): Heading {
  const { hierarchy } = sources;
  const { grouping, group } = found;
  const { isWeightsOnly } = grouping.model;
  const isStack = group.kind === 'stack';
  const hidden = grouping.hidden.within(group).length;
  const {
    parameters,
    inputs = [],
    outputs = [],
    operators = [],
    weights = [],
  } = contentsIn(grouping)(group);
  const block = blockOf(found, sources.typing);
  if (block) addBlock(sheet, block, true);
  sheet.addRows('Size', [
    { label: isWeightsOnly ? 'Tensors' : 'Operations', value: formatCount(sizeOf(group)) },
    isStack && { label: 'In each member', value: formatCount(sizeOf(group.parts[0])) },
    hidden > 0 && { label: 'Hidden', value: formatCount(hidden) },
    (parameters.amount > 0 || isUnknown(parameters)) && {
      label: 'Parameters',
      value: formatFigure(parameters, formatCount),
    },
  ]);
  sheet.addProperties(storedModuleOf(grouping.order, group)?.properties ?? []);
  addDifferences(hierarchy, found, sheet);
  addValues(sheet, sources, 'Inputs', inputs);
  addValues(sheet, sources, 'Outputs', outputs);
  sheet.add(isStack ? 'Members' : 'Contents', grouping.elementsIn(group), (element) => {
    const { label, name, note } = entryInGroupOf(hierarchy, element);
    if (isStack) return { link: linkTo(hierarchy, element), value: note };
    return { link: { text: label, element }, value: [name, note].filter(Boolean).join(' · ') };
  });
  sheet.addRows('Operators', operators);
  addValues(sheet, sources, 'Weights', weights);
  const { label, name } = entryOf(hierarchy, grouping.elementOf(group));
  const { subtitle, summary } = introduce(grouping, group);
  return {
    title: isStack ? `${label} ×${group.parts.length}` : label,
    subtitle: name && !subtitle?.endsWith(name) ? `${name} · ${subtitle}` : subtitle,
    summary,
  };
}

/** A stack has its members' numbers, where they all agree on them. */
function blockOf({ grouping, group }: GroupInGraph, typing?: Typing): StandardBlock | undefined {
  const { blocks, labels, levels } = grouping;
  if (group.kind !== 'stack') return blocks.of(group, typing);
  return labels.of(group).detail ? blocks.of(levels.itemsOf(group)[0], typing) : undefined;
}

export function bundleDetails(sources: Sources, bundle: Bundle, sheet: Sheet): Heading {
  const { name, side, values, stack } = bundle;
  sheet.add(side === 'input' ? 'Inputs' : 'Outputs', values, ({ id }) => valueRow(sources, id));
  return {
    title: name,
    subtitle: counted(values.length, side),
    summary: stack && 'Each belongs to one member of a stack.',
  };
}

function introduce({ model }: Grouping, group: Group): Omit<Heading, 'title'> {
  if (group.kind === 'stack') {
    const wiring = group.isParallel ? 'side by side' : 'that each read the one before';
    const arrangement = model.isWeightsOnly ? 'whose tensors have the same names' : wiring;
    return {
      subtitle: 'stack',
      summary: `${counted(group.parts.length, 'like member')} ${arrangement}.`,
    };
  }
  const stack = group.parent;
  if (stack?.kind === 'stack') {
    return { subtitle: `member ${stack.parts.indexOf(group) + 1} of ${stack.parts.length}` };
  }
  if (group.kind === 'module') return { subtitle: 'module' };
  if (group.kind === 'block') return { subtitle: 'standard block' };
  return { subtitle: 'group', summary: 'Found in the wiring: the file does not group these.' };
}

/** Lists how each odd member of a stack, or this member, differs from the usual one. */
function addDifferences(
  hierarchy: Hierarchy,
  { grouping, group }: GroupInGraph,
  sheet: Sheet,
): void {
  const stack = group.kind === 'stack' ? group : group.parent;
  if (stack?.kind !== 'stack') return;
  const { usual, odd, offsets } = grouping.differencesOf(stack);
  const names = grouping.names.ofMembers(stack);
  const leafOf = (member: number, offset: number): LeafId =>
    grouping.order.leaves[stack.parts[member].start + offset];

  const members = [...odd].filter((member) => stack === group || stack.parts[member] === group);
  const pairs = members.flatMap((member) =>
    offsets
      .map((offset) => ({
        member,
        own: leafOf(member, offset),
        other: leafOf(usual, offset),
      }))
      .filter(({ own, other }) => differ(hierarchy, own, other)),
  );
  sheet.add(`Differences from ${names[usual]}`, pairs, ({ member, own, other }) => ({
    label: stack === group ? names[member] : undefined,
    link: linkTo(hierarchy, leafElement(hierarchy.model, own)),
    remark: contrast(hierarchy, own, other).join('; '),
  }));
}

/** The values that enter and leave a group. It reads the columns, since a stack may be all of a model. */
function endsOf({ model, order, graph }: Grouping, group: Group): Record<`${Side}s`, ValueId[]> {
  const { visibility } = order.context;
  const { producer, outputs: results, users } = model.columns;
  const reads = readsOf(model);
  const given = new Set(graph.outputs.map((id) => visibility.beforeQuantization(id)));
  const isInside = (id: OperationId): boolean => holds(group, order.stepOf(id) ?? NONE);
  const isReadOutside = (id: ValueId): boolean =>
    !users.of(id).every(isInside) && order.stepsAt(id, 'input').some((step) => !holds(group, step));

  const inputs = new Set<ValueId>();
  const outputs: ValueId[] = [];
  for (let step = group.start; step < group.end; step++) {
    const leaf = order.leaves[step];
    for (let at = reads.starts[leaf]; at < reads.starts[leaf + 1]; at++) {
      const id = reads.items[at];
      if (id === NONE || isInside(producer[id]) || visibility.isInline(id)) continue;
      const data = visibility.beforeQuantization(id);
      if (!isInside(producer[data])) inputs.add(data);
    }
    for (const id of results.of(leaf)) {
      if (id !== NONE && (given.has(id) || isReadOutside(id))) outputs.push(id);
    }
  }
  return { inputs: [...inputs], outputs };
}

function operatorsOf({ model, order }: Grouping, { start, end }: Group): DetailRow[] {
  const counts = countBy(
    order.leaves.subarray(start, end),
    (id) => model.columns.operatorOf(id).name,
  );
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([label, count]) => ({ label, value: formatCount(count) }));
}

function linkTo(hierarchy: Hierarchy, element: ElementRef): DetailRow['link'] {
  return { text: shortLabelOf(entryInGroupOf(hierarchy, element)), element };
}
