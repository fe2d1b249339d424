// A text has no weights, but its settings and the shapes of its blobs say how large they are.
import { NO_ASSUMPTIONS } from '../../contract/assumptions';
import { finish } from '../../model/job';
import type { ParameterRules, RunRules, Model, Operation, OperationId } from '../../model/model';
import { multiply, product } from '../../model/sizes/arithmetic';
import type { Size } from '../../model/sizes/expression';
import { known, unlessUnknown } from '../../semantics/errors';
import { factOfType } from '../../semantics/facts';
import { byOperator } from '../../semantics/mapping';
import { Node } from '../../semantics/node';
import { inferTypes } from '../../semantics/shapes/infer';
import { productsPerInput, productsPerResult } from '../../semantics/shapes/rules/convolution';
import { ownAxis } from './adapters';
import { staticInput } from './mapping';
import { isKnownType, typeOf } from './operators';

/** The elements of each of a layer's blobs, in order. */
type Formula = (layer: Node) => Size[];

/** The input's sizes from the layer's axis on. */
const ownSizes = (layer: Node): Size[] => known(layer.shape(0)).slice(ownAxis(layer, 1));

const channelsOf = (layer: Node): Size => ownSizes(layer)[0];

function withBias(weights: (layer: Node, outputs: number) => Size): Formula {
  return (layer) => {
    const outputs = layer.positive('num_output');
    const count = unlessUnknown(() => weights(layer, outputs)) ?? null;
    return layer.flag('bias_term', layer.flag('biasterm', true)) ? [count, outputs] : [count];
  };
}

/** The factors or terms of a `Scale` or `Bias`, which a second input takes the place of. */
function broadcast(layer: Node): Size {
  if (layer.inputCount > 1) return product(known(layer.shape(1)));
  const axes = layer.int('num_axes', 1);
  return axes === 0 ? 1 : product(ownSizes(layer).slice(0, axes < 0 ? undefined : axes));
}

function recurrent(gates: number, states: number): Formula {
  return (layer) => {
    const [hidden, fixed] = [layer.positive('num_output'), staticInput(layer, states)];
    const features = product(known(layer.shape(0)).slice(2));
    const reads = [features, 1, ...(fixed ? [product(fixed.slice(1))] : []), hidden];
    return reads.map((read) => multiply(gates * hidden, read));
  };
}

function byChannel(isUsuallyShared: boolean): Formula {
  return (layer) => [layer.flag('channel_shared', isUsuallyShared) ? 1 : channelsOf(layer)];
}

const FORMULAS = byOperator<Formula>({
  'Convolution DepthwiseConvolution ConvolutionDepthwise': withBias((layer, outputs) =>
    multiply(outputs, productsPerResult(known(layer.shared))),
  ),
  Deconvolution: withBias((layer) =>
    multiply(channelsOf(layer), productsPerInput(known(layer.shared))),
  ),
  InnerProduct: withBias((layer, outputs) => product([outputs, ...ownSizes(layer)])),
  Embed: withBias((layer, outputs) => outputs * layer.positive('input_dim')),
  LSTM: recurrent(4, 2),
  RNN: (layer) => {
    const hidden = layer.positive('num_output');
    return [...recurrent(1, 1)(layer), hidden * hidden, hidden];
  },
  BatchNorm: (layer) => [channelsOf(layer), channelsOf(layer), 1],
  Scale: (layer) => [
    ...(layer.inputCount === 1 ? [broadcast(layer)] : []),
    ...(layer.flag('bias_term') ? [broadcast(layer)] : []),
  ],
  Bias: (layer) => (layer.inputCount === 1 ? [broadcast(layer)] : []),
  PReLU: byChannel(false),
  Normalize: byChannel(true),
});

/** `weightless` has the layers for which no file gives blobs, with the names that they share them by. */
export function parameterRulesOf(
  weightless: ReadonlyMap<OperationId, readonly string[]>,
): ParameterRules {
  function countUnstored(model: Model): Map<OperationId, number> {
    const counts = new Map<OperationId, number>();
    if (weightless.size === 0) return counts;
    const typing = finish(inferTypes(model, NO_ASSUMPTIONS));
    const training = new Set(findTraining(model));
    const shared = new Set(model.values.map(({ tensor }) => tensor?.place));
    for (const [id, names] of weightless) {
      if (training.has(id)) continue;
      const layer = Node.of(model, model.operations[id], (each) => factOfType(typing.typeOf(each)));
      const blobs = blobsOf(layer);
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

/** NaN for a blob whose size is not known. */
function blobsOf(layer: Node): number[] {
  const { operator, inputs } = layer.operation;
  const type = typeOf(operator.name);
  if (type === 'Parameter') return [NaN];
  if (inputs.length === 0) return [];
  if (!isKnownType(type)) return [NaN];
  const counts = unlessUnknown(() => FORMULAS.get(type)?.(layer) ?? []) ?? [null];
  return counts.map((count) =>
    Number.isSafeInteger(count) && Number(count) >= 0 ? Number(count) : NaN,
  );
}

/** A run is of the `TEST` phase, unless the net has layers for `TRAIN` only. */
function findTraining({ operations }: Model): OperationId[] {
  const isTrain = ({ badge }: Operation): boolean => badge === 'TRAIN';
  const canTest = operations.some((each) => each.operator.kind === 'layer' && !isTrain(each));
  return canTest ? operations.filter(isTrain).map(({ id }) => id) : [];
}

/** Caffe runs every layer of a phase, whether or not anything reads it. */
export const runRules: RunRules = { findTraining, rootsOf: (_, graph) => graph.operations };
