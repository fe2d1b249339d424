import { InputError } from '../../io/input-error';
import type { Model } from '../../model/model';
import type { ModelInput } from '../format';
import { parameterRules, runRulesOf } from './cost-rules';
import { dequantize } from './dequantize';
import { effectsOf } from './effects';
import { countMacs } from './macs';
import { readPir } from './pir/read';
import { readProgram } from './program/read';
import { recognise } from './recognise';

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
