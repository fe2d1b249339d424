import type { ElementRef } from '../../contract/element';
import type { Captures } from '../../model/captures';
import { elementFor, holderOf } from '../../model/holders';
import { NONE, type GraphId, type Model, type OperationId } from '../../model/model';
import { Tucking } from '../tuck';
import { findWaits, type Waits } from '../waits';
import type { Bundle } from './bundles';
import { Fingerprints } from './fingerprints';
import { flowOf } from './flow';
import { isGroup, type Group, type Item } from './group';
import { Labels } from './labels';
import { Levels } from './levels';
import { Outline } from './outline';

/** A group or a bundle, with the outline that it is part of. */
export interface Found {
  readonly outline: Outline;
  readonly group: Group | Bundle;
}

/** The groups of all of a model's graphs, and the elements by which they are known outside. */
export class Grouping {
  private readonly outlines = new Map<GraphId, Outline>();
  readonly labels: Labels;
  readonly fingerprints: Fingerprints;
  private readonly elements = new Map<Group | Bundle, ElementRef>();
  private readonly found: Found[] = [];
  private readonly steps: Int32Array;
  private lazyTucking: Tucking | undefined;
  private lazyWaits: Waits | undefined;

  constructor(
    readonly model: Model,
    readonly captures: Captures,
  ) {
    this.steps = new Int32Array(model.operations.length).fill(NONE);
    this.labels = new Labels(model);
    this.fingerprints = new Fingerprints(model, (value) => this.tucking.weightBehind(value));
  }

  get tucking(): Tucking {
    return (this.lazyTucking ??= new Tucking(this.model, this.captures));
  }

  /** With nothing asked to be shown. */
  get usualWaits(): Waits {
    return (this.lazyWaits ??= findWaits(this.model, this.tucking.usual));
  }

  outlineOf(id: GraphId): Outline {
    let outline = this.outlines.get(id);
    if (!outline) {
      const { model, tucking } = this;
      const levels = Levels.of(model, flowOf(model.graphs[id], this, this.steps));
      outline = new Outline(
        model,
        model.graphs[id],
        levels,
        tucking,
        this.fingerprints,
        this.steps,
      );
      this.outlines.set(id, outline);
    }
    return outline;
  }

  /** A group gets its number when it is first asked for. */
  elementOf(outline: Outline, item: Item | Bundle): ElementRef {
    if (item.kind !== 'bundle' && !isGroup(item)) {
      return elementFor(outline.levels.flow.operations[item.start]);
    }
    let element = this.elements.get(item);
    if (!element) {
      element = { kind: 'container', id: this.model.containers.length + this.found.length };
      this.elements.set(item, element);
      this.found.push({ outline, group: item });
    }
    return element;
  }

  /** An operation, or all those in a group, tucked away or not, or all those of a graph. */
  operationsOf(element: ElementRef): readonly OperationId[] {
    if (element.kind === 'operation') return [element.id];
    const holder = holderOf(this.model, element);
    if (holder !== undefined) return [holder];
    if (element.kind === 'graph') return this.model.graphs[element.id].operations;
    const { outline, group } = this.find(element) ?? {};
    if (!outline || !group || group.kind === 'bundle') return [];
    return outline.operationIdsIn(group);
  }

  /** Undefined for any element that the file has itself. */
  find({ kind, id }: ElementRef): Found | undefined {
    return kind === 'container' ? this.found[id - this.model.containers.length] : undefined;
  }
}
