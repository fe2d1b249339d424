import { countOperations } from '../../analysis/operator-counts';
import type { Crumb, SearchHit } from '../../contract/document-api';
import { THE_MODEL, sameElement, type ElementRef } from '../../contract/element';
import type { Entry } from '../../contract/lists';
import { printPath } from '../../contract/structure-path';
import { counted, formatCount, printable } from '../../contract/wording';
import type { StandardBlock } from '../../hierarchy/blocks/block';
import { indexHolding, isGroup, lineageOf, sizeOf } from '../../hierarchy/group';
import type { GroupInGraph, Hierarchy } from '../../hierarchy/hierarchy';
import { pathOf } from '../../hierarchy/paths';
import { leafOf, graphOfLeaf, type LeafId } from '../../model/leaves';
import type { Graph, GraphId } from '../../model/model';
import type { InferredTypes, Typing } from '../../model/typing';
import { formatType } from '../../model/value-type';

/** No list has room for more, and a name may be as long as a file. */
const MAX_LABEL_LENGTH = 500;

export function labelOf(name: string): string {
  if (name === '') return '(unnamed)';
  const text = printable(name.slice(0, MAX_LABEL_LENGTH));
  return text.trim() === '' ? `"${text}"` : text;
}

/** How an element appears in the tree, the breadcrumb and the results of a search. */
export function entryOf(hierarchy: Hierarchy, element: ElementRef): Entry {
  const { model } = hierarchy;
  const { kind, id } = element;
  if (kind === 'group') return { element, ...groupEntryOf(hierarchy.groupOf(id)) };
  const label = labelOf(hierarchy.nameOf(element));
  switch (kind) {
    case 'model':
      return { element, label: 'model', note: '' };
    case 'container': {
      const note = formatCount(operationsBelow(hierarchy, element));
      return { element, label, tag: model.containers[id].tag, note };
    }
    case 'graph': {
      const graph = model.graphs[id];
      return {
        element,
        label: graph.label ?? label,
        tag: graph.tag,
        note: noteOn(hierarchy, graph),
      };
    }
    case 'bundle':
      return { element, label, note: formatCount(hierarchy.bundleOf(id).bundle.values.length) };
    case 'operation': {
      const { name, operator, graph } = model.operations[id];
      const note = name ? printable(operator.name) : '';
      return { element, label, tag: model.graphs[graph].operationTag, note, tint: operator.kind };
    }
    case 'value': {
      const { type } = model.values[id];
      return { element, label, note: type ? printable(formatType(type, 'short')) : '' };
    }
  }
}

/** A stack's member always has a name, if only its number, to tell it from the others. */
function groupEntryOf(found: GroupInGraph): Omit<Entry, 'element'> {
  const { grouping, group } = found;
  const { title, name: own, tint } = grouping.labels.of(group);
  const name = group.parent?.kind === 'stack' ? grouping.names.of(group) : own;
  const isTelling = name !== '' && name !== title;
  return {
    label: labelOf(title),
    name: isTelling ? labelOf(name) : undefined,
    note: noteOnGroup(found),
    tint,
  };
}

/** The block that an operation is by itself. */
export function fusedBlockOf(
  hierarchy: Hierarchy,
  element: ElementRef,
  typing?: Typing,
): StandardBlock | undefined {
  const found = element.kind === 'operation' ? hierarchy.itemOf(element) : undefined;
  return found?.grouping.blocks.of(found.item, typing);
}

/** A value's entry with the best type that is known. */
export function withInferredType<Row extends Pick<Entry, 'element' | 'note'>>(
  row: Row,
  inferred: InferredTypes,
): Row {
  const type = row.element.kind === 'value' ? inferred[row.element.id] : undefined;
  return type ? { ...row, note: printable(formatType(type, 'short')) } : row;
}

/** Whether a graph has groups for lists to show. */
export function listsGroups(hierarchy: Hierarchy, graph: GraphId): boolean {
  return hierarchy.groupingOf(graph).levels.top.some(isGroup);
}

