import type { View } from '../../contract/picture/view';
import type { GraphId, Operation, OperationId, ValueId } from '../../model/model';
import type { Group } from '../grouping/group';
import type { Grouping } from '../grouping/grouping';
import type { Scene, Source } from '../scene';
import type { Waits } from '../waits';

/** What all the parts of composing one picture share. */
export interface Stage {
  readonly grouping: Grouping;
  readonly view: View;
  /** A `Tuck` for each operation, in this view. */
  readonly tucks: Uint8Array;
  readonly waits: Waits;
  readonly scene: Scene;
}

/** The box that stands for an operation, an input or an output. */
export interface Spot {
  readonly box: number;
  /** The operation that the box shows: this one, or its like in the member that shows. */
  readonly shown?: Operation;
  /** The stacks around it that show one member. */
  readonly stacks: readonly Group[];
  /** The outermost of those in which it is part of another member. */
  readonly hiddenIn?: Group;
  /** Present where the box is one of the member that that stack shows. */
  readonly standIn?: StandIn;
}

export interface StandIn {
  /** The stack's box. */
  readonly frame: number;
  /** What the member that shows has in the place of the hidden operation. */
  readonly twin: Operation;
}

/** Where boxes are being put. */
export interface Place {
  readonly frame: number;
  readonly stacks: readonly Group[];
}

/** One drawing of a graph with its subgraphs. A function gets one for each call that is open. */
export interface Instance {
  /** The start of its boxes' fold keys. */
  readonly calls: string;
  /** The functions being drawn around it, which Expand All must not enter again. */
  readonly functions: readonly GraphId[];
  readonly operations: Map<OperationId, Spot>;
  readonly inputs: Map<ValueId, Spot>;
  /** A value has more than one where some of its users read it quantized. */
  readonly sources: Map<ValueId, Source[]>;
}

export function newInstance(calls: string, functions: readonly GraphId[]): Instance {
  return { calls, functions, operations: new Map(), inputs: new Map(), sources: new Map() };
}

/** Only the operations of the picture's own graph are counted in its boxes. */
export function isCounted({ view }: Stage, graph: GraphId, { calls }: Instance): boolean {
  return graph === view.graph && calls === '';
}
