// What a crumb of the breadcrumb lists beside itself.
import { isConstantElement } from '../../analysis/census';
import { Terms } from '../../analysis/search';
import type { ElementRef } from '../../contract/element';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { valuesByGraph } from '../../hierarchy/paths';
import { leafOf } from '../../model/leaves';
import { listsGroups } from './entries';

/** Constants are listed only beside another constant, or when asked for by name. */
export function siblingsNamed(
  hierarchy: Hierarchy,
  element: ElementRef,
  filter: string,
): ElementRef[] {
  const terms = new Terms(filter);
  const isNoise = (each: ElementRef): boolean => isConstantElement(hierarchy.model, each);
  const isListed = terms.isEmpty
    ? (each: ElementRef): boolean => isNoise(element) || !isNoise(each)
    : (each: ElementRef): boolean => terms.occurIn(hierarchy.nameOf(each));
  return siblingsOf(hierarchy, element).filter(isListed);
}

function siblingsOf(hierarchy: Hierarchy, element: ElementRef): readonly ElementRef[] {
  const { model } = hierarchy;
  const { kind } = element;
  const parent = hierarchy.parentInFile(element);
  if (parent?.kind !== 'graph') return parent ? hierarchy.nestedIn(parent) : [];
  const isGrouped = leafOf(model, element) !== undefined && listsGroups(hierarchy, parent.id);
  if (!isGrouped && (kind === 'value' || kind === 'operation')) {
    const ids =
      kind === 'value' ? valuesByGraph(model).of(parent.id) : model.graphs[parent.id].operations;
    return ids.map((id) => ({ kind, id }));
  }

  const grouping = hierarchy.groupingOf(parent.id);
  if (kind === 'bundle') return grouping.bundles.map((bundle) => grouping.elementOfBundle(bundle));
  if (kind === 'group') return grouping.elementsIn(hierarchy.groupOf(element.id).group.parent);
  const group = grouping.groupAround(element.id);
  if (grouping.flow.stepOf(element.id) !== undefined) return grouping.elementsIn(group);
  return grouping.hidden.directlyIn(group).map((id) => ({ kind, id }));
}
