import type { ByteSource } from '../../../io/byte-source';
import { packedSize, type ElementType } from '../../../model/element-type';
import type { PropertyGroup } from '../../../model/model';
import { binding, propertyGroup } from '../../../model/properties';
import { formatFloat32 } from '../../../model/tensor/format-values';
import { dequantizedTensor, scalarTensor } from '../../../model/tensor/quantized';
import { packedTensor, tensorOrError, type Tensor } from '../../../model/tensor/tensor';
import type { ValueTable } from './tables';

type Quantization = NonNullable<Extract<ValueTable, { kind: 'quantized' }>['quantization']>;

/** Four-bit codes are unsigned, with zero in their middle. */
const FOUR_BIT_ZERO = 8;

export function quantizationOf(content: ValueTable): Quantization | undefined {
  return content?.kind === 'quantized' ? content.quantization : undefined;
}

export function describeQuantization(quantization: Quantization | undefined): PropertyGroup[] {
  if (!quantization) return [];
  return binding(
    propertyGroup('Quantization', [
      ['Scaled', quantization.kind],
      ['Scale', 'scale' in quantization ? formatFloat32(quantization.scale) : undefined],
      ['Zero point', 'zeroPoint' in quantization ? quantization.zeroPoint : undefined],
      ['Channel axis', 'channelAxis' in quantization ? quantization.channelAxis : undefined],
      ['Group size', 'groupSize' in quantization ? quantization.groupSize : undefined],
    ]),
  );
}

/** `constant` gives the data of one of the graph's constants, where newer files keep the scales. */
export function dequantized(
  codes: Tensor,
  quantization: Quantization | undefined,
  constant: (index: number) => ByteSource,
): Tensor | undefined {
  if (quantization?.kind === 'by tensor') {
    const { scale, zeroPoint } = quantization;
    return dequantizedTensor(codes, {
      scale: scalarTensor(scale),
      zeroPoint: scalarTensor(zeroPoint),
    });
  }
  if (quantization?.kind !== 'by channel' && quantization?.kind !== 'by group') return undefined;

  const { scales, scaleConstant, channelAxis } = quantization;
  const isByGroup = quantization.kind === 'by group';
  return tensorOrError(codes, () => {
    const scale = scaleConstant
      ? vectorIn(constant(scaleConstant), isByGroup ? 'bfloat16' : 'float32')
      : vectorIn(scales, 'float32');
    const zeroPoint = scalarTensor(codes.elementType === 'uint4' ? FOUR_BIT_ZERO : 0);
    // Groups lie along the input channels, which come last.
    const layout = isByGroup
      ? { axis: -1, blockSize: quantization.groupSize }
      : { axis: channelAxis };
    return dequantizedTensor(codes, { scale, zeroPoint, elementType: 'float32', ...layout });
  });
}

function vectorIn(bytes: ByteSource, elementType: ElementType): Tensor {
  const shape = [Math.floor(bytes.size / packedSize(elementType, 1))];
  return packedTensor({ name: '', elementType, shape, storage: '' }, bytes);
}
