// Turns the calls of a trace into a graph.
import { cached } from '../../../model/memoize';
import type { GraphId, Value } from '../../../model/model';
import type { Tensor } from '../../../model/tensor/tensor';
import type { ValueType } from '../../../model/value-type';
import { undefinedValue } from '../../warnings';
import { withoutMangling } from '../entries';
import type { GraphWriter, Operand } from '../graph-writer';
import { isTensor } from '../tensors';
import type { Weights } from '../weights';
import { Computed, Listed, Stored, type Term, type TracedCall } from './terms';
import type { Trace } from './trace';

const GIVES_LIST = /^(unsafe_|tensor_)?(chunk|split(_with_sizes)?|unbind|meshgrid)$/;
const SCALAR_TYPES = new Map([
  ['int', 'int64'],
  ['float', 'float64'],
  ['bool', 'bool'],
] as const);

function inputType(declared: string, example: Tensor | undefined): ValueType | undefined {
  const scalar = [...SCALAR_TYPES].find(([name]) => name === declared)?.[1];
  if (scalar) return { kind: 'tensor', elementType: scalar, shape: [] };
  if (!/^(Optional\[)?Tensor\]?$/.test(declared))
    return { kind: 'other', description: withoutMangling(declared) };
  if (!example?.elementType) return undefined;
  const { elementType, shape } = example;
  return { kind: 'tensor', elementType, shape: shape.map(() => null), defaultShape: shape };
}

/** Gives the names of the outputs too, which the code does not have. */
export function writeTrace(
  writer: GraphWriter,
  trace: Trace,
  examples: readonly (Tensor | undefined)[],
  weights: Weights,
  parameters: ReadonlySet<string>,
): { graph: GraphId; outputs: string[] } {
  const { builder } = writer;
  const graph = builder.addGraph({ name: 'forward', entryName: 'forward' });
  const computed = new Map<Computed, Value>();
  trace.inputs.forEach(({ term, type }, position) => {
    const value = builder.addValue(graph, term.name, 'input');
    value.type = inputType(type, examples.at(position));
    computed.set(term, value);
  });
  const stored = new Map<string, Value>(
    weights.tensors.map((tensor) => [
      tensor.name,
      writer.addWeight(graph, tensor, parameters.has(tensor.name)),
    ]),
  );

  function valueOf(term: Computed | Stored): Value {
    const found = term instanceof Computed ? computed.get(term) : stored.get(term.path);
    return (
      found ?? undefinedValue(builder, graph, term instanceof Computed ? term.name : term.path)
    );
  }

  /** An object whose state is not known, such as a quantized LSTM's cell, stands for its tensors. */
  const tensorsIn = cached((path: string) =>
    [...stored].flatMap(([name, value]) => (name.startsWith(`${path}.`) ? value : [])),
  );

  function operandOf(term: Term): Operand {
    if (term instanceof Listed) {
      const isOfObjects = term.items.some(
        (item) => item instanceof Stored && !isTensor(item.value),
      );
      return isOfObjects ? term.items.flatMap(operandOf) : term.items.map(operandOf);
    }
    if (term instanceof Stored && !isTensor(term.value)) return tensorsIn(term.path);
    if (term instanceof Computed || term instanceof Stored) return valueOf(term);
    return typeof term === 'object' && term ? term.name : term;
  }

  function define(call: TracedCall, output: Computed): Value {
    const value = builder.addValue(graph, outputNames.get(output) ?? output.name, 'result');
    if (!call.isUnpacked && GIVES_LIST.test(call.target.name))
      value.type = { kind: 'sequence', element: undefined };
    computed.set(output, value);
    return value;
  }

  const outputs = trace.outputs.map((_, position) => `output_${position}`);
  const outputNames = new Map(
    trace.outputs.map((term, position) => [term, outputs[position]] as const).toReversed(),
  );
  for (const call of trace.calls) {
    writer.addCall(graph, {
      name: call.name,
      target: call.target,
      scope: call.scope,
      arguments: call.arguments.map(({ name, term }) => ({ name, operand: operandOf(term) })),
      outputs: call.outputs.map((output) => define(call, output)),
    });
  }
  for (const term of trace.outputs) graph.outputs.push(valueOf(term).id);
  return { graph: graph.id, outputs };
}
