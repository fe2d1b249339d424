import { THE_MODEL, elementKey, type ElementKey, type ElementRef } from '../contract/element';
import { printSegment, type PathSegment, type StructurePath } from '../contract/structure-path';
import type { Model, Operation, ValueId } from './model';

export interface Resolution {
  /** The deepest element that the path reaches. */
  readonly element: ElementRef;
  /** The steps beyond it that the model lacks. */
  readonly missing: StructurePath;
}

/** The steps from one element to its children, both ways. */
interface Steps {
  readonly toChild: Map<ElementKey, PathSegment>;
  readonly byText: Map<string, ElementRef>;
}

/** An operation's name, or its operator's if it has none. */
export function operationLabel(operation: Operation): string {
  return operation.name || operation.operator.name;
}

/** A model as a tree of elements, each with a unique path. Built as far as it is asked about. */
export class Structure {
  private readonly nested = new Map<ElementKey, ElementRef[]>();
  private readonly steps = new Map<ElementKey, Steps>();
  private valuesByGraph: ValueId[][] | undefined;

  constructor(readonly model: Model) {
    const add = (parent: ElementRef, child: ElementRef): void => {
      const siblings = this.nested.get(elementKey(parent)) ?? [];
      siblings.push(child);
      this.nested.set(elementKey(parent), siblings);
    };
    for (const { id, parent } of model.graphs) add(parent, { kind: 'graph', id });
    for (const { id, parent } of model.containers) add(parent, { kind: 'container', id });
  }

  parentOf({ kind, id }: ElementRef): ElementRef | undefined {
    switch (kind) {
      case 'model':
        return undefined;
      case 'container':
        return this.model.containers[id].parent;
      case 'graph':
        return this.model.graphs[id].parent;
      case 'operation':
        return { kind: 'graph', id: this.model.operations[id].graph };
      case 'value':
        return { kind: 'graph', id: this.model.values[id].graph };
    }
  }

  /** The graphs and containers directly in the model, a container or an operation. */
  nestedIn(element: ElementRef): readonly ElementRef[] {
    return this.nested.get(elementKey(element)) ?? [];
  }

  /** The elements of the same kind of step under the same parent, this one included. */
  siblingsOf(element: ElementRef): readonly ElementRef[] {
    const parent = this.parentOf(element);
    if (!parent) return [];
    return element.kind === 'value' ? this.valuesIn(parent) : this.childrenOf(parent);
  }

  /** From the outermost element below the model down to `element` itself. */
  lineage(element: ElementRef): ElementRef[] {
    const parent = this.parentOf(element);
    return parent ? [...this.lineage(parent), element] : [];
  }

  nameOf({ kind, id }: ElementRef): string {
    switch (kind) {
      case 'model':
        return '';
      case 'container':
        return this.model.containers[id].name;
      case 'graph':
        return this.model.graphs[id].name;
      case 'operation':
        return operationLabel(this.model.operations[id]);
      case 'value':
        return this.model.values[id].name;
    }
  }

  pathOf(element: ElementRef): StructurePath {
    let parent = THE_MODEL;
    return this.lineage(element).map((child) => {
      const step = this.stepsFrom(parent, child.kind === 'value').toChild.get(elementKey(child));
      if (!step) throw new Error(`No path leads to ${child.kind} ${child.id}`);
      parent = child;
      return step;
    });
  }

  resolve(path: StructurePath): Resolution {
    let element = THE_MODEL;
    for (const [depth, step] of path.entries()) {
      const child = this.stepsFrom(element, step.isValue).byText.get(printSegment(step));
      if (!child) return { element, missing: path.slice(depth) };
      element = child;
    }
    return { element, missing: [] };
  }

  /** Operations and values are indexed apart: most questions are about one kind only. */
  private stepsFrom(parent: ElementRef, toValues: boolean): Steps {
    const key = toValues ? -1 - elementKey(parent) : elementKey(parent);
    const known = this.steps.get(key);
    if (known) return known;

    const steps: Steps = { toChild: new Map(), byText: new Map() };
    const occurrences = new Map<string, number>();
    for (const child of toValues ? this.valuesIn(parent) : this.childrenOf(parent)) {
      const name = this.nameOf(child);
      const step = { name, isValue: toValues, occurrence: (occurrences.get(name) ?? 0) + 1 };
      occurrences.set(name, step.occurrence);
      steps.toChild.set(elementKey(child), step);
      steps.byText.set(printSegment(step), child);
    }
    this.steps.set(key, steps);
    return steps;
  }

  private childrenOf(element: ElementRef): readonly ElementRef[] {
    if (element.kind !== 'graph') return this.nestedIn(element);
    return this.model.graphs[element.id].operations.map((id) => ({ kind: 'operation', id }));
  }

  private valuesIn({ kind, id: graph }: ElementRef): ElementRef[] {
    if (kind !== 'graph') return [];
    this.valuesByGraph ??= groupValues(this.model);
    return this.valuesByGraph[graph].map((id) => ({ kind: 'value', id }));
  }
}

function groupValues(model: Model): ValueId[][] {
  const byGraph = model.graphs.map((): ValueId[] => []);
  for (const value of model.values) byGraph[value.graph].push(value.id);
  return byGraph;
}
