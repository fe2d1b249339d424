// A layer's weights are stored flat; their shapes follow from its other parameters.
import type Long from 'long';
import type { LayerProto } from '../messages';

type Size = Long | number | null | undefined;

const DEFAULT_KERNEL = [3, 3];

export interface WeightLayout {
  /** Undefined where the layer does not say. */
  readonly shape: number[] | undefined;
  /** The groups of a deconvolution's kernel, whose output channels are its second axis. */
  readonly transposedGroups?: number;
}

/** `name` is the field, dotted if it is an inner one. */
export function weightLayout(layer: LayerProto, name: string): WeightLayout {
  const shape = sizesOf(layer, name)?.map((size) => Number(size ?? 0));
  const { isDeconvolution, nGroups } = layer.convolution ?? {};
  if (!isDeconvolution || name === 'bias') return { shape };
  return { shape, transposedGroups: Number(nGroups ?? 0) || 1 };
}

function sizesOf(layer: LayerProto, name: string): Size[] | null | undefined {
  const { convolution, convolution3d, innerProduct, embedding, embeddingND, batchedMatmul } = layer;
  /** A bias has one element for each output channel. */
  const orBias = (outputs: Size, shape: Size[]): Size[] => (name === 'bias' ? [outputs] : shape);
  const perGroup = (channels: Size, groups: Size): number =>
    Number(channels ?? 0) / (Number(groups ?? 0) || 1);

  if (convolution) {
    const { outputChannels, kernelChannels, nGroups, kernelSize, isDeconvolution } = convolution;
    const channels = isDeconvolution
      ? [kernelChannels, perGroup(outputChannels, nGroups)]
      : [outputChannels, kernelChannels];
    return orBias(outputChannels, [
      ...channels,
      ...(kernelSize?.length ? kernelSize : DEFAULT_KERNEL),
    ]);
  }
  if (convolution3d) {
    const { outputChannels, inputChannels, nGroups, kernelDepth, kernelHeight, kernelWidth } =
      convolution3d;
    // The order of a transposed one's channels is not documented.
    if (convolution3d.isDeconvolution && name !== 'bias') return undefined;
    const kernel = [kernelDepth, kernelHeight, kernelWidth];
    return orBias(outputChannels, [outputChannels, perGroup(inputChannels, nGroups), ...kernel]);
  }
  const matrix = (outputs: Size, inputs: Size): Size[] => orBias(outputs, [outputs, inputs]);
  if (innerProduct) return matrix(innerProduct.outputChannels, innerProduct.inputChannels);
  if (embedding) return matrix(embedding.outputChannels, embedding.inputDim);
  if (embeddingND) return matrix(embeddingND.embeddingSize, embeddingND.vocabSize);
  if (batchedMatmul) {
    return matrix(
      batchedMatmul.weightMatrixSecondDimension,
      batchedMatmul.weightMatrixFirstDimension,
    );
  }

  const recurrent =
    layer.simpleRecurrent ?? layer.gru ?? layer.uniDirectionalLSTM ?? layer.biDirectionalLSTM;
  if (recurrent) {
    const { inputVectorSize, outputVectorSize } = recurrent;
    if (/weightMatrix$/i.test(name)) return [outputVectorSize, inputVectorSize];
    if (/recursionMatrix$/i.test(name)) return [outputVectorSize, outputVectorSize];
    return /Vector$/.test(name) ? [outputVectorSize] : undefined;
  }
  if (layer.batchnorm) return layer.batchnorm.channels ? [layer.batchnorm.channels] : undefined;
  if (layer.scale) return name === 'bias' ? layer.scale.shapeBias : layer.scale.shapeScale;
  if (layer.loadConstant?.shape?.length) return [1, 1, ...layer.loadConstant.shape];
  return (layer.bias ?? layer.loadConstantND)?.shape ?? layer.layerNormalization?.normalizedShape;
}
