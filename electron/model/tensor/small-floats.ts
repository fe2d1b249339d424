import { ELEMENT_TYPES, type ElementType } from '../element-type';

interface FloatLayout {
  readonly exponentBits: number;
  readonly mantissaBits: number;
  readonly bias: number;
  /** Which bit patterns are not ordinary numbers. */
  readonly special: 'ieee' | 'all-ones-is-nan' | 'minus-zero-is-nan' | 'none';
}

const LAYOUTS: Partial<Record<ElementType, FloatLayout>> = {
  float16: { exponentBits: 5, mantissaBits: 10, bias: 15, special: 'ieee' },
  bfloat16: { exponentBits: 8, mantissaBits: 7, bias: 127, special: 'ieee' },
  float8_e5m2: { exponentBits: 5, mantissaBits: 2, bias: 15, special: 'ieee' },
  float8_e4m3fn: { exponentBits: 4, mantissaBits: 3, bias: 7, special: 'all-ones-is-nan' },
  float8_e4m3fnuz: { exponentBits: 4, mantissaBits: 3, bias: 8, special: 'minus-zero-is-nan' },
  float8_e5m2fnuz: { exponentBits: 5, mantissaBits: 2, bias: 16, special: 'minus-zero-is-nan' },
  float4_e2m1fn: { exponentBits: 2, mantissaBits: 1, bias: 1, special: 'none' },
};

const TABLES = new Map<ElementType, Float32Array>();

/** The number that each bit pattern stands for, in a float type that JavaScript lacks. */
export function smallFloatTable(type: ElementType): Float32Array | undefined {
  const decoder = TABLES.has(type) ? undefined : smallFloatDecoder(type);
  if (decoder) {
    const length = 2 ** ELEMENT_TYPES[type].bits;
    TABLES.set(
      type,
      Float32Array.from({ length }, (_, bits) => decoder(bits)),
    );
  }
  return TABLES.get(type);
}

export function smallFloatDecoder(type: ElementType): ((bits: number) => number) | undefined {
  // This one is a bare exponent, with no sign and no zero.
  if (type === 'float8_e8m0fnu') return (bits) => (bits === 0xff ? NaN : 2 ** (bits - 127));
  const layout = LAYOUTS[type];
  return layout && ((bits) => decode(bits, layout));
}

function decode(bits: number, { exponentBits, mantissaBits, bias, special }: FloatLayout): number {
  const signBit = 1 << (exponentBits + mantissaBits);
  const sign = bits & signBit ? -1 : 1;
  const magnitude = bits & (signBit - 1);
  const exponent = magnitude >> mantissaBits;
  const fraction = (magnitude & ((1 << mantissaBits) - 1)) / (1 << mantissaBits);

  if (special === 'ieee' && exponent === (1 << exponentBits) - 1) {
    return fraction === 0 ? sign * Infinity : NaN;
  }
  if (special === 'all-ones-is-nan' && magnitude === signBit - 1) return NaN;
  if (special === 'minus-zero-is-nan' && bits === signBit) return NaN;
  if (exponent === 0) return sign * fraction * 2 ** (1 - bias);
  return sign * (1 + fraction) * 2 ** (exponent - bias);
}

/** The bit pattern of a number that float16 holds exactly. */
export function float16Bits(number: number): number {
  if (Number.isNaN(number)) return 0x7e00;
  const sign = number < 0 || Object.is(number, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(number);
  if (magnitude === Infinity) return sign | 0x7c00;
  const exponent = Math.max(Math.floor(Math.log2(magnitude)), -14);
  return sign | (((exponent + 14) << 10) + magnitude * 2 ** (10 - exponent));
}

/** The nearest number that a float type can hold, as a model that computes in it would get. */
export function roundTo(type: ElementType | undefined, number: number): number {
  if (type === 'float32') return Math.fround(number);
  const layout = type && LAYOUTS[type];
  if (layout?.special !== 'ieee' || number === 0 || !Number.isFinite(number)) return number;
  const { bias, mantissaBits } = layout;
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(number))), 1 - bias);
  // Adding this pushes the bits below the type's last one out of a double, rounding ties to even.
  const shifter = 2 ** (exponent - mantissaBits + 52);
  const magnitude = Math.abs(number) + shifter - shifter;
  return Math.sign(number) * (magnitude < 2 ** (bias + 1) ? magnitude : Infinity);
}
