import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import { roundTo } from '../../model/tensor/small-floats';
import { elementCount } from '../../model/tensor/tensor';
import { producerOperator } from './quantized';
import { AGREEMENT } from './pairing';
import { isFloat } from './summary';
import type { Trace } from './trace';

/** Ratios above these, in dB, are all as good as a healthy layer of that precision gets. */
const QUANTIZED = 40;
const FLOAT16 = 60;

/** Smaller integer weights are tables and masks rather than codes. */
const MIN_CODES = 64;

/** The highest signal-to-noise ratio that tells anything, given the lowest precision in a trace. */
export function ceilingOf({ model, observations }: Trace): number {
  const types = new Set([...observations.values()].filter(isFloat).map((is) => is.elementType));
  for (const { layout, users } of model.values) {
    const isWeight = layout && users.length > 0 && layout.shape.length > 1;
    if (isWeight && elementCount(layout.shape) >= MIN_CODES) types.add(layout.elementType);
  }
  const quantizes = [...observations.keys()].some(
    (id) => producerOperator(model, model.values[id]) === 'quantize',
  );
  if (quantizes || [...types].some(isCoarse)) return QUANTIZED;
  return types.has('float16') || isWidenedFloat16(observations) ? FLOAT16 : AGREEMENT;
}

function isCoarse(type: ElementType | undefined): boolean {
  if (!type || type === 'bool' || type === 'string') return false;
  return type === 'bfloat16' || ELEMENT_TYPES[type].bits <= 8;
}

/** Devices compute in float16, and often hand their values over as float32. */
function isWidenedFloat16(observations: Trace['observations']): boolean {
  const isInexact = (number: number): boolean =>
    Number.isFinite(number * 256) && (number * 256) % 1 !== 0;
  const telling = [...observations.values()].filter(({ sample }) => sample.some(isInexact));
  const narrow = telling.filter(({ sample }) =>
    sample.every((number) => Object.is(roundTo('float16', number), number)),
  );
  return 2 * narrow.length > telling.length;
}
