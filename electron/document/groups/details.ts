import { formatFigure, isUnknown } from '../../analysis/bounds';
import type { DetailRow, Details } from '../../contract/document-api';
import type { ElementRef } from '../../contract/element';
import { counted, formatCount } from '../../contract/wording';
import type { Bundle } from '../../diagram/grouping/bundles';
import { holds, sizeOf, type Group } from '../../diagram/grouping/group';
import type { Found } from '../../diagram/grouping/grouping';
import type { Outline } from '../../diagram/grouping/outline';
import { elementFor } from '../../model/holders';
import { NONE, type Operation, type Value } from '../../model/model';
import { valueRow } from '../details/rows';
import { Sheet } from '../details/sheet';
import { contrast } from './contrast';
import { nameOfGroup, type Hierarchy } from './hierarchy';

/** What the inspector says about a group or a bundle. */
export function groupDetails(
  hierarchy: Hierarchy,
  found: Found,
  inFull: readonly string[],
): Details {
  const { outline, group } = found;
  const sheet = new Sheet(inFull);
  const title = nameOfGroup(found);
  if (group.kind === 'bundle') return { title, ...describeBundle(hierarchy, group, sheet) };
  new GroupSheet(hierarchy, outline, group, sheet).fill();
  return { title, ...introduce(outline, group), sections: sheet.sections };
}

function describeBundle(
  { structure }: Hierarchy,
  bundle: Bundle,
  sheet: Sheet,
): Omit<Details, 'title'> {
  const { side, values, stack } = bundle;
  sheet.add(side === 'input' ? 'Inputs' : 'Outputs', values, (value) => valueRow(structure, value));
  return {
    subtitle: counted(values.length, side),
    summary: stack && 'Each belongs to one member of a stack.',
    sections: sheet.sections,
  };
}

function introduce({ levels }: Outline, group: Group): Pick<Details, 'subtitle' | 'summary'> {
  if (group.kind === 'stack') {
    const wiring = group.isParallel ? 'side by side' : 'that each read the one before';
    const arrangement = levels.isModuleTree ? 'whose tensors have the same names' : wiring;
    return {
      subtitle: 'stack',
      summary: `${counted(group.parts.length, 'like member')} ${arrangement}.`,
    };
  }
  const stack = levels.parentOf(group);
  if (stack?.kind === 'stack') {
    return { subtitle: `member ${stack.parts.indexOf(group) + 1} of ${stack.parts.length}` };
  }
  if (group.kind === 'module') return { subtitle: 'module' };
  return { subtitle: 'block', summary: 'Found in the wiring: the file does not group these.' };
}

class GroupSheet {
  constructor(
    private readonly hierarchy: Hierarchy,
    private readonly outline: Outline,
    private readonly group: Group,
    private readonly sheet: Sheet,
  ) {}

  fill(): void {
    const { hierarchy, outline, group, sheet } = this;
    const toRow = (value: Value): DetailRow => valueRow(hierarchy.structure, value);
    const isStack = group.kind === 'stack';
    const { isModuleTree } = outline.levels;
    const tucked = outline.homes.tuckedIn(group).length;
    const parameters = outline.parametersIn(group);
    sheet.addRows('Size', [
      { label: isModuleTree ? 'Tensors' : 'Operations', value: formatCount(sizeOf(group)) },
      isStack && { label: 'In each member', value: formatCount(sizeOf(group.parts[0])) },
      tucked > 0 && { label: 'Tucked away', value: formatCount(tucked) },
      (parameters.amount > 0 || isUnknown(parameters)) && {
        label: 'Parameters',
        value: formatFigure(parameters, formatCount),
      },
    ]);
    this.addDifferences();
    sheet.add('Inputs', this.inputs(), toRow);
    sheet.add('Outputs', this.outputs(), toRow);
    sheet.add(isStack ? 'Members' : 'Contents', hierarchy.elementsIn(outline, group), (each) => ({
      link: this.linkTo(each),
      value: hierarchy.entryOf(each).note,
    }));
    if (isModuleTree) return;
    sheet.add('Operators', this.operators(), ([label, count]) => ({
      label,
      value: formatCount(count),
    }));
    sheet.add('Weights', [...outline.weightsIn(group)], toRow);
  }

  /** For a stack, how each odd member differs from the usual one; for a member, how it does. */
  private addDifferences(): void {
    const { outline, group } = this;
    const { grouping } = this.hierarchy;
    const stack = group.kind === 'stack' ? group : outline.levels.parentOf(group);
    if (stack?.kind !== 'stack') return;
    const { usual, odd, offsets } = outline.differencesOf(stack);
    const names = outline.names.ofMembers(stack);
    const operationOf = (member: number, offset: number): Operation =>
      outline.levels.flow.operations[stack.parts[member].start + offset];

    const members = [...odd].filter((member) => stack === group || stack.parts[member] === group);
    const pairs = members.flatMap((member) =>
      offsets
        .map((offset) => ({
          member,
          own: operationOf(member, offset),
          other: operationOf(usual, offset),
        }))
        .filter(({ own, other }) => grouping.fingerprints.differ(own, other)),
    );
    this.sheet.add(`Differences from ${names[usual]}`, pairs, ({ member, own, other }) => ({
      label: stack === group ? names[member] : undefined,
      link: this.linkTo(elementFor(own)),
      remark: contrast(grouping, own, other).join('; '),
    }));
  }

  private inputs(): Value[] {
    const { model, captures, tucking } = this.hierarchy.grouping;
    const read = this.outline
      .operationsIn(this.group)
      .flatMap((operation) => captures.allReadBy(operation))
      .filter((id) => id !== NONE && !tucking.isInline(model.values[id], tucking.usual))
      .map((id) => tucking.beforeQuantization(model.values[id], tucking.usual));
    return [...new Set(read)].filter(
      ({ producer }) => !this.isInside(this.outline.stepOf(producer)),
    );
  }

  private outputs(): Value[] {
    const { outline } = this;
    const { model, tucking } = this.hierarchy.grouping;
    const ends = outline.graph.outputs.map((id) => model.values[id]);
    const given = new Set(ends.map((value) => tucking.beforeQuantization(value, tucking.usual)));
    const leaves = (value: Value): boolean =>
      given.has(value) || outline.stepsAt(value, 'input').some((step) => !this.isInside(step));
    const results = outline.operationsIn(this.group).flatMap(({ outputs }) => outputs);
    return results.flatMap((id) => model.values[id] ?? []).filter(leaves);
  }

  private operators(): [name: string, count: number][] {
    const counts = new Map<string, number>();
    for (const { operator } of this.outline.operationsIn(this.group)) {
      counts.set(operator.name, (counts.get(operator.name) ?? 0) + 1);
    }
    return [...counts].sort(([, a], [, b]) => b - a);
  }

  private isInside(step: number | undefined): boolean {
    return step !== undefined && holds(this.group, step);
  }

  private linkTo(element: ElementRef): DetailRow['link'] {
    return { text: this.hierarchy.entryOf(element).label, element };
  }
}
