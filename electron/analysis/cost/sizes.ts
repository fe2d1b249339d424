import type { ValueType, Dimension } from '../../model/value-type';

/** All of a tensor's sizes, if they are all known. */
export function sizesIn(type: ValueType | undefined): readonly number[] | undefined {
  const shape = type?.kind === 'tensor' ? type.shape : undefined;
  const isKnown = (size: Dimension): size is number => typeof size === 'number' && size >= 0;
  return shape?.every(isKnown) ? shape : undefined;
}
