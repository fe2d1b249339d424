import type { View } from '../../contract/picture/view';
import { indexHolding, holds, type Group, type StepRange } from '../../hierarchy/group';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import type { Visibility } from '../../hierarchy/visibility';
import { addTo } from '../../model/group-by';
import { graphOfLeaf, type LeafId } from '../../model/leaves';
import { NONE } from '../../model/model';
import type { GraphId, Model, Operation, OperationId, ValueId } from '../../model/model';
import type { PictureDraft, Source } from '../draft';

/** The state that all the parts of composing one picture share. */
export interface ComposeContext {
  readonly model: Model;
  readonly hierarchy: Hierarchy;
  readonly view: View;
  /** In this view. */
  readonly visibility: Visibility;
  readonly controlDependencies: ReadonlyMap<OperationId, readonly OperationId[]>;
  /** The operations that edges reach apart from groups' boundaries: control edges, and those of extras. */
  readonly offBoundary: ReadonlyMap<GraphId, readonly OperationId[]>;
  readonly draft: PictureDraft;
}

/** The box that stands for an operation, an input or an output. */
export interface Endpoint {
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
  /** The operation that the shown member has in the place of the hidden one. */
  readonly twin: Operation;
}

/** Where boxes are being put. */
export interface Placement {
  readonly frame: number;
  readonly stacks: readonly Group[];
}

/** Steps that have no boxes of their own: those of a closed group, or of the members not shown. */
interface Cover extends StepRange {
  endpointAt(step: number): Endpoint;
}

/** One drawing of a graph with its subgraphs. A function gets one for each call that is open. */
export class Instance {
  readonly inputs = new Map<ValueId, Endpoint>();
  /** A value has more than one where some of its users read it quantized. */
  readonly sources = new Map<ValueId, Source[]>();

  private readonly endpoints = new Map<LeafId, Endpoint>();
  private readonly covers = new Map<GraphId, Cover[]>();
  private readonly readers = new Map<GraphId, OperationId[]>();

  constructor(
    private readonly context: ComposeContext,
    /** The start of its boxes' fold keys. */
    readonly calls: string,
    /** The functions being drawn around it, which Expand All must not enter again. */
    readonly functions: readonly GraphId[],
  ) {}

  place(leaf: LeafId, endpoint: Endpoint): void {
    this.endpoints.set(leaf, endpoint);
    this.addReader(leaf);
  }

  /** A graph's covers must come in the order of their steps. */
  cover(graph: GraphId, cover: Cover): void {
    if (cover.start < cover.end) addTo(this.covers, graph, cover);
  }

  /** Notes an operation at which an edge may end. The others are never looked at. */
  addReader(id: OperationId): void {
    addTo(this.readers, graphOfLeaf(this.context.model, id), id);
  }

  /** Each once, in the file's order. */
  readersIn(graph: GraphId): Int32Array {
    const sorted = new Int32Array(this.readers.get(graph) ?? []).sort();
    return sorted.filter((id, i) => i === 0 || id !== sorted[i - 1]);
  }

  /** A leaf's endpoint; undefined if it is hidden, or is not in this drawing. */
  endpointOf(leaf: LeafId): Endpoint | undefined {
    const own = this.endpoints.get(leaf);
    if (own || leaf === NONE) return own;
    const graph = graphOfLeaf(this.context.model, leaf);
    const covers = this.covers.get(graph);
    const step = covers && this.context.hierarchy.groupingOf(graph).order.stepOf(leaf);
    if (!covers || step === undefined) return undefined;
    const cover = covers[indexHolding(covers, step)];
    return holds(cover, step) ? cover.endpointAt(step) : undefined;
  }
}

/** Only the operations of the picture's own graph are counted in its boxes. */
export function isCounted({ view }: ComposeContext, graph: GraphId, { calls }: Instance): boolean {
  return graph === view.graph && calls === '';
}

/** An estimate, from the box and the edge that each operation has when all is open. */
export function progressOf({ draft, model }: ComposeContext): number {
  return Math.min(1, (draft.boxes.length + draft.edges.length) / (2 * model.operations.length + 1));
}
