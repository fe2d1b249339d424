import { Terms } from '../../analysis/search';
import type { ElementRef } from '../../contract/element';
import { lineageOf, type Group } from '../../hierarchy/group';
import type { Grouping } from '../../hierarchy/grouping';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { weightsReadBy } from '../../hierarchy/weights';
import { leafOf } from '../../model/leaves';
import { fusedBlockOf } from './entries';

/** Exporters spell one module `layers.0.mlp`, `layers.0/mlp` or `layers_0_mlp`. */
const withDots = (text: string): string => text.replace(/[_/]/g, '.');

/** Tests elements for a filter's words: in their names, operators, weights, and the modules around them. */
export class TreeFilter {
  private readonly terms: Terms;
  private readonly modulePaths = new Map<Group, string>();

  /** With `listsGroups`, a group's row stands for what matches only by being in it. */
  constructor(
    private readonly hierarchy: Hierarchy,
    text: string,
    private readonly listsGroups: boolean,
  ) {
    this.terms = new Terms(withDots(text));
  }

  get isEmpty(): boolean {
    return this.terms.isEmpty;
  }

  matches(element: ElementRef): boolean {
    const own = this.textOf(element);
    if (this.occursIn(own)) return true;
    const around = this.modulesAround(element);
    if (around === '' || !this.occursIn(`${around}.${own}`)) return false;
    return !this.listsGroups || !this.occursIn(around);
  }

  private occursIn(text: string): boolean {
    return this.terms.occurIn(withDots(text));
  }

  /** The element's name comes first, where it goes on from the modules around it. */
  private textOf(element: ElementRef): string {
    const { hierarchy } = this;
    const texts = [hierarchy.nameOf(element)];
    const found = hierarchy.asGroup(element);
    if (found) {
      const { name, title } = found.grouping.labels.of(found.group);
      texts.push(name, title);
    }
    if (element.kind === 'operation') {
      const { operator, scope = [] } = hierarchy.model.operations[element.id];
      const { context } = hierarchy.groupingAround(element.id).order;
      texts.push(operator.name, fusedBlockOf(hierarchy, element)?.title ?? '', scope.join('.'));
      for (const { name } of weightsReadBy(context, [element.id])) texts.push(name);
    }
    return texts.join(' ');
  }

  private modulesAround(element: ElementRef): string {
    const { hierarchy } = this;
    const found = hierarchy.asGroup(element);
    if (found) return this.pathOf(found.grouping, found.group.parent);
    const leaf = leafOf(hierarchy.model, element);
    if (leaf === undefined) return '';
    const grouping = hierarchy.groupingAround(leaf);
    return this.pathOf(grouping, grouping.groupAround(leaf));
  }

  /** Without the ranges of stacks, since `layers.0–11` is no part of the name of `layers.3`. */
  private pathOf({ names }: Grouping, group: Group | undefined): string {
    if (!group) return '';
    const path =
      this.modulePaths.get(group) ??
      lineageOf(group)
        .map((each) => (each.kind === 'stack' ? each.name : names.stated(each)))
        .filter(Boolean)
        .join('.');
    this.modulePaths.set(group, path);
    return path;
  }
}
