import type { ElementRef } from '../../contract/element';
import type { Entry } from '../../contract/lists';
import { printable } from '../../contract/wording';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { NONE, type Model, type Operation } from '../../model/model';
import type { InferredTypes } from '../../model/typing';
import { formatType } from '../../model/value-type';
import { entryInGroupOf, entryOf, fusedBlockOf, labelOf, listsGroups } from './entries';
import { nameInGroupOf, withInferredType } from './entries';
import { layerBeside } from './layers';

/** How an element reads in the tree. An operation leads with what it does, and ends in its type. */
export function treeEntryOf(
  hierarchy: Hierarchy,
  element: ElementRef,
  inferred: InferredTypes,
  hidesGroups = false,
): Entry {
  const { model } = hierarchy;
  if (element.kind !== 'operation') {
    const entry = (hidesGroups ? entryOf : entryInGroupOf)(hierarchy, element);
    const value = element.kind === 'value' ? model.values[element.id] : undefined;
    const module = value?.origin === 'weight' ? layerBeside(hierarchy, value) : undefined;
    return withInferredType({ ...entry, module }, inferred);
  }
  const operation = model.operations[element.id];
  const { operator, graph } = operation;
  const isGrouped = !hidesGroups && listsGroups(hierarchy, graph);
  // Where a format's paths name operations, its tools quote the operator and the name as they are.
  const isVerbatim = !isGrouped || model.graphs[graph].operationTag !== undefined;
  const block = isVerbatim ? undefined : fusedBlockOf(hierarchy, element);
  const label = block?.title ?? printable(operator.name);
  const name = isVerbatim ? operation.name : nameInGroupOf(hierarchy, element, element.id);
  const module = isGrouped ? moduleOf(hierarchy, element) : '';
  const telling = (text: string | undefined, ...said: string[]): string | undefined =>
    text && ![label, operator.name, ...said].includes(text) ? labelOf(text) : undefined;
  return {
    element,
    label,
    module: telling(module),
    name: telling(name, module),
    note: resultTypeOf(model, operation, inferred),
    tint: operator.kind,
  };
}

/** The module that an operation is all of, or that its weights are named after. */
function moduleOf(hierarchy: Hierarchy, element: ElementRef): string {
  const found = hierarchy.itemOf(element);
  if (!found || found.grouping.levels.followsNames) return found?.item.name ?? '';
  const module = found.grouping.names.byWeights(found.item);
  return hierarchy.nameOf(element).includes(module) ? '' : module;
}

/** The first result's type, and how many results follow: `f16 1×64 +2`. */
function resultTypeOf(model: Model, { outputs }: Operation, inferred: InferredTypes): string {
  const [first, ...others] = outputs.filter((id) => id !== NONE);
  const type = first === undefined ? undefined : (inferred[first] ?? model.values[first].type);
  if (!type) return '';
  return `${printable(formatType(type, 'short'))}${others.length > 0 ? ` +${others.length}` : ''}`;
}
