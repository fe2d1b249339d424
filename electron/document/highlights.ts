import { between, downstream, upstream, type Region } from '../analysis/trace';
import type { Highlight, Pattern, SearchQuery, HighlightQuery } from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import type { View } from '../contract/picture/view';
import type { Diagram } from '../diagram/diagram';
import { Highlighter } from '../diagram/highlight';
import type { GroupInGraph } from '../hierarchy/hierarchy';
import { findLike, findPatterns } from '../hierarchy/patterns';
import { finish } from '../model/job';
import { lazily } from '../model/memoize';
import type { OperationId } from '../model/model';
import { patternRowsOf } from './panels/patterns';

/** A region counts as its operations, unless it says otherwise. */
type Found = { readonly elements: readonly ElementRef[] } | (Region & { readonly count?: number });

type Search = (query: SearchQuery) => readonly ElementRef[];

/** Works out which elements a subject is, and lights them up in a picture. */
export class HighlightFinder {
  private readonly repeats = lazily(() => findPatterns(this.diagram.hierarchy));

  constructor(private readonly diagram: Diagram) {}

  patterns(): Pattern[] {
    return patternRowsOf(this.repeats());
  }

  highlight(query: HighlightQuery, view: View, search: Search): Highlight {
    const found = this.find(query, search);
    const highlighter = new Highlighter(this.diagram.hierarchy, view);
    const { picture } = finish(this.diagram.layOut(view));
    if ('elements' in found) {
      for (const element of found.elements) highlighter.add(element);
      return { ...highlighter.applyTo(picture, false), count: found.elements.length };
    }
    const { operations, values, count = operations.size } = found;
    for (const id of operations) highlighter.addIfDrawn({ kind: 'operation', id });
    for (const id of values) highlighter.addIfDrawn({ kind: 'value', id });
    return { ...highlighter.applyTo(picture, true), count };
  }

  /** The elements that a query highlights; a region's operations come in the file's order. */
  elementsOf(query: HighlightQuery, search: Search): readonly ElementRef[] {
    const found = this.find(query, search);
    if ('elements' in found) return found.elements;
    return [...found.operations].sort((a, b) => a - b).map((id) => ({ kind: 'operation', id }));
  }

  private find(query: HighlightQuery, search: Search): Found {
    const { model } = this.diagram.hierarchy;
    switch (query.kind) {
      case 'search':
        return { elements: search(query.query) };
      case 'elements':
      case 'weights':
        return query;
      case 'upstream':
        return upstream(model, this.regionOf(query.element));
      case 'downstream':
        return downstream(model, this.regionOf(query.element));
      case 'between':
        return between(model, this.regionOf(query.from), this.regionOf(query.to));
      case 'like': {
        const sample = query.elements.flatMap((element) => this.sampleOf(element));
        return allOf(findLike(this.diagram.hierarchy, sample));
      }
      case 'pattern':
        return allOf((this.repeats()[query.id]?.occurrences ?? []).map(operationsOf));
    }
  }

  private regionOf(element: ElementRef): Region {
    const { hierarchy } = this.diagram;
    const { kind, id } = element;
    if (kind === 'bundle') {
      const values = hierarchy.bundleOf(id).bundle.values.map((value) => value.id);
      return regionFrom([], values);
    }
    if (kind === 'group') return regionFrom(operationsOf(hierarchy.groupOf(id)), []);
    if (kind === 'graph') return regionFrom(hierarchy.model.graphs[id].operations, []);
    return regionFrom(kind === 'operation' ? [id] : [], kind === 'value' ? [id] : []);
  }

  /** For a stack, search for occurrences of one layer. */
  private sampleOf(element: ElementRef): OperationId[] {
    const { grouping, group } = this.diagram.hierarchy.asGroup(element) ?? {};
    if (grouping && group?.kind === 'stack')
      return grouping.order.operationsIn(group.parts[0]).map(({ id }) => id);
    return [...this.regionOf(element).operations];
  }
}

function allOf(occurrences: readonly OperationId[][]): Found {
  return { ...regionFrom(occurrences.flat(), []), count: occurrences.length };
}

function regionFrom(operations: readonly number[], values: readonly number[]): Region {
  return { operations: new Set(operations), values: new Set(values) };
}

function operationsOf({ grouping, group }: GroupInGraph): OperationId[] {
  return grouping.order.operationsIn(group).map(({ id }) => id);
}
