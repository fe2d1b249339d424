import { InputError } from '../../io/input-error';
import type { Model, Operation } from '../../model/model';
import type { ModelInput } from '../format';
import { runRulesOf } from './cost-rules';
import { recognise } from './format';
import { readPir } from './pir/read';
import { readProgram } from './program/read';

export function readPaddle(input: ModelInput): Model {
  const form = recognise(input);
  if (form === 'pickle') {
    throw new InputError(
      'it is a Python pickle, as Paddle writes for checkpoints and wrote for its earliest models; ' +
        'export an inference model with paddle.jit.save and open that',
    );
  }
  const model = form === 'pir' ? readPir(input) : readProgram(input);
  return {
    ...model,
    parameterRules: { hasVariables: true },
    runRules: runRulesOf(form === 'pir'),
    hasEffect: effectsOf(model),
  };
}

/** An operation works in place, or writes to a weight again, as an optimizer does. */
function effectsOf({ values }: Model): (operation: Operation) => boolean {
  return ({ operator, inputs, outputs }) => {
    const weights = inputs.flatMap((id) =>
      values[id]?.origin === 'weight' ? values[id].name : [],
    );
    return operator.name.endsWith('_') || outputs.some((id) => weights.includes(values[id]?.name));
  };
}
