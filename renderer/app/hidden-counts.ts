import type { HiddenCounts } from '$contract/picture/picture';
import { counted } from '$contract/wording';

/** "512 constants and 9 shape operations hidden"; empty if nothing is. */
export function describeHidden({ constants, shapeArithmetic, quantization }: HiddenCounts): string {
  const parts = [
    constants > 0 && counted(constants, 'constant'),
    shapeArithmetic > 0 && counted(shapeArithmetic, 'shape operation'),
    quantization > 0 && counted(quantization, 'quantization operation'),
  ].filter((part) => part !== false);
  const last = parts.pop();
  if (last === undefined) return '';
  return `${parts.length > 0 ? `${parts.join(', ')} and ` : ''}${last} hidden`;
}
