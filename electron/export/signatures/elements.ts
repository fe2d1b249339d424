import path from 'node:path';
import type { ElementRef } from '../../contract/element';
import type { BurnSpelling } from '../../contract/outputs-api';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { InputError } from '../../io/input-error';
import { NONE, type Declaration, type Graph, type Value } from '../../model/model';
import type { Operator } from '../../model/operator';
import type { Typing } from '../../model/typing';
import { isFullyKnown, shapeIn } from '../../model/value-type';
import { rustBinding, rustSignature, type Port, type RustSignature } from './rust';

/** A model goes by its file's name without the last extension. */
export function modelNameOf(file: string): string {
  return path.parse(file).name;
}

/** The Rust signature of a value, a graph or a call. An `InputError` says why there is none. */
export function rustFor(
  hierarchy: Hierarchy,
  typing: Typing,
  element: ElementRef,
  spelling: BurnSpelling,
): Pick<RustSignature, 'signature'> & Partial<RustSignature> {
  const { model } = hierarchy;
  const portOf = ({ id, name, producer }: Value, types = typing): Port => ({
    name,
    type: types.typeOf(id),
    isShape: producer !== NONE && isMeasure(model.operations[producer].operator),
  });
  if (element.kind === 'value') {
    return { signature: rustBinding(portOf(model.values[element.id]), spelling) };
  }

  const graph = graphAt(hierarchy, element);
  if (!graph) throw new InputError('only a value, a function or the model has one');
  if (model.isWeightsOnly) throw new InputError('it holds tensors and no graph');
  const types = element.kind === 'operation' ? typing.inside(element.id) : typing;
  const isMain = graph.id === model.mainGraph;
  const portsOf = (ids: readonly number[], declared: readonly Declaration[]): Port[] => {
    const ports = ids.map((id) => portOf(model.values[id], types));
    if (!isMain) return ports;
    const byName = new Map(ports.map((port) => [port.name, port]));
    return declared.map(({ name, type }) => {
      const port = byName.get(name);
      // The graph may see more axes than callers do.
      const rank = shapeIn(type)?.length;
      const isOwn =
        isFullyKnown(type) || (rank !== undefined && rank !== shapeIn(port?.type)?.length);
      return { ...port, name, type: isOwn ? type : (port?.type ?? type) };
    });
  };
  const name = isMain ? 'forward' : (graph.entryName ?? graph.name);
  const [inputs, outputs] = [
    portsOf(graph.inputs, model.inputs),
    portsOf(graph.outputs, model.outputs),
  ];
  return rustSignature(name, inputs, outputs, spelling);
}

function isMeasure({ trait, kind }: Operator): boolean {
  return trait === 'reads-shape' && kind === 'reshaping';
}

export function hasSignature(hierarchy: Hierarchy, element: ElementRef): boolean {
  if (element.kind === 'value') return true;
  const graph = graphAt(hierarchy, element);
  return graph !== undefined && !hierarchy.model.isWeightsOnly;
}

/** The graph whose signature an element has, if any. */
function graphAt(hierarchy: Hierarchy, element: ElementRef): Graph | undefined {
  const { graphs, operations, mainGraph } = hierarchy.model;
  if (element.kind === 'model') return graphs[mainGraph];
  if (element.kind === 'graph') return graphs[element.id];
  if (element.kind === 'operation' && operations[element.id].callee !== NONE) {
    return graphs[operations[element.id].callee];
  }
  const [only, other] = element.kind === 'container' ? hierarchy.nestedIn(element) : [];
  return only && !other ? graphAt(hierarchy, only) : undefined;
}
