import { memoized } from '../../model/memoize';
import type { ValueType } from '../../model/value-type';

const hintOf = memoized((type: ValueType): ValueType => {
  if (type.kind === 'sequence') return { ...type, element: asHint(type.element) };
  return type.kind === 'tensor' ? { ...type, isHint: true } : type;
});

/**
 * Paddle works out a result's sizes anew in each run. Those that it declares may be of other
 * inputs, or of another result that shares the variable.
 */
export function asHint(type: ValueType | undefined): ValueType | undefined {
  return type && hintOf(type);
}
