import type { Graph } from '../../../../model/model';
import type { Wire } from '../nodes';
import { refuse } from '../row';
import { shapeOf, typeOf, type Step } from '../step';

export function ifElse(step: Step): Wire[] {
  const [whenTrue, whenFalse] = [0, 1].map((position) => () => run(step, blockOf(step, position)));
  return branch(step, step.input('Cond'), whenTrue, whenFalse);
}

/** If it is skipped, a variable keeps its value. One that has none is never read, so zeros do. */
export function conditionalBlock(step: Step): Wire[] {
  if (!step.flag('is_scalar_condition')) refuse('its condition is not a single truth value');
  const { operation, translator } = step;
  const { values } = translator.model;
  const block = blockOf(step, 0);
  const written = block.outputs.map((id) => values[id].name);
  step.list('if skipped');
  const earlier = (name: string, i: number): Wire => {
    const id = operation.inputs.find((each) => values[each].name === name);
    return id === undefined
      ? zerosLike(step, translator.wireOf(block.outputs[i]))
      : translator.wireOf(id);
  };
  const results = branch(
    step,
    step.input('Cond'),
    () => run(step, block),
    () => written.map(earlier),
  );
  return step.results.map(({ name = '' }) => results[written.indexOf(name)] ?? {});
}

export function selectInput(step: Step): Wire[] {
  const choices = step.list('X');
  if (choices.length !== 2) refuse('it does not choose between two inputs');
  return branch(
    step,
    step.input('Mask'),
    () => [choices[1]],
    () => [choices[0]],
  );
}

function branch(
  step: Step,
  condition: Wire,
  whenTrue: () => Wire[],
  whenFalse: () => Wire[],
): Wire[] {
  const branches = { then_branch: step.body([], whenTrue), else_branch: step.body([], whenFalse) };
  const count = branches.then_branch.outputs.length;
  return step.addWithResults(count, 'If', [step.cast(condition, 'bool')], branches);
}

function blockOf({ operation, translator }: Step, position: number): Graph {
  return translator.model.graphs[operation.subgraphs[position]] ?? refuse('it lacks a block');
}

function run(step: Step, block: Graph): Wire[] {
  if (block.inputs.length > 0) refuse('its block reads a variable that nothing has written');
  step.nodes.push(...step.translator.translate(block));
  return block.outputs.map((id) => step.translator.wireOf(id));
}

function zerosLike(step: Step, wire: Wire): Wire {
  const sizes = step.constant(shapeOf(wire).map((size) => size ?? 1));
  return step.add('Expand', [step.constant(0, typeOf(wire)), sizes]);
}
