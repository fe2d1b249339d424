// Groups and measures are made of leaves: a model's operations or, if it has no graph, its weights.
import type { ElementRef } from '../contract/element';
import { innerGraphs, type GraphId, type Model } from './model';

/** The id of that operation or value. */
export type LeafId = number;

export function leafCount({ isWeightsOnly, operations, values }: Model): number {
  return isWeightsOnly ? values.length : operations.length;
}

export function leavesOfGraph({ isWeightsOnly, graphs }: Model, id: GraphId): readonly LeafId[] {
  return isWeightsOnly ? graphs[id].weights : graphs[id].operations;
}

export function leafElement({ isWeightsOnly }: Model, id: LeafId): ElementRef {
  return { kind: isWeightsOnly ? 'value' : 'operation', id };
}

/** The leaf that an element is, if it is one. */
export function leafOf(model: Model, { kind, id }: ElementRef): LeafId | undefined {
  return kind === leafElement(model, id).kind ? id : undefined;
}

export function graphOfLeaf({ isWeightsOnly, columns }: Model, id: LeafId): GraphId {
  return isWeightsOnly ? columns.valueGraph[id] : columns.operationGraph[id];
}

export function graphsRunBy({ isWeightsOnly, operations }: Model, id: LeafId): readonly GraphId[] {
  return isWeightsOnly ? [] : innerGraphs(operations[id]);
}

/** A leaf's entry in a table's column of operators. */
export function operatorNameOf({ isWeightsOnly, operations }: Model, id: LeafId): string {
  return isWeightsOnly ? 'weight' : operations[id].operator.name;
}
