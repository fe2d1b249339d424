import type { Highlight } from '../contract/document-api';
import { elementKey, elementOfKey, type ElementKey, type ElementRef } from '../contract/element';
import { Fold, kindOf, type Picture } from '../contract/picture/picture';
import type { View } from '../contract/picture/view';
import type { Group } from '../hierarchy/group';
import type { Grouping } from '../hierarchy/grouping';
import type { Hierarchy } from '../hierarchy/hierarchy';
import { Hidden, type Visibility } from '../hierarchy/visibility';
import { callersOf } from '../model/entry-points';
import { graphOfLeaf, type LeafId } from '../model/leaves';
import { NONE, type GraphId, type Model, type OperationId, type Value } from '../model/model';

/** Finds the boxes and edges of a picture that show some elements, or hide them. */
export class Highlighter {
  private readonly model: Model;
  private readonly visibility: Visibility;
  private readonly hits = new Set<ElementKey>();
  /** Operations, graphs and groups with a hit somewhere inside. */
  private readonly ancestors = new Set<ElementKey>();
  private readonly visitedHidden = new Set<OperationId>();

  constructor(
    private readonly hierarchy: Hierarchy,
    private readonly view: View,
  ) {
    this.model = hierarchy.model;
    this.visibility = hierarchy.visibility.showing(view);
  }

  /** Highlights an element. One without a box highlights the boxes that it is written in. */
  add(element: ElementRef): void {
    const { kind, id } = element;
    const found = this.hierarchy.asGroup(element);
    this.hits.add(elementKey(element));
    if (kind === 'operation') this.addOperation(id);
    else if (kind === 'value' && this.model.isWeightsOnly) this.markAncestors(id);
    else if (kind === 'value') this.addValue(this.model.values[id]);
    else if (kind === 'graph') this.markGraph(id);
    else if (kind === 'bundle') this.markGraph(this.hierarchy.bundleOf(id).grouping.graph.id);
    else if (found) {
      this.markGroups(found.grouping, found.group);
      this.markGraph(found.grouping.graph.id);
    }
  }

  /** Highlights a traced element if it has a box, and a value where it enters or leaves. */
  addIfDrawn(element: ElementRef): void {
    const { kind, id } = element;
    if (kind === 'operation' && this.visibility.isDrawn(id)) this.add(element);
    if (kind !== 'value') return;
    this.hits.add(elementKey(element));
    this.markBundles(this.model.values[id]);
  }

  /** With `joinsBoxes`, the edges are those between lit boxes; else those of the values added. */
  applyTo(picture: Picture, joinsBoxes: boolean): Omit<Highlight, 'count'> {
    const { boxes, edges } = picture;
    const isLit = boxes.element.map((_, box) => Number(this.isLit(picture, box)));
    // An edge may end at a stub or at a frame in place of the box that is lit.
    const standsIn = (box: number): boolean =>
      kindOf(picture, box) === 'stub' || boxes.fold[box] === Fold.open;
    const isReached = (box: number): boolean =>
      isLit[box] === 1 || (standsIn(box) && this.ancestors.has(boxes.element[box]));
    const isEdgeLit = (edge: number): boolean =>
      joinsBoxes
        ? isReached(edges.from[edge]) && isReached(edges.to[edge])
        : !edges.isControl[edge] && this.hits.has(edges.element[edge]);
    return {
      boxes: Int32Array.from(isLit.keys()).filter((box) => isLit[box]),
      edges: Int32Array.from(edges.from.keys()).filter(isEdgeLit),
    };
  }

  private isLit({ boxes, stacks }: Picture, box: number): boolean {
    const key = boxes.element[box];
    if (this.hits.has(key)) return true;
    if (!this.ancestors.has(key)) return false;
    if (boxes.fold[box] !== Fold.open) return true;

    const stack = stacks.get(box);
    const found = stack && !stack.isUnrolled && this.hierarchy.asGroup(elementOfKey(key));
    if (!found) return false;
    return found.grouping.levels.itemsOf(found.group).some((member, index) => {
      const own = elementKey(found.grouping.elementOf(member));
      const isFrameless = index === stack.member && member.kind !== 'leaf';
      if (isFrameless) return this.hits.has(own);
      return index !== stack.member && (this.hits.has(own) || this.ancestors.has(own));
    });
  }

  private addOperation(first: OperationId): void {
    const { operations, values } = this.model;
    const pending = [first];
    for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
      if (this.visibility.isDrawn(id)) {
        this.hits.add(elementKey({ kind: 'operation', id }));
        this.markAncestors(id);
      } else if (this.visibility.hidden[id] === Hidden.terminal) {
        for (const input of operations[id].inputs)
          if (input !== NONE) this.addTerminal(values[input]);
      } else if (!this.visitedHidden.has(id)) {
        this.visitedHidden.add(id);
        for (const output of operations[id].outputs) {
          for (const user of values[output]?.users ?? []) pending.push(user);
        }
      }
    }
  }

  private addValue(value: Value): void {
    this.markBundles(value);
    this.markGraph(value.graph);
    if (this.visibility.isInline(value.id))
      return value.users.forEach((id) => this.addOperation(id));
    const data = this.model.values[this.visibility.beforeQuantization(value.id)];
    this.hits.add(elementKey({ kind: 'value', id: data.id }));
    if (data.producer !== NONE) this.markAncestors(data.producer);
  }

  private addTerminal(value: Value): void {
    this.hits.add(elementKey({ kind: 'value', id: value.id }));
    this.markBundles(value);
    this.markGraph(value.graph);
  }

  private markBundles(value: Value): void {
    if (!this.view.showsGroups) return;
    const grouping = this.hierarchy.groupingOf(value.graph);
    for (const bundle of grouping.bundlesOf(value)) {
      this.ancestors.add(elementKey(grouping.elementOfBundle(bundle)));
    }
  }

  private markAncestors(id: LeafId): void {
    const graph = graphOfLeaf(this.model, id);
    this.markGraph(graph);
    if (!this.view.showsGroups) return;
    const grouping = this.hierarchy.groupingOf(graph);
    this.markGroups(grouping, grouping.groupAround(id));
  }

  /** Stops at the first group that holds a hit already, since all around it do too. */
  private markGroups(grouping: Grouping, innermost: Group | undefined): void {
    for (let group = innermost; group; group = group.parent) {
      const key = elementKey(grouping.elementOf(group));
      if (this.ancestors.has(key)) return;
      this.ancestors.add(key);
    }
  }

  /** A graph is held by the operation that owns it, and by all that call it. */
  private markGraph(graph: GraphId): void {
    const key = elementKey({ kind: 'graph', id: graph });
    if (this.ancestors.has(key)) return;
    this.ancestors.add(key);
    const { owner } = this.model.graphs[graph];
    for (const id of owner === NONE ? callersOf(this.model, graph) : [owner]) {
      this.ancestors.add(elementKey({ kind: 'operation', id }));
      this.markAncestors(id);
    }
  }
}
