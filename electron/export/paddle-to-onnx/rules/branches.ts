import type { Wire } from '../nodes';
import { refuse, type Results } from '../row';
import type { Step } from '../step';
import { shapeOf, typeOf } from '../wires';
import { blockOf, inputsByVariable, resultsByVariable, run } from './blocks';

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
  const { translator } = step;
  const earlier = inputsByVariable(step);
  const written = block.outputs.map((id) => translator.model.values[id].name);
  const skip: Branch = () =>
    block.outputs.map((id, i) => earlier.get(written[i]) ?? zerosLike(step, translator.wireOf(id)));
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
