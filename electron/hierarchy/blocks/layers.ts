// A layer: a product with a stored weight, with the bias, normalization and activation after it.
import { memoized } from '../../model/memoize';
import type { ValueId } from '../../model/model';
import { layerSizesOf, type LayerSizes } from '../../semantics/layers';
import { activationAfter, activationEndingAt, fusedActivationOf } from './activations';
import { widths, type BlockRule, type Description, type Findings } from './block';
import { CONVERSIONS, VIEWS, anyOf, type Vertex } from './dataflow';

export const CONVOLUTIONS = anyOf('conv', 'convTranspose');
export const PRODUCTS = anyOf('matmul', 'einsum');
export const LAYERS = anyOf(CONVOLUTIONS, PRODUCTS, 'linear');

export interface Layer extends LayerSizes {
  readonly product: Vertex;
  readonly input: ValueId;
  readonly last: Vertex;
  readonly activation: string | undefined;
  readonly hasBatchNorm: boolean;
}

/** It mixes channels only, as a product of matrices does. */
export const isPointwise = ({ kernel, isDepthwise }: Layer): boolean =>
  !isDepthwise && kernel.every((size) => size === 1);

/** A pointwise layer without activation. */
export const isPlain = (layer: Layer | undefined): layer is Layer =>
  layer !== undefined && isPointwise(layer) && !layer.activation;

/** The operations that may lie between a layer's product and its activation. */
const isEpilogue = (vertex: Vertex): boolean => VIEWS.has(vertex.operator) || vertex.isAffine;

/** Several rules ask for those of one product. */
const sizesOfLayer = memoized((product: Vertex): LayerSizes | undefined => {
  const first = product.operator === 'einsum' ? product.input('values') : product.input('a');
  return product.node && layerSizesOf(product.node, first === undefined ? 0 : 1);
});

function sizesOf(product: Vertex | undefined): LayerSizes | undefined {
  const isLayer = product && LAYERS.has(product.operator) && product.inputs.length === 1;
  return isLayer ? sizesOfLayer(product) : undefined;
}

/** The layer that starts with a product, with as much after it as only serves it. */
export function layerAt(product: Vertex | undefined, found: Findings): Layer | undefined {
  const sizes = sizesOf(product);
  if (!product || !sizes) return undefined;
  const chain = [product];
  let activation = fusedActivationOf(product);
  while (!activation) {
    const next = found.flow.onlyUser(chain[chain.length - 1]);
    const around = found.blockAround(next);
    if (!next || !isEpilogue(next) || (around && !around.members.includes(product))) break;
    chain.push(next);
    activation = fusedActivationOf(next);
  }
  const after = activation ? undefined : activationAfter(chain[chain.length - 1], found);
  return {
    ...sizes,
    product,
    input: product.inputs[0],
    last: after?.last ?? chain.findLast(({ operator }) => !VIEWS.has(operator)) ?? product,
    activation: activation ?? after?.title,
    hasBatchNorm: chain.some(({ operator }) => operator === 'batchNorm'),
  };
}

/** The layer that gives a value, at most converted or rearranged. */
export function layerBefore(value: ValueId | undefined, found: Findings): Layer | undefined {
  const { flow } = found;
  const last = flow.source(value, VIEWS);
  const activation = activationEndingAt(last, found);
  const product = flow.source(activation?.input ?? last?.result, isEpilogue);
  const sizes = sizesOf(product);
  if (!last || !product || !sizes) return undefined;
  const whole = layerAt(product, found);
  if (whole?.last === last) return whole;
  // Others read a part of it too, or it goes on after this value.
  const title = activation?.title ?? fusedActivationOf(last) ?? fusedActivationOf(product);
  return {
    ...sizes,
    product,
    input: product.inputs[0],
    last,
    activation: title,
    hasBatchNorm: false,
  };
}

/** The layer that is all that reads an operation's result. */
export function layerAfter(vertex: Vertex, found: Findings): Layer | undefined {
  return layerAt(found.flow.next(vertex, VIEWS), found);
}

/** `3×3 /2`, or `k=3` over one axis, where a bare number would read as a width. */
export function windowOf({ kernel, strides }: Layer): string {
  const steps = strides.every((stride) => stride === strides[0]) ? strides.slice(0, 1) : strides;
  return `${kernel.length === 1 ? 'k=' : ''}${kernel.join('×')}${strides.some((stride) => stride > 1) ? ` /${steps.join('×')}` : ''}`;
}

function describe(layer: Layer): Description {
  const { product, inputs, outputs, isDepthwise, hasBatchNorm, activation } = layer;
  const after = [hasBatchNorm && 'BN', activation].filter(Boolean);
  if (!CONVOLUTIONS.has(product.operator)) {
    return {
      detail: [widths(inputs, outputs), ...after].filter(Boolean).join(' · '),
      width: inputs,
    };
  }
  const isTransposed = product.operator === 'convTranspose';
  const plain = product.scalar('isSeparable') ? 'Separable conv' : 'Conv';
  const name = isTransposed ? 'Transposed conv' : isDepthwise ? 'Depthwise conv' : plain;
  const channels = outputs === undefined ? '' : ` → ${outputs}`;
  const title = [`${name} ${windowOf(layer)}${channels}`, ...after].join(' · ');
  return { title, width: inputs, isDepthwise: isDepthwise && !isTransposed };
}

function layerRule(kind: 'convolution' | 'linear', anchors: BlockRule['anchors']): BlockRule {
  return {
    anchors,
    match(anchor, found) {
      const layer = layerAt(anchor, found);
      if (!layer) return undefined;
      const padding = found.flow.source(layer.input);
      const isPadded = padding?.operator === 'pad' && found.flow.next(padding) === anchor;
      const input = found.flow.origin(isPadded ? padding.inputs[0] : layer.input, CONVERSIONS);
      return { kind, inputs: [input], last: layer.last, describe: () => describe(layer) };
    },
  };
}

export const convolution = layerRule('convolution', CONVOLUTIONS);
export const linear = layerRule('linear', anyOf(PRODUCTS, 'linear'));
