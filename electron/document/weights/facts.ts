import type { TensorFacts, TensorRef } from '../../contract/weights-api';
import type { Tensor } from '../../model/tensor/tensor';
import { formatType } from '../../model/value-type';

/** What the window needs to know of a tensor before it asks for its elements. */
export function factsOfLayout(
  ref: TensorRef,
  label: string,
  layout: Pick<Tensor, 'name' | 'elementType' | 'shape' | 'isSparse' | 'channelAxis'>,
): TensorFacts {
  const { name, elementType, shape, isSparse } = layout;
  const type = formatType({ kind: 'tensor', elementType, shape, isSparse }, 'short');
  const isComplex = elementType?.startsWith('complex');
  const content = elementType === 'string' ? 'text' : isComplex ? 'complex' : 'real';
  const firstLongAxis = shape.findIndex((size) => size > 1);
  const channelAxis = layout.channelAxis ?? Math.max(firstLongAxis, 0);
  return { ...ref, label, name, type, shape, content, channelAxis };
}
