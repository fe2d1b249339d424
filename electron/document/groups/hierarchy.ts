import { isConstantElement } from '../../analysis/census';
import { Terms } from '../../analysis/search';
import type { Entry } from '../../contract/document-api';
import type { ElementRef } from '../../contract/element';
import { formatCount } from '../../contract/wording';
import { isGroup, sizeOf, type Group } from '../../diagram/grouping/group';
import type { Found, Grouping } from '../../diagram/grouping/grouping';
import type { Outline } from '../../diagram/grouping/outline';
import { holderOf } from '../../model/holders';
import type { GraphId, OperationId } from '../../model/model';
import type { Structure } from '../../model/structure';
import { entryOf, labelOf } from '../entries';

/** The file's structure with the diagram's groups in it, as the tree and the breadcrumb show it. */
export class Hierarchy {
  constructor(
    readonly structure: Structure,
    readonly grouping: Grouping,
  ) {}

  /**
   * The outline by which a graph's operations are listed, if they are. A graph in a container is
   * part of a hierarchy that the format defines, such as program, function and block, and tools
   * name its operations by that: it is listed as the file has it.
   */
  listedOutline(graph: GraphId): Outline | undefined {
    const lineage = this.structure.lineage({ kind: 'graph', id: graph });
    if (lineage.some(({ kind }) => kind === 'container')) return undefined;
    const outline = this.grouping.outlineOf(graph);
    return outline.levels.top.some(isGroup) ? outline : undefined;
  }

  /** From the outermost element below the model down to `element` itself. */
  lineage(element: ElementRef): ElementRef[] {
    const found = this.grouping.find(element);
    if (found) {
      const { outline, group } = found;
      const items = group.kind === 'bundle' ? [group] : outline.levels.lineageOf(group);
      const above = this.lineage({ kind: 'graph', id: outline.graph.id });
      return [...above, ...items.map((item) => this.grouping.elementOf(outline, item))];
    }
    return this.structure.lineage(element).flatMap((each) => {
      const id = this.operationAt(each);
      return id === undefined ? each : [...this.groupsAround(id), each];
    });
  }

  /** The same with the groups that a picture has, also where the tree lists operations flat. */
  drawnLineage(element: ElementRef): ElementRef[] {
    if (this.grouping.find(element)) return this.lineage(element);
    return this.structure.lineage(element).flatMap((each) => {
      if (each.kind !== 'operation') return each;
      const outline = this.grouping.outlineOf(this.structure.model.operations[each.id].graph);
      return [...this.groupsAround(each.id, outline), each];
    });
  }

  /** The operations and groups directly in a group, or at the top of a graph. */
  elementsIn(outline: Outline, group: Group | undefined): ElementRef[] {
    return outline.levels.itemsOf(group).map((item) => this.grouping.elementOf(outline, item));
  }

  /** Constants are listed only beside another constant, or when asked for by name. */
  siblingsNamed(element: ElementRef, filter: string): ElementRef[] {
    const terms = new Terms(filter);
    const isNoise = (each: ElementRef): boolean => isConstantElement(this.structure.model, each);
    const isListed = terms.isEmpty
      ? (each: ElementRef): boolean => isNoise(element) || !isNoise(each)
      : (each: ElementRef): boolean => terms.occurIn(this.nameOf(each));
    return this.siblingsOf(element).filter(isListed);
  }

  siblingsOf(element: ElementRef): readonly ElementRef[] {
    const found = this.grouping.find(element);
    if (found) {
      const { outline, group } = found;
      if (group.kind !== 'bundle') return this.elementsIn(outline, outline.levels.parentOf(group));
      return outline.bundles.map((bundle) => this.grouping.elementOf(outline, bundle));
    }
    const operation = this.operationAt(element);
    const outline = operation !== undefined && this.outlineAround(operation);
    if (!outline) return this.structure.siblingsOf(element);
    const home = outline.groupAround(operation);
    if (outline.stepOf(operation) !== undefined) return this.elementsIn(outline, home);
    return outline.homes.residentsOf(home).map((id) => ({ kind: 'operation', id }));
  }

  nameOf(element: ElementRef): string {
    const found = this.grouping.find(element);
    return found ? nameOfGroup(found) : this.structure.nameOf(element);
  }

  /** Among groups, an operation goes by the part of its name that they do not tell. */
  entryOf(element: ElementRef): Entry {
    const found = this.grouping.find(element);
    if (found) return { element, label: labelOf(nameOfGroup(found)), note: noteOf(found) };
    const entry = entryOf(this.structure, element);
    const id = this.operationAt(element);
    const outline = id !== undefined && this.outlineAround(id);
    const name = outline && shortName(outline, id, this.structure.nameOf(element));
    return name ? { ...entry, label: labelOf(name) } : entry;
  }

  /** An operation itself, or the holder that gives a weight its place among the groups. */
  private operationAt(element: ElementRef): OperationId | undefined {
    return element.kind === 'operation' ? element.id : holderOf(this.structure.model, element);
  }

  private outlineAround(id: OperationId): Outline | undefined {
    return this.listedOutline(this.structure.model.operations[id].graph);
  }

  private groupsAround(id: OperationId, outline = this.outlineAround(id)): ElementRef[] {
    const groups = outline?.lineageOf(id).filter(isGroup) ?? [];
    return outline ? groups.map((group) => this.grouping.elementOf(outline, group)) : [];
  }
}

export function nameOfGroup({ outline, group }: Found): string {
  return group.kind === 'bundle' ? group.name : outline.names.of(group);
}

function noteOf({ outline, group }: Found): string {
  if (group.kind === 'bundle') return formatCount(group.values.length);
  if (group.kind === 'stack') {
    return `${outline.differencesOf(group).odd.size > 0 ? '≠ ' : ''}×${group.parts.length}`;
  }
  const stack = outline.levels.parentOf(group);
  const isOdd =
    stack?.kind === 'stack' && outline.differencesOf(stack).odd.has(stack.parts.indexOf(group));
  return `${isOdd ? '≠ ' : ''}${formatCount(sizeOf(group))}`;
}

function shortName(outline: Outline, id: OperationId, name: string): string {
  if (!outline.levels.followsNames) return name;
  const last = outline.lineageOf(id).at(-1);
  return (last?.kind === 'leaf' && last.name) || name.slice(name.lastIndexOf('/') + 1);
}
