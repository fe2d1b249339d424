// A text has no weights, but its settings and the shapes of its blobs say how large they are.
import { finish } from '../../model/job';
import type { ParameterRules, RunRules } from '../../model/model';
import type { Model, Operation, OperationId, ValueId } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { byOperator } from '../../semantics/mapping';
import { isKnownType, typeOf } from './operators';
import { Settings } from './settings';
import type { Shape } from './shapes/rule';

interface Layer {
  readonly settings: Settings;
  /** A shape of unknown rank is `[NaN]`. */
  readonly inputs: readonly Shape[];
}

/** The elements of each of a layer's blobs, in order; NaN where they are not known. */
type Formula = (layer: Layer) => number[];

function channelsOf({ settings, inputs: [input] }: Layer): number {
  return input.at(settings.number('axis', 1)) ?? NaN;
}

function countFrom(shape: Shape, axis: number): number {
  return shape.length > axis ? elementCount(shape.slice(axis)) : NaN;
}

function withBias(weights: (layer: Layer) => number): Formula {
  return (layer) => {
    const outputs = layer.settings.number('num_output');
    const hasBias = layer.settings.number('bias_term', 1);
    return hasBias ? [outputs * weights(layer), outputs] : [outputs * weights(layer)];
  };
}

function kernelOf({ settings, inputs: [input] }: Layer): number {
  const axes = input.slice(settings.number('axis', 1)).length - 1;
  return axes > 0 ? elementCount(settings.byAxis('kernel', axes)) : NaN;
}

const convolution = withBias(
  (layer) => (channelsOf(layer) / layer.settings.number('group', 1)) * kernelOf(layer),
);

/** The factors or terms of a `Scale` or `Bias`, which a second input takes the place of. */
function broadcast({ settings, inputs: [input, given] }: Layer): number {
  if (given) return elementCount(given);
  const axes = settings.number('num_axes', 1);
  const sizes = input.slice(settings.number('axis', 1));
  return sizes.length < axes ? NaN : elementCount(axes < 0 ? sizes : sizes.slice(0, axes));
}

/** The position of a recurrent layer's static input, which lies between `cont` and any states. */
export const STATIC_INPUT = 2;

export function hasStaticInput(settings: Settings, inputCount: number, states: number): boolean {
  return inputCount > STATIC_INPUT + (settings.number('expose_hidden', 0) ? states : 0);
}

function recurrent(gates: number, states: number): Formula {
  return ({ settings, inputs }) => {
    const hidden = settings.number('num_output');
    const isStatic = hasStaticInput(settings, inputs.length, states);
    const fromStatic = isStatic ? [countFrom(inputs[STATIC_INPUT], 1)] : [];
    return [countFrom(inputs[0], 2), 1, ...fromStatic, hidden].map((read) => gates * hidden * read);
  };
}

function byChannel(usuallyShared: number): Formula {
  return (layer) => [
    layer.settings.number('channel_shared', usuallyShared) ? 1 : channelsOf(layer),
  ];
}

const FORMULAS = byOperator<Formula>({
  'Convolution DepthwiseConvolution Deconvolution': convolution,
  ConvolutionDepthwise: withBias(kernelOf),
  InnerProduct: withBias(({ settings, inputs }) =>
    countFrom(inputs[0], settings.number('axis', 1)),
  ),
  Embed: withBias(({ settings }) => settings.number('input_dim')),
  LSTM: recurrent(4, 2),
  RNN: (layer) => {
    const hidden = layer.settings.number('num_output');
    return [...recurrent(1, 1)(layer), hidden * hidden, hidden];
  },
  BatchNorm: (layer) => [channelsOf(layer), channelsOf(layer), 1],
  Scale: (layer) => [
    ...(layer.inputs.length === 1 ? [broadcast(layer)] : []),
    ...(layer.settings.number('bias_term', 0) ? [broadcast(layer)] : []),
  ],
  Bias: (layer) => (layer.inputs.length === 1 ? [broadcast(layer)] : []),
  PReLU: byChannel(0),
  Normalize: byChannel(1),
});

/** `weightless` has the layers for which no file gives blobs, with the names that they share them by. */
export function parameterRulesOf(
  weightless: ReadonlyMap<OperationId, readonly string[]>,
): ParameterRules {
  function countUnstored(model: Model): Map<OperationId, number> {
    const counts = new Map<OperationId, number>();
    if (weightless.size === 0 || !model.inferTypes) return counts;
    const typing = finish(model.inferTypes(model, { inputs: {}, symbols: {} }));
    const shapeOf = (id: ValueId): Shape => {
      const type = typing.typeOf(id);
      const shape = type?.kind === 'tensor' ? type.shape : undefined;
      return shape?.map((size) => Number(size ?? NaN)) ?? [NaN];
    };
    const training = new Set(findTraining(model));
    const shared = new Set(model.values.map(({ tensor }) => tensor?.place));
    for (const [id, names] of weightless) {
      if (training.has(id)) continue;
      const blobs = blobsOf(model.operations[id], shapeOf);
      const own = blobs.filter((_, i) => !names[i] || !shared.has(names[i]));
      for (const name of names) shared.add(name);
      counts.set(
        id,
        own.reduce((sum, count) => sum + count, 0),
      );
    }
    return counts;
  }
  return { hasVariables: true, countUnstored };
}

function blobsOf(operation: Operation, shapeOf: (id: ValueId) => Shape): number[] {
  const { operator, inputs } = operation;
  const type = typeOf(operator.name);
  if (type === 'Parameter') return [NaN];
  if (inputs.length === 0) return [];
  if (!isKnownType(type)) return [NaN];
  const layer = { settings: new Settings(operation), inputs: inputs.map(shapeOf) };
  const counts = FORMULAS.get(type)?.(layer) ?? [];
  return counts.map((count) => (Number.isSafeInteger(count) && count >= 0 ? count : NaN));
}

/** A run is of the `TEST` phase, unless the net has layers for `TRAIN` only. */
function findTraining({ operations }: Model): OperationId[] {
  const isTrain = ({ badge }: Operation): boolean => badge === 'TRAIN';
  const canTest = operations.some((each) => each.operator.kind === 'layer' && !isTrain(each));
  return canTest ? operations.filter(isTrain).map(({ id }) => id) : [];
}

/** Caffe runs every layer of a phase, whether or not anything reads it. */
export const runRules: RunRules = { findTraining, rootsOf: (_, graph) => graph.operations };
