// Whether graphs take and give what those who run them pass and expect.
import { counted } from '../../../contract/wording';
import type { ElementType } from '../../../model/element-type';
import type { Graph, Model, Operation } from '../../../model/model';
import type { Typing } from '../../../model/typing';
import type { Violation } from '../../../model/validation';
import type { ValueType } from '../../../model/value-type';
import { STANDARD_DOMAIN, type OnnxOperator } from '../opset';
import { SIDES } from './arguments';

const kind = 'interface';

interface Interface {
  readonly inputCount: number;
  readonly outputCount: number;
  /** From this position on, a subgraph's inputs have the element types of the node's. */
  readonly firstPassed: number;
}

export function* untypedInputs({ graphs, mainGraph, values }: Model): Generator<Violation> {
  for (const place of graphs[mainGraph].inputs.map((id) => values[id])) {
    if (!place.type) yield { kind, place, message: 'An input of the model has no type' };
  }
}

/** A call may leave arguments out, but not add any. */
export function* callViolations(place: Operation): Generator<Violation> {
  const { operator } = place;
  for (const [side, noun] of SIDES) {
    const [declared, given] = [operator[side].length, place[side].length];
    if (given <= declared) continue;
    const message = `The function ${operator.name} has ${counted(declared, noun)}, not ${given}`;
    yield { kind: 'argument-count', place, message };
  }
}

export function* subgraphViolations(
  model: Model,
  place: Operation,
  operator: OnnxOperator,
  typing: Typing,
): Generator<Violation> {
  const expected = interfaceOf(place, operator);
  for (const graph of place.subgraphs.map((id) => model.graphs[id])) {
    const clause = expected && mismatchOf(model, place, graph, expected, typing);
    if (clause) yield { kind, place, message: `The ${graph.name} of ${operator.name} ${clause}` };
  }
}

function interfaceOf(
  { inputs, outputs }: Operation,
  { domain, name, opset }: OnnxOperator,
): Interface | undefined {
  if (domain !== STANDARD_DOMAIN) return undefined;
  const same = { inputCount: inputs.length, outputCount: outputs.length, firstPassed: 0 };
  if (name === 'If') return { ...same, inputCount: 0 };
  // A body takes the step number and the condition first, and gives the next condition.
  if (name === 'Loop') return { ...same, outputCount: outputs.length + 1, firstPassed: 2 };
  return name === 'Scan' && opset >= 9 ? same : undefined;
}

function mismatchOf(
  { values }: Model,
  operation: Operation,
  { inputs, outputs }: Graph,
  { inputCount, outputCount, firstPassed }: Interface,
  typing: Typing,
): string | undefined {
  if (inputs.length !== inputCount) {
    return `must have ${counted(inputCount, 'input')}, not ${inputs.length}`;
  }
  if (outputs.length !== outputCount) {
    return `must have ${counted(outputCount, 'output')}, not ${outputs.length}`;
  }
  for (let position = firstPassed; position < inputs.length; position++) {
    const { name, type } = values[inputs[position]];
    const passed = values[operation.inputs[position]];
    const [declared, given] = [type, passed && typing.typeOf(passed.id)].map(elementTypeIn);
    if (declared && given && declared !== given) {
      return `declares “${name}” as ${declared}, but is given ${given}`;
    }
  }
  return undefined;
}

function elementTypeIn(type: ValueType | undefined): ElementType | undefined {
  return type?.kind === 'tensor' ? type.elementType : undefined;
}
