import { formatFigure, isUnknown, sumOf } from '../../../analysis/bounds';
import { parametersOf } from '../../../analysis/cost/parameters';
import type { DetailRow } from '../../../contract/document-api';
import type { ElementRef } from '../../../contract/element';
import { counted, formatCount } from '../../../contract/wording';
import type { Bundle } from '../../../hierarchy/bundles';
import { holds, sizeOf, type Group } from '../../../hierarchy/group';
import type { Grouping } from '../../../hierarchy/grouping';
import type { GroupInGraph, Hierarchy } from '../../../hierarchy/hierarchy';
import { allReadBy } from '../../../model/captures';
import { countBy } from '../../../model/group-by';
import { leafElement, type LeafId } from '../../../model/leaves';
import { NONE, type Value } from '../../../model/model';
import { entryInGroupOf } from '../entries';
import { contrast } from './counterparts';
import { valueRow, type Sources } from './rows';
import type { Heading, Sheet } from './sheet';

export function groupDetails(
  sources: Sources,
  { grouping, group }: GroupInGraph,
  sheet: Sheet,
): Heading {
  new GroupSheet(sources, grouping, group, sheet).fill();
  return {
    title: grouping.names.of(group),
    ...introduce(grouping, group),
  };
}

export function bundleDetails(sources: Sources, bundle: Bundle, sheet: Sheet): Heading {
  const { name, side, values, stack } = bundle;
  sheet.add(side === 'input' ? 'Inputs' : 'Outputs', values, (value) => valueRow(sources, value));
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
  return { subtitle: 'block', summary: 'Found in the wiring: the file does not group these.' };
}

class GroupSheet {
  private readonly hierarchy: Hierarchy;

  constructor(
    private readonly sources: Sources,
    private readonly grouping: Grouping,
    private readonly group: Group,
    private readonly sheet: Sheet,
  ) {
    this.hierarchy = sources.hierarchy;
  }

  fill(): void {
    const { hierarchy, grouping, group, sheet } = this;
    const toRow = (value: Value): DetailRow => valueRow(this.sources, value);
    const isStack = group.kind === 'stack';
    const { isWeightsOnly } = grouping.model;
    const hidden = grouping.hidden.within(group).length;
    const parameters = sumOf(parametersOf(grouping.model), grouping.leavesIn(group));
    sheet.addRows('Size', [
      { label: isWeightsOnly ? 'Tensors' : 'Operations', value: formatCount(sizeOf(group)) },
      isStack && { label: 'In each member', value: formatCount(sizeOf(group.parts[0])) },
      hidden > 0 && { label: 'Hidden', value: formatCount(hidden) },
      (parameters.amount > 0 || isUnknown(parameters)) && {
        label: 'Parameters',
        value: formatFigure(parameters, formatCount),
      },
    ]);
    this.addDifferences();
    sheet.add('Inputs', this.inputs(), toRow);
    sheet.add('Outputs', this.outputs(), toRow);
    sheet.add(isStack ? 'Members' : 'Contents', grouping.elementsIn(group), (each) => ({
      link: this.linkTo(each),
      value: entryInGroupOf(hierarchy, each).note,
    }));
    if (isWeightsOnly) return;
    sheet.add('Operators', this.operators(), ([label, count]) => ({
      label,
      value: formatCount(count),
    }));
    sheet.add('Weights', [...grouping.weightsIn(group)], toRow);
  }

  /** Lists how each odd member of a stack, or this member, differs from the usual one. */
  private addDifferences(): void {
    const { grouping, group } = this;
    const { hierarchy } = this;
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
        .filter(({ own, other }) => hierarchy.fingerprints.differ(own, other)),
    );
    this.sheet.add(`Differences from ${names[usual]}`, pairs, ({ member, own, other }) => ({
      label: stack === group ? names[member] : undefined,
      link: this.linkTo(leafElement(hierarchy.model, own)),
      remark: contrast(hierarchy, own, other).join('; '),
    }));
  }

  private inputs(): Value[] {
    const { model, visibility } = this.hierarchy;
    const { order } = this.grouping;
    const read = order
      .operationsIn(this.group)
      .flatMap((operation) => allReadBy(model, operation))
      .filter((id) => id !== NONE && !visibility.isInline(id))
      .map((id) => model.values[visibility.beforeQuantization(id)]);
    return [...new Set(read)].filter(({ producer }) => !this.isInside(order.stepOf(producer)));
  }

  private outputs(): Value[] {
    const { model, visibility } = this.hierarchy;
    const { order, graph } = this.grouping;
    const given = new Set(graph.outputs.map((id) => visibility.beforeQuantization(id)));
    const leaves = ({ id }: Value): boolean =>
      given.has(id) || order.stepsAt(id, 'input').some((step) => !this.isInside(step));
    const results = order.operationsIn(this.group).flatMap(({ outputs }) => outputs);
    return results.flatMap((id) => model.values[id] ?? []).filter(leaves);
  }

  private operators(): [name: string, count: number][] {
    const counts = countBy(
      this.grouping.order.operationsIn(this.group),
      (each) => each.operator.name,
    );
    return [...counts].sort(([, a], [, b]) => b - a);
  }

  private isInside(step: number | undefined): boolean {
    return step !== undefined && holds(this.group, step);
  }

  private linkTo(element: ElementRef): DetailRow['link'] {
    return { text: entryInGroupOf(this.hierarchy, element).label, element };
  }
}
