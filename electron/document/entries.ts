import { countOperations } from '../analysis/census';
import type { Entry, SearchHit } from '../contract/document-api';
import { THE_MODEL, sameElement, type ElementRef } from '../contract/element';
import { printPath } from '../contract/structure-path';
import { formatCount, printable } from '../contract/wording';
import { elementFor, isHolder, isModuleTree } from '../model/holders';
import type { Graph } from '../model/model';
import type { Structure } from '../model/structure';
import { formatType } from '../model/value-type';

/** No list has room for more, and a name may be as long as a file. */
const LONGEST_LABEL = 500;

export function labelOf(name: string): string {
  if (name === '') return '(unnamed)';
  const text = printable(name.slice(0, LONGEST_LABEL));
  return text.trim() === '' ? `"${text}"` : text;
}

/** How an element appears in the tree, the breadcrumb and the results of a search. */
export function entryOf(structure: Structure, element: ElementRef): Entry {
  const { model } = structure;
  const label = labelOf(structure.nameOf(element));
  const { kind, id } = element;
  switch (kind) {
    case 'model':
      return { element, label: 'model', note: '' };
    case 'container': {
      const note = formatCount(operationsBelow(structure, element));
      return { element, label, tag: model.containers[id].tag, note };
    }
    case 'graph': {
      const graph = model.graphs[id];
      return {
        element,
        label: graph.label ?? label,
        tag: graph.tag,
        note: noteOn(structure, graph),
      };
    }
    case 'operation': {
      if (isHolder(model.operations[id]))
        return entryOf(structure, elementFor(model.operations[id]));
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

/** An entry that also says where the element is, for lists that span graphs. */
export function hitOf(
  structure: Structure,
  element: ElementRef,
  namesMainGraph = false,
): SearchHit {
  const parent = structure.parentOf(element) ?? THE_MODEL;
  const isInMain = sameElement(parent, { kind: 'graph', id: structure.model.mainGraph });
  const place = isInMain && !namesMainGraph ? '' : printable(printPath(structure.pathOf(parent)));
  return { ...entryOf(structure, element), place };
}

/** A graph's size, unless the row above gives just that; and its role, where it has only a number. */
function noteOn(structure: Structure, { id, parent, label, note }: Graph): string {
  if (isModuleTree(structure.model, id))
    return formatCount(structure.model.graphs[id].weights.length);
  const isOnlyChild = parent.kind === 'container' && structure.nestedIn(parent).length === 1;
  if (note && isOnlyChild) return printable(note);
  const size = formatCount(countOperations(structure.model, id));
  return note && label ? `${note} · ${size}` : size;
}

function operationsBelow(structure: Structure, element: ElementRef): number {
  if (element.kind === 'graph') return countOperations(structure.model, element.id);
  return structure
    .nestedIn(element)
    .reduce((sum, child) => sum + operationsBelow(structure, child), 0);
}
