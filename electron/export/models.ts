// The models that can be written from a model. Their writers are loaded only when they are used.
import type { ConversionChoices } from '../contract/saving';
import { InputError } from '../io/input-error';
import type { Model } from '../model/model';
import type { Conversion } from './paddle-to-onnx/conversion';
import type { CutOut } from './subgraph/subgraph';

export function canBeCut({ format, source }: Model): boolean {
  return format === 'onnx' && source !== undefined;
}

export function canBeConverted({ format }: Model): boolean {
  return format === 'paddle';
}

export function canBeRun(model: Model): boolean {
  return (canBeCut(model) || canBeConverted(model)) && model.operations.length > 0;
}

/** Throws an `InputError` that says why a model cannot be run, and what to do instead. */
export function checkRunnable(model: Model, name: string): void {
  if (canBeRun(model)) return;
  if (model.operations.length === 0) throw new InputError(`${name} has no operations to run`);
  throw new InputError(
    `only ONNX and Paddle models run here, and ${name} is ${model.formatLabel}; run it elsewhere, and give its values as a .npz dump`,
  );
}

export async function loadCutter(model: Model): Promise<CutOut> {
  const source = canBeCut(model) && model.source;
  if (!source) throw new InputError(`no part can be cut from ${model.formatLabel}`);
  return (await import('./subgraph/cut')).cutterOf(model, source.bytes, source.folder);
}

/** Converts a model to ONNX, of an opset within `OPSETS`. */
export async function convert(model: Model, choices: ConversionChoices): Promise<Conversion> {
  if (!canBeConverted(model)) {
    throw new InputError(`there is no conversion from ${model.formatLabel}`);
  }
  return (await import('./paddle-to-onnx/convert')).convertPaddle(model, choices);
}
