import { countOperations } from '../analysis/census';
import type { Entry, SearchHit } from '../contract/document-api';
import { THE_MODEL, sameElement, type ElementRef } from '../contract/element';
import { printPath } from '../contract/structure-path';
import { formatCount, printable } from '../contract/wording';
import type { Structure } from '../model/structure';
import { formatType } from '../model/value-type';

/** No list has room for more, and a name may be as long as a file. */
const LONGEST_LABEL = 500;

/** How an element appears in the tree, the breadcrumb and the results of a search. */
export function entryOf(structure: Structure, element: ElementRef): Entry {
  const { model } = structure;
  const label = printable(structure.nameOf(element).slice(0, LONGEST_LABEL)) || '(unnamed)';
  const { kind, id } = element;
  switch (kind) {
    case 'model':
      return { element, label: 'model', note: '' };
    case 'container': {
      const note = formatCount(operationsBelow(structure, element));
      return { element, label, tag: model.containers[id].tag, note };
    }
    case 'graph': {
      const note = formatCount(countOperations(model, id));
      return { element, label, tag: model.graphs[id].tag, note };
    }
    case 'operation': {
      const { name, operator } = model.operations[id];
      return { element, label, note: name ? printable(operator.name) : '', tint: operator.kind };
    }
    case 'value': {
      const { type } = model.values[id];
      return { element, label, note: type ? printable(formatType(type, 'short')) : '' };
    }
  }
}

/** An entry that also says where the element is, for lists that span graphs. */
export function hitOf(structure: Structure, element: ElementRef): SearchHit {
  const parent = structure.parentOf(element) ?? THE_MODEL;
  const isInMain = sameElement(parent, { kind: 'graph', id: structure.model.mainGraph });
  const place = isInMain ? '' : printable(printPath(structure.pathOf(parent)));
  return { ...entryOf(structure, element), place };
}

function operationsBelow(structure: Structure, element: ElementRef): number {
  if (element.kind === 'graph') return countOperations(structure.model, element.id);
  return structure
    .nestedIn(element)
    .reduce((sum, child) => sum + operationsBelow(structure, child), 0);
}
