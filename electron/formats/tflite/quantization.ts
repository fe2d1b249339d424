import { formatCount } from '../../contract/wording';
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import type { PropertyGroup } from '../../model/model';
import { binding, propertyGroup } from '../../model/properties';
import { readNumbers } from '../../model/tensor/derived';
import { formatFloat32 } from '../../model/tensor/format-values';
import { dequantizedTensor } from '../../model/tensor/quantized';
import { packedTensor, tensorOrError, type Tensor } from '../../model/tensor/tensor';
import type { Sampled } from './field-types';
import type { QuantizationTable, TensorTable } from './tables';

export function describeQuantization(tensor: TensorTable): PropertyGroup[] {
  if (!tensor.quantization) return [];
  const { scale, zeroPoint, min, max, details } = tensor.quantization;
  const isByChannel = scale !== undefined && scale.count > 1;
  return binding(
    propertyGroup('Quantization', [
      ['Scaled', details?.kind ?? (scale && (isByChannel ? 'by channel' : 'by tensor'))],
      ['Scale', listed(scale), scale && (() => vectorOf(scale, 'float32'))],
      ['Zero point', listed(zeroPoint), zeroPoint && (() => vectorOf(zeroPoint, 'int64'))],
      ['Channel axis', isByChannel ? channelAxis(tensor.shape, tensor.quantization) : undefined],
      ['Block size', details?.kind === 'custom' ? undefined : details?.blockSize],
      ['Minimum', listed(min)],
      ['Maximum', listed(max)],
    ]),
    (name) => !/^(Minimum|Maximum)$/.test(name),
  );
}

/** The tensors of the subgraph that hold the scales and zero points of this one. */
export function quantizationTensorsOf({ quantization }: TensorTable): number[] {
  const details = quantization?.details;
  return details && details.kind !== 'custom' ? [details.scales, details.zeroPoints] : [];
}

/** `tensorAt` gives another tensor of the subgraph. */
export function dequantized(
  codes: Tensor,
  quantization: QuantizationTable | undefined,
  tensorAt: (index: number) => Tensor,
): Tensor | undefined {
  const family = codes.elementType && ELEMENT_TYPES[codes.elementType].family;
  if (!quantization || (family !== 'int' && family !== 'uint')) return undefined;

  const { scale, zeroPoint, details } = quantization;
  if (details?.kind === 'by block') {
    // Blocks lie along the input channels, which come last.
    return tensorOrError(codes, () =>
      dequantizedTensor(codes, {
        scale: tensorAt(details.scales),
        zeroPoint: details.zeroPoints < 0 ? undefined : tensorAt(details.zeroPoints),
        axis: -1,
        blockSize: details.blockSize,
        elementType: 'float32',
      }),
    );
  }
  if (details || !scale) return undefined;
  return dequantizedTensor(codes, {
    scale: vectorOf(scale, 'float32'),
    zeroPoint: zeroPoint && vectorOf(zeroPoint, 'int64'),
    axis: channelAxis(codes.shape, quantization),
  });
}

/** Old converters gave a bias the axis of its filter. */
function channelAxis(shape: readonly number[], { axis }: QuantizationTable): number {
  return shape.length === 1 ? 0 : axis;
}

function listed(numbers: Sampled<number | bigint> | undefined): string | undefined {
  if (!numbers) return undefined;
  const { first, count } = numbers;
  const texts = first.map((each) => (typeof each === 'number' ? formatFloat32(each) : each));
  return texts.join(', ') + (count > first.length ? `, … (${formatCount(count)} in all)` : '');
}

function vectorOf({ count, bytes }: Sampled<unknown>, elementType: ElementType): Tensor {
  return packedTensor({ name: '', elementType, shape: [count], storage: '' }, bytes);
}

/** Before TFLite had int8, its converter wrote signed codes into uint8 tensors. */
export function asSigned(codes: Tensor, quantization: QuantizationTable | undefined): Tensor {
  const isSymmetric = quantization?.zeroPoint?.first.every((zero) => zero === 0n) ?? true;
  if (codes.elementType !== 'uint8' || !isSymmetric) return codes;
  const read: Tensor['read'] = (start, count) =>
    readNumbers(codes, start, count).map((code) => (code << 24) >> 24);
  return { ...codes, read };
}