/** An operation that is a step of its format's own paths keeps its exact name, among groups too. */
export function crumbOf(hierarchy: Hierarchy, element: ElementRef): Crumb {
  const entry = entryOf(hierarchy, element);
  return {
    ...(entry.tag ? entry : entryInGroupOf(hierarchy, element)),
    isStack: hierarchy.asGroup(element)?.group.kind === 'stack',
  };
}

/** Among groups, a leaf goes by the block that it is, and the part of its name that they do not tell. */
export function entryInGroupOf(hierarchy: Hierarchy, element: ElementRef): Entry {
  const entry = entryOf(hierarchy, element);
  const leaf = leafOf(hierarchy.model, element);
  if (leaf === undefined || !listsGroups(hierarchy, graphOfLeaf(hierarchy.model, leaf)))
    return entry;
  const name = nameInGroupOf(hierarchy, element, leaf);
  const block = fusedBlockOf(hierarchy, element);
  if (block) {
    const isTelling = name && name.toLowerCase() !== block.title.toLowerCase();
    return { ...entry, label: block.title, name: isTelling ? labelOf(name) : undefined, note: '' };
  }
  return name ? { ...entry, label: labelOf(name) } : entry;
}

export function nameInGroupOf(
  hierarchy: Hierarchy,
  element: ElementRef,
  leaf: LeafId,
): string | undefined {
  const grouping = hierarchy.groupingAround(leaf);
  const name = hierarchy.nameOf(element);
  if (!grouping.levels.followsNames) return name || undefined;
  const last = grouping.lineageOf(leaf).at(-1);
  return (last?.kind === 'leaf' && last.name) || name.split('/').at(-1) || undefined;
}

/** An entry that also says where the element is, for lists that span graphs. */
export function hitOf(
  hierarchy: Hierarchy,
  element: ElementRef,
  namesMainGraph = false,
): SearchHit {
  const parent = hierarchy.parentInFile(element) ?? THE_MODEL;
  const isInMain = sameElement(parent, { kind: 'graph', id: hierarchy.model.mainGraph });
  const place = isInMain && !namesMainGraph ? '' : printable(printPath(pathOf(hierarchy, parent)));
  const found = hierarchy.asGroup(element);
  if (!found) return { ...entryOf(hierarchy, element), place };

  // Blocks read alike, and only the groups around them tell them apart.
  const { grouping, group } = found;
  const around = lineageOf(group)
    .slice(0, -1)
    .filter((outer) => outer.kind !== 'stack' || outer.name);
  return {
    ...entryOf(hierarchy, element),
    place: [place, ...around.map((outer) => labelOf(grouping.names.of(outer)))]
      .filter(Boolean)
      .join(' / '),
    note: grouping.labels.of(group).detail || counted(sizeOf(group), 'op'),
  };
}

/** A graph's size, unless the row above gives just that; and its role, where it has only a number. */
function noteOn(hierarchy: Hierarchy, { id, parent, label, note }: Graph): string {
  if (hierarchy.model.isWeightsOnly) return formatCount(hierarchy.model.graphs[id].weights.length);
  const isOnlyChild = parent.kind === 'container' && hierarchy.nestedIn(parent).length === 1;
  if (note && isOnlyChild) return printable(note);
  const size = formatCount(countOperations(hierarchy.model, id));
  return note && label ? `${note} · ${size}` : size;
}

function noteOnGroup({ grouping, group }: GroupInGraph): string {
  const { parent } = group;
  if (group.kind === 'stack')
    return `${grouping.differencesOf(group).odd.size > 0 ? '≠ ' : ''}×${group.parts.length}`;
  const isOdd =
    parent?.kind === 'stack' &&
    grouping.differencesOf(parent).odd.has(indexHolding(parent.parts, group.start));
  return `${isOdd ? '≠ ' : ''}${formatCount(sizeOf(group))}`;
}

function operationsBelow(hierarchy: Hierarchy, element: ElementRef): number {
  if (element.kind === 'graph') return countOperations(hierarchy.model, element.id);
  return hierarchy
    .nestedIn(element)
    .reduce((sum, child) => sum + operationsBelow(hierarchy, child), 0);
}
