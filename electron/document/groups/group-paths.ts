import type { PathMatch } from '../../contract/document-api';
import type { ElementRef } from '../../contract/element';
import { PathSyntaxError, parsePath, printSegment, segment } from '../../contract/structure-path';
import type { PathSegment, StructurePath } from '../../contract/structure-path';
import type { Bundle } from '../../diagram/grouping/bundles';
import { isGroup, type Group } from '../../diagram/grouping/group';
import type { Found } from '../../diagram/grouping/grouping';
import type { Outline } from '../../diagram/grouping/outline';
import type { Resolution } from '../../model/structure';
import { nameOfGroup, type Hierarchy } from './hierarchy';

/**
 * A group's path goes on from its graph's: `main / layers.0–47 / layers.3 / mlp`. An operation's
 * path does not pass through groups, so that it stays the same however they are found.
 */
export class GroupPaths {
  constructor(private readonly hierarchy: Hierarchy) {}

  pathOf(element: ElementRef): StructurePath {
    const { structure, grouping } = this.hierarchy;
    const found = grouping.find(element);
    if (!found) return structure.pathOf(element);
    const { outline, group } = found;
    const parent = group.kind === 'bundle' ? undefined : outline.levels.parentOf(group);
    const above = parent ? grouping.elementOf(outline, parent) : graphOf(outline);
    return [...this.pathOf(above), this.stepsIn(outline, parent).get(group) ?? segment('')];
  }

  resolve(path: StructurePath): Resolution {
    const { structure, grouping } = this.hierarchy;
    const reached = structure.resolve(path);
    if (reached.element.kind !== 'graph' || reached.missing.length === 0) return reached;

    const outline = grouping.outlineOf(reached.element.id);
    let { element, missing } = reached;
    let parent: Group | undefined;
    while (missing.length > 0) {
      const wanted = printSegment(missing[0]);
      const steps = [...this.stepsIn(outline, parent)];
      const [group] = steps.find(([, step]) => printSegment(step) === wanted) ?? [];
      if (!group) break;
      [element, missing] = [grouping.elementOf(outline, group), missing.slice(1)];
      if (group.kind === 'bundle') break;
      parent = group;
    }
    return { element, missing };
  }

  /** Null unless the text is a path that leads into groups. */
  match(text: string): PathMatch | null {
    const path = tryToParse(text);
    const { element, missing } = this.resolve(path);
    if (!this.hierarchy.grouping.find(element)) return null;
    const entry = this.hierarchy.entryOf(element);
    const fault =
      missing.length > 0 ? `${entry.label} has no group ${printSegment(missing[0])}.` : undefined;
    return { hits: [{ ...entry, place: '' }], isSet: false, fault };
  }

  private stepsIn(outline: Outline, parent: Group | undefined): Map<Found['group'], PathSegment> {
    const groups: (Group | Bundle)[] = outline.levels.itemsOf(parent).filter(isGroup);
    const occurrences = new Map<string, number>();
    const steps = [...groups, ...(parent ? [] : outline.bundles)].map((group) => {
      const name = nameOfGroup({ outline, group });
      const before = occurrences.get(name) ?? (parent ? 0 : this.operationsNamed(name, outline));
      occurrences.set(name, before + 1);
      return [group, { ...segment(name), occurrence: before + 1 }] as const;
    });
    return new Map(steps);
  }

  /** At the top of a graph, groups are counted after the operations of the same name. */
  private operationsNamed(name: string, { graph }: Outline): number {
    const { structure } = this.hierarchy;
    return graph.operations.filter((id) => structure.nameOf({ kind: 'operation', id }) === name)
      .length;
  }
}

function graphOf({ graph }: Outline): ElementRef {
  return { kind: 'graph', id: graph.id };
}

/** What is no path is the empty one here; `Paths` says what is wrong with it. */
function tryToParse(text: string): StructurePath {
  try {
    return parsePath(text);
  } catch (error) {
    if (error instanceof PathSyntaxError) return [];
    throw error;
  }
}
