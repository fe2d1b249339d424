// MindSpore's control flow is in functions as values: `Partial` gives one some arguments, `Switch`
// picks one, and a call gives it the rest. The fact of such a value is that of what it returns.
import type { Job } from '../../model/job';
import { NONE, type Graph, type Operation, type ValueId } from '../../model/model';
import { joinFacts, type Fact } from '../../semantics/facts';
import { inputsFrom, type ByOperator, type Rules } from '../../semantics/mapping';
import type { ControlRule, Node } from '../../semantics/node';
import { asConditional, type Outcome, type Subgraphs } from '../../semantics/shapes/frame';
import { withoutPrefix } from './names';

/** The operators whose result stands for one of the functions that they take. */
const CHOOSERS = /^(Switch|SwitchLayer|switch_layer|MakeTuple)$/;
/** Real choices are called at once. */
const MAX_CHOICES = 8;

const isComputedCall = ({ operator, callee }: Operation): boolean =>
  operator.name === 'call' && callee === NONE;

/** The arguments that a function gets later, if it goes to just one call. */
function laterArguments({ site }: Node, result: ValueId): Fact[] {
  const { operations, values } = site.model;
  let id = result;
  for (let step = 0; step < MAX_CHOICES && values[id]?.users.length === 1; step++) {
    const user = operations[values[id].users[0]];
    if (isComputedCall(user) && user.inputs[0] === id) {
      return user.inputs.slice(1).map((input) => site.factOf(input));
    }
    if (!CHOOSERS.test(withoutPrefix(user.operator.name))) break;
    id = user.outputs[0];
  }
  return [];
}

/** What the function at an input returns. One that was given arguments has been walked already. */
function* apply(
  node: Node,
  subgraphs: Subgraphs,
  input: number,
  passed: readonly Fact[],
): Job<Outcome> {
  const isGiven = ({ name }: Graph): boolean => name === node.value(input)?.name;
  const graph = subgraphs.all.find(isGiven);
  if (!graph) return { outputs: [node.factAt(input)], conflicts: [] };
  const { outputs, conflicts } = yield* subgraphs.walk(graph, passed);
  return { outputs, conflicts: asConditional(conflicts) };
}

const argumentsOf = (node: Node): Fact[] => inputsFrom(node, 1).map((i) => node.factAt(i));

function* partial(node: Node, subgraphs: Subgraphs): Job<Outcome> {
  const later = laterArguments(node, node.operation.outputs[0]);
  return yield* apply(node, subgraphs, 0, [...argumentsOf(node), ...later]);
}

function* choice(node: Node, subgraphs: Subgraphs): Job<Outcome> {
  const later = laterArguments(node, node.operation.outputs[0]);
  const yes = yield* apply(node, subgraphs, 1, later);
  const no = yield* apply(node, subgraphs, 2, later);
  return {
    outputs: [chosen(node, yes.outputs[0], no.outputs[0])],
    conflicts: [...yes.conflicts, ...no.conflicts],
  };
}

function chosen(node: Node, yes: Fact, no: Fact): Fact {
  const fact = node.factAt(0);
  const condition = fact?.kind === 'tensor' ? fact.elements?.at(0) : undefined;
  if (typeof condition === 'number') return condition ? yes : no;
  return joinFacts(yes, no);
}

/** They apply where the operation reads a function itself, and not only one that was computed. */
export const CONTROL_RULES: ByOperator<ControlRule> = {
  Partial: partial,
  Switch: choice,
  call: (node, subgraphs) => apply(node, subgraphs, 0, argumentsOf(node)),
};

/** The same operators, where all their functions are computed ones. */
export const RULES: Rules = {
  'Partial call': (node) => node.factAt(0),
  Switch: (node) => chosen(node, node.factAt(1), node.factAt(2)),
  'SwitchLayer switch_layer': (node) => node.sequence(1).element,
};
