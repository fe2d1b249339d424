// Fold keys name the boxes that open. A function is drawn once for each call, so its boxes' keys
// begin with the calls that lead to them: `o12/o40` is operation 40 in the function that 12 calls.
// A group's key goes on from its graph's by names: `g0:layers.–#0:0:mlp#0`.
import type { ElementRef } from '../contract/element';
import type { View } from '../contract/picture/view';
import type { Bundle } from '../hierarchy/bundles';
import { isGroup, type Group } from '../hierarchy/group';
import type { Grouping } from '../hierarchy/grouping';
import { withoutNumbers } from '../hierarchy/naming';
import type { GraphId, OperationId } from '../model/model';

export function operationFoldKey(calls: string, operation: OperationId): string {
  return `${calls}o${operation}`;
}

/** The start of the keys in the function that an operation calls. */
export function callsThrough(calls: string, call: OperationId): string {
  return `${operationFoldKey(calls, call)}/`;
}

export function graphFoldKey(calls: string, graph: GraphId): string {
  return `${calls}g${graph}`;
}

/** Translates a fold key to a model with other ids; undefined if that lacks the element. */
export function translateFoldKey(
  key: string,
  translate: (element: ElementRef) => number | undefined,
): string | undefined {
  const [numbered, ...names] = key.split(':');
  const steps = numbered.split('/').map((step) => {
    const id = translate({
      kind: step[0] === 'g' ? 'graph' : 'operation',
      id: Number(step.slice(1)),
    });
    return id === undefined ? undefined : `${step[0]}${id}`;
  });
  return steps.includes(undefined) ? undefined : [steps.join('/'), ...names].join(':');
}

/** Which groups a view opens in one drawing of a graph. */
export class Folds {
  private readonly keys = new Map<Group, string>();
  private readonly graphKey: string;

  constructor(
    private readonly view: View,
    readonly grouping: Grouping,
    readonly calls = '',
    private readonly focus?: Group,
  ) {
    this.graphKey = graphFoldKey(calls, grouping.graph.id);
  }

  /** The members of a stack that shows one share their keys, so that stepping keeps what is open. */
  keyOf(group: Group): string {
    if (!this.keys.has(group)) this.nameSiblings(group.parent);
    return this.keys.get(group) ?? '';
  }

  keyOfBundle({ side, name }: Bundle): string {
    return `${this.graphKey}:${side} ${withoutNumbers(name)}`;
  }

  /** The group in focus is always open: there is nothing else to see. */
  isOpen(group: Group): boolean {
    return group === this.focus || (this.view.folds[this.keyOf(group)] ?? this.view.isAllOpen);
  }

  /** Whether a bundle's values are drawn apart, each beside its member of an unrolled stack. */
  isDissolved({ stack }: Bundle): boolean {
    return stack ? this.isOpen(stack) && this.isUnrolled(stack) : this.view.isAllOpen;
  }

  isUnrolled(stack: Group): boolean {
    return this.view.unrolled[this.keyOf(stack)] ?? this.view.isAllOpen;
  }

  memberOf(stack: Group): number {
    const member = this.view.members[this.keyOf(stack)] ?? 0;
    return member in stack.parts ? member : 0;
  }

  private nameSiblings(parent: Group | undefined): void {
    const { grouping } = this;
    const prefix = parent ? this.keyOf(parent) : this.graphKey;
    const isStack = parent?.kind === 'stack';
    const occurrences = new Map<string, number>();
    grouping.levels.itemsOf(parent).forEach((item, index) => {
      if (!isGroup(item)) return;
      const name = isStack ? '' : grouping.names.stable(item);
      const occurrence = occurrences.get(name) ?? 0;
      occurrences.set(name, occurrence + 1);
      const step = isStack ? (this.isUnrolled(parent) ? index : 0) : `${name}#${occurrence}`;
      this.keys.set(item, `${prefix}:${step}`);
    });
  }
}
