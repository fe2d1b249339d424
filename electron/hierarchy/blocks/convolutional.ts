// The blocks of convolutional networks.
import type { ValueId } from '../../model/model';
import { activationAfter, activationEndingAt, fusedActivationOf } from './activations';
import { widths, type BlockRule, type Findings, type Match } from './block';
import { CONVERSIONS, VIEWS, anyOf, eitherWay, type Vertex } from './dataflow';
import { isPlain, isPointwise, layerAt, layerBefore, windowOf, type Layer } from './layers';

/** A pooling whose result scales every pixel is a global one, whatever its window. */
const MEANS = anyOf('globalAvgPool', 'adaptiveAvgPool', 'avgPool', 'reduceMean');
const PADDING = anyOf(CONVERSIONS, 'pad');

export const squeezeExcite: BlockRule = {
  anchors: anyOf('mul'),
  match(anchor, found) {
    const { flow } = found;
    for (const [x, gate] of eitherWay(anchor)) {
      const excite = layerBefore(flow.origin(gate, anyOf(VIEWS, 'expand')), found);
      if (!excite || !/sigmoid/i.test(excite.activation ?? '') || !isPointwise(excite)) continue;
      // A single gate for all channels is spatial attention.
      if (excite.outputs === 1) continue;
      const squeeze = layerBefore(excite.input, found);
      const mean = squeeze?.activation ? flow.source(squeeze.input, VIEWS) : undefined;
      if (!squeeze || !mean || !MEANS.has(mean.operator) || !flow.isSame(mean.inputs[0], x, VIEWS))
        continue;
      return {
        kind: 'squeeze-excite',
        inputs: [flow.origin(x)],
        last: anchor,
        describe: () => ({ detail: widths(squeeze.inputs, squeeze.outputs) }),
      };
    }
    return undefined;
  },
};

/** The convolution that gives a value, which may have been excited, activated or padded since. */
function convolutionBefore(
  value: ValueId,
  found: Findings,
): (Layer & { isExcited: boolean }) | undefined {
  const { flow } = found;
  const last = flow.source(value, PADDING);
  const excited = flow.source(activationEndingAt(last, found)?.input ?? last?.result);
  const excite = found.blockEndingAt(excited, 'squeeze-excite');
  const layer = layerBefore(excite?.inputs[0] ?? last?.result, found);
  return layer?.product.operator === 'conv'
    ? { ...layer, isExcited: excite !== undefined }
    : undefined;
}

/** Its last layer is linear, and narrows again. Looser forms are found in any MobileNetV1. */
export const invertedResidual: BlockRule = {
  anchors: anyOf('conv'),
  match(anchor, found) {
    const { flow } = found;
    const project = layerAt(anchor, found);
    if (!isPlain(project)) return undefined;
    const depthwise = convolutionBefore(project.input, found);
    const expand = depthwise?.isDepthwise ? convolutionBefore(depthwise.input, found) : undefined;
    if (!depthwise || !expand || !isPointwise(expand)) return undefined;
    // A definition without weights does not say how wide the input is.
    const { inputs, outputs: hidden = NaN } = expand;
    const { outputs = NaN } = project;
    if (!(hidden > (inputs ?? 0) && hidden > outputs)) return undefined;

    const sum = flow.next(project.last);
    const isResidual =
      sum?.operator === 'add' && sum.inputs.some((term) => flow.isSame(term, expand.input));
    const parts = [
      widths(inputs, hidden, outputs),
      windowOf(depthwise),
      depthwise.isExcited && 'SE',
    ];
    return {
      kind: 'inverted-residual',
      inputs: [flow.origin(expand.input)],
      last: isResidual ? sum : project.last,
      describe: () => ({ detail: parts.filter(Boolean).join(' · '), width: inputs }),
    };
  },
};

/** A depthwise convolution over an image, and a pointwise one that mixes its channels. */
export const separable: BlockRule = {
  anchors: anyOf('conv'),
  match(anchor, found) {
    const { flow } = found;
    const pointwise = layerAt(anchor, found);
    if (!pointwise || !isPointwise(pointwise)) return undefined;
    const isRescaling = (vertex: Vertex): boolean => vertex.isAffine && !found.blockAround(vertex);
    const depthwise = convolutionBefore(flow.origin(pointwise.input, isRescaling), found);
    const isOverImage = depthwise && depthwise.kernel.filter((size) => size > 1).length > 1;
    if (!isOverImage || !depthwise.isDepthwise) return undefined;
    const parts = [
      widths(pointwise.inputs, pointwise.outputs),
      windowOf(depthwise),
      depthwise.isExcited && 'SE',
    ];
    return {
      kind: 'separable',
      inputs: [flow.origin(depthwise.input, PADDING)],
      last: flow.end(pointwise.last, isRescaling),
      describe: () => ({
        detail: parts.filter(Boolean).join(' · '),
        width: pointwise.inputs,
        isDepthwise: true,
      }),
    };
  },
};

/** Whether a shortcut is the input itself, or its projection, perhaps after a pooling. */
function isShortcut(value: ValueId, input: ValueId, found: Findings): boolean {
  const { flow } = found;
  const projection = layerBefore(value, found);
  const pooled = anyOf(PADDING, 'avgPool', 'maxPool');
  return (
    flow.isSame(value, input, pooled) ||
    (isPlain(projection) && flow.isSame(projection.input, input, pooled))
  );
}

function residualBlock(sum: Vertex, chain: readonly Layer[], found: Findings): Match | undefined {
  const [first, second] = chain;
  const isBottleneck =
    chain.length === 3 && isPointwise(first) && !isPointwise(second) && isPointwise(chain[2]);
  const isBasic = chain.length === 2 && !isPointwise(second);
  if (
    (!isBottleneck && !isBasic) ||
    chain.some(({ isDepthwise }) => isDepthwise) ||
    !first.activation
  )
    return undefined;
  const stride = Math.max(...chain.flatMap(({ strides }) => strides));
  const sizes = widths(first.inputs, ...chain.slice(1).map(({ outputs }) => outputs));
  const detail = [sizes, windowOf({ ...second, strides: [stride] })].filter(Boolean).join(' · ');
  return {
    kind: isBottleneck ? 'bottleneck' : 'residual',
    inputs: [found.flow.origin(first.input, PADDING)],
    last: (fusedActivationOf(sum) ? undefined : activationAfter(sum, found)?.last) ?? sum,
    describe: () => ({ detail, width: first.inputs }),
  };
}

export const residual: BlockRule = {
  anchors: anyOf('add'),
  match(anchor, found) {
    for (const [branch, shortcut] of eitherWay(anchor)) {
      const chain: Layer[] = [];
      for (
        let layer = convolutionBefore(branch, found);
        layer && chain.length < 3;
        layer = convolutionBefore(layer.input, found)
      ) {
        chain.unshift(layer);
        const match =
          chain.length > 1 &&
          isShortcut(shortcut, layer.input, found) &&
          residualBlock(anchor, chain, found);
        if (match) return match;
      }
    }
    return undefined;
  },
};
