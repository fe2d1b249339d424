import { InputError } from '../../io/input-error';
import type { Model, Operation } from '../../model/model';
import type { ModelInput } from '../format';
import { countMacs, parameterRules, runRulesOf } from './cost-rules';
import { dequantize } from './dequantize';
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
  const costRules = { countMacs, parameterRules, runRules: runRulesOf(form === 'pir') };
  return { ...model, ...costRules, dequantize, hasEffect: effectsOf(model) };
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
