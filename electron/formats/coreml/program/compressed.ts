// The dense values of the weights that `constexpr_` operations expand.
import { InputError } from '../../../io/input-error';
import type { MutableValue } from '../../../model/rows';
import { readNumbers, storedSize } from '../../../model/tensor/derived';
import { roundTo } from '../../../model/tensor/small-floats';
import { elementCount, tensorOrError, type TensorHeader } from '../../../model/tensor/tensor';
import { byOperator } from '../../../semantics/mapping';
import { affine, blockwise, cast, gathered, need, palette, paletteBits } from './expansion';
import { sparse, spread, widenedMask, type Given, type Reader } from './expansion';

/** A way to compress. Opening a model only asks for `method`; `reader` runs when values are wanted. */
interface Scheme {
  method(given: Given): string;
  readonly reader: (given: Given, shape: readonly number[]) => Reader;
  /** A scheme that stays sparse gives this mask, and the dense values where that is 1. */
  readonly mask?: (given: Given, shape: readonly number[]) => Reader;
}

const SCHEMES = byOperator<Scheme>({
  constexpr_cast: { method: (given) => `${need(given, 'source_val').elementType}`, reader: cast },
  constexpr_affine_dequantize: {
    method(given) {
      const isByChannel = elementCount(need(given, 'scale').shape) > 1;
      const { elementType } = need(given, 'quantized_data');
      return `${elementType} with ${isByChannel ? 'scales by channel' : 'a scale'}`;
    },
    reader: affine,
  },
  constexpr_blockwise_shift_scale: {
    method: (given) => `${need(given, 'data').elementType} with scales by block`,
    reader: blockwise,
  },
  constexpr_lut_to_dense: {
    method: (given) => `${paletteBits(given)}-bit palette`,
    reader: palette,
  },
  constexpr_sparse_to_dense: {
    method: (given) => given.get('nonzero_data')?.compression?.method ?? 'sparse with a mask',
    reader: sparse,
  },
  constexpr_lut_to_sparse: {
    method: (given) => `sparse ${paletteBits(given)}-bit palette`,
    mask: widenedMask,
    reader(given, shape) {
      const indices = spread(need(given, 'indices_mask'), need(given, 'indices_nonzero_data'));
      return palette(new Map(given).set('indices', indices), shape);
    },
  },
  constexpr_sparse_blockwise_shift_scale: {
    method: (given) => `sparse ${need(given, 'nonzero_data').elementType} with scales by block`,
    mask: (given) => (start, count) => readNumbers(need(given, 'data_mask'), start, count),
    reader(given) {
      const data = spread(need(given, 'data_mask'), need(given, 'nonzero_data'));
      return blockwise(new Map(given).set('data', data));
    },
  },
});

/** Gives its results their tensors, unless the operator is unknown or their shapes are. */
export function expand(operator: string, results: readonly MutableValue[], given: Given): void {
  const scheme = SCHEMES.get(operator);
  if (!scheme) return;
  const headers = results.flatMap((result) => headerOf(result, operator) ?? []);
  if (headers.length !== results.length || results.length !== (scheme.mask ? 2 : 1)) return;

  const { shape } = headers[0];
  const { mask, reader } = scheme;
  const readers = mask
    ? [
        () => mask(given, shape),
        () => gathered(reader(given, shape), mask(given, shape), elementCount(shape)),
      ]
    : [() => reader(given, shape)];
  const parts = [...given.values()];
  headers.forEach((header, i) => {
    results[i].tensor = tensorOrError(header, () => {
      const error = parts.find((part) => part.error)?.error;
      if (error) throw new InputError(error);
      // The parts count once, with the last result.
      const bytes = i === headers.length - 1 ? storedSize(parts) : 0;
      let read: Reader | undefined;
      return {
        ...header,
        compression: { method: scheme.method(given), bytes },
        read: (start, count) =>
          (read ??= readers[i]())(start, count).map((number) =>
            roundTo(header.elementType, number),
          ),
      };
    });
  });
}

function headerOf({ name, type }: MutableValue, operator: string): TensorHeader | undefined {
  if (type?.kind !== 'tensor' || !type.shape || type.shape.includes(null)) return undefined;
  const { elementType } = type;
  return { name, elementType, shape: type.shape.map(Number), storage: `expanded by ${operator}` };
}
