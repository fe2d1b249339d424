// Branches and loops. In a ProgramDesc their blocks pass values by writing variables.
import type { Graph } from '../../../model/model';
import { refuse, shapeOf, typeOf, type Wire } from '../nodes';
import type { Results, Step } from '../step';

function blockOf({ operation, program }: Step, position: number): Graph {
  return program.model.graphs[operation.subgraphs[position]] ?? refuse('it lacks a block');
}

/** Adds a block's nodes, and returns its outputs. */
function run({ nodes, program }: Step, block: Graph): Wire[] {
  for (const node of program.translate(block)) nodes.push(node);
  return block.outputs.map((id) => program.wireOf(id));
}

/** The values that an operation's input variables hold before it runs. */
function inputsByVariable({ operation, program }: Step): Map<string, Wire> {
  const { values } = program.model;
  return new Map(operation.inputs.map((id) => [values[id].name, program.wireOf(id)]));
}

/** Puts the new values of variables in the order of the operation's results. */
function resultsByVariable(
  { results }: Step,
  variables: readonly string[],
  wires: readonly Wire[],
): Results {
  return results.map(({ name = '' }) => wires[variables.indexOf(name)]);
}

/** One iteration: from the carried values to the next condition and the next carried values. */
type Iteration = (carried: readonly Wire[]) => readonly Wire[];

/** PIR passes the carried values as its block's arguments. */
export function loopOverValues(step: Step): Wire[] {
  const [block, initial] = [blockOf(step, 0), step.list('X')];
  if (block.inputs.length !== initial.length) refuse('its block does not take what it carries');
  return loop(step, initial, (carried) => {
    block.inputs.forEach((id, i) => step.program.define(id, carried[i]));
    return run(step, block);
  });
}

/** A ProgramDesc carries the outer variables that its block writes, the condition among them. */
export function loopOverVariables(step: Step): Results {
  const { operation, program } = step;
  const nameOf = (id: number): string => program.model.values[id].name;
  const [block, earlier] = [blockOf(step, 0), inputsByVariable(step)];
  const written = block.outputs.map(nameOf);
  const variables = written.filter((name) => earlier.has(name));
  const position = operation.inputNames?.indexOf('Condition') ?? -1;
  const condition = nameOf(operation.inputs[position] ?? refuse('it lacks the input Condition'));
  if (!variables.includes(condition)) refuse('its block never changes its condition');

  const initial = variables.flatMap((name) => earlier.get(name) ?? []);
  const results = loop(step, initial, (carried) => {
    for (const id of block.inputs) {
      const wire = carried[variables.indexOf(nameOf(id))];
      program.define(id, wire ?? refuse('its block reads a variable that nothing has written'));
    }
    const outputs = run(step, block);
    return [condition, ...variables].map((name) => outputs[written.indexOf(name)]);
  });
  return resultsByVariable(step, variables, results);
}

function loop(step: Step, initial: readonly Wire[], round: Iteration): Wire[] {
  const types = initial.map(typeOf);
  const [counter, proceeds] = (['int64', 'bool'] as const).map((type) => ({ type, shape: [] }));
  const carried = types.map((type) => ({ type }));
  const body = step.body([counter, proceeds, ...carried], () => {
    // The copies get the declared shapes, so that the body does not insist on them in each
    // iteration.
    const [condition, ...next] = round(carried.map((wire) => step.add('Identity', [wire])));
    if (!condition || next.map(typeOf).join() !== types.join()) {
      refuse('its block changes the type of what it carries');
    }
    return [step.reshape(condition, []), ...next];
  });
  const inputs = [undefined, step.reshape(step.input('Condition'), []), ...initial];
  const results = step.addWithResults(types.length, 'Loop', inputs, { body });
  return results.map((wire, i) => Object.assign(wire, { type: types[i] }));
}

type Branch = () => readonly Wire[];

export function ifElse(step: Step): Wire[] {
  const [whenTrue, whenFalse] = [0, 1].map((position) => () => run(step, blockOf(step, position)));
  return choose(step, step.input('Cond'), whenTrue, whenFalse);
}

/** If it is skipped, a variable keeps its value. One that has none is never read, so zeros do. */
export function conditionalBlock(step: Step): Results {
  if (!step.flag('is_scalar_condition')) refuse('its condition is not a single truth value');
  const block = blockOf(step, 0);
  if (block.inputs.length > 0) refuse('its block reads a variable that nothing has written');
  const { program } = step;
  const earlier = inputsByVariable(step);
  const written = block.outputs.map((id) => program.model.values[id].name);
  const skip: Branch = () =>
    block.outputs.map((id, i) => earlier.get(written[i]) ?? zerosLike(step, program.wireOf(id)));
  const results = choose(step, step.input('Cond'), () => run(step, block), skip);
  return resultsByVariable(step, written, results);
}

export function selectInput(step: Step): Wire[] {
  const choices = step.list('X');
  if (choices.length !== 2) refuse('it does not choose between two inputs');
  const [whenFalse, whenTrue] = choices.map((wire) => () => [wire]);
  return choose(step, step.input('Mask'), whenTrue, whenFalse);
}

function choose(step: Step, condition: Wire, whenTrue: Branch, whenFalse: Branch): Wire[] {
  const [first, second] = [step.body([], whenTrue), step.body([], whenFalse)];
  const [types, others] = [first, second].map(({ outputs }) => outputs.map(({ type }) => type));
  if (types.join() !== others.join()) refuse('its branches give different types');
  const branches = { then_branch: first, else_branch: second };
  const results = step.addWithResults(types.length, 'If', [step.cast(condition, 'bool')], branches);
  return results.map((wire, i) => Object.assign(wire, { type: types[i] }));
}

function zerosLike(step: Step, wire: Wire): Wire {
  const sizes = step.constant(shapeOf(wire).map((size) => size ?? 1));
  return step.add('Expand', [step.constant(0, typeOf(wire)), sizes]);
}
