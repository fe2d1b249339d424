import type { Wire } from '../nodes';
import { refuse, type Results } from '../row';
import type { Step } from '../step';
import { typeOf } from '../wires';
import { blockOf, inputsByVariable, resultsByVariable, run } from './blocks';

/** From the carried values to the next condition, followed by the next carried values. */
type Round = (carried: readonly Wire[]) => readonly Wire[];

/** PIR passes the carried values as its block's arguments. */
export function loopOverValues(step: Step): Wire[] {
  const [block, initial] = [blockOf(step, 0), step.list('X')];
  if (block.inputs.length !== initial.length) refuse('its block does not take what it carries');
  return loop(step, initial, (carried) => {
    block.inputs.forEach((id, i) => step.translator.define(id, carried[i]));
    return run(step, block);
  });
}

/** A ProgramDesc carries the outer variables that its block writes, the condition among them. */
export function loopOverVariables(step: Step): Results {
  const { operation, translator } = step;
  const nameOf = (id: number): string => translator.model.values[id].name;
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
      translator.define(id, wire ?? refuse('its block reads a variable that nothing has written'));
    }
    const outputs = run(step, block);
    return [condition, ...variables].map((name) => outputs[written.indexOf(name)]);
  });
  return resultsByVariable(step, variables, results);
}

function loop(step: Step, initial: readonly Wire[], round: Round): Wire[] {
  const types = initial.map(typeOf);
  const [counter, proceeds] = (['int64', 'bool'] as const).map((type) => ({ type, shape: [] }));
  const carried = types.map((type) => ({ type }));
  const body = step.body([counter, proceeds, ...carried], () => {
    // The copies get the declared shapes, so that the body does not insist on them in each round.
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
