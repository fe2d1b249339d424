// Types with one scale for a block's codes. Of 4-bit codes, all the low halves of the bytes come
// first, and then all the high ones.
import { smallFloatTable } from '../../../model/tensor/small-floats';
import { UNEVEN_LEVELS, type Block, type Decoder } from './block';

const FLOAT4 = smallFloatTable('float4_e2m1fn') as Float32Array;
const FLOAT8 = smallFloatTable('float8_e4m3fn') as Float32Array;

/** The code of element `i` among 32 whose bytes start at `offset`. */
function code(block: Block, offset: number, i: number): number {
  return block.nibble(offset + (i & 15), i >> 4);
}

/** The scale, and then 32 signed bytes. */
export const Q8_0: Decoder = (block, out, to) => {
  const scale = block.float16(0);
  for (let i = 0; i < 32; i++) out[to + i] = scale * block.int8(2 + i);
};

/** Q8_1 is Q8_0 with the codes' sum after the scale. */
export const Q8_1: Decoder = (block, out, to) => {
  const scale = block.float16(0);
  for (let i = 0; i < 32; i++) out[to + i] = scale * block.int8(4 + i);
};

/** A float32 scale, 256 signed bytes, and sums. */
export const Q8_K: Decoder = (block, out, to) => {
  const scale = block.float32(0);
  for (let i = 0; i < 256; i++) out[to + i] = scale * block.int8(4 + i);
};

export const Q4_0: Decoder = (block, out, to) => {
  const scale = block.float16(0);
  for (let i = 0; i < 32; i++) out[to + i] = scale * (code(block, 2, i) - 8);
};

export const Q4_1: Decoder = (block, out, to) => {
  const [scale, min] = [block.float16(0), block.float16(2)];
  for (let i = 0; i < 32; i++) out[to + i] = scale * code(block, 4, i) + min;
};

export const Q5_0: Decoder = (block, out, to) => {
  const [scale, fifthBits] = [block.float16(0), block.uint32(2)];
  for (let i = 0; i < 32; i++) {
    out[to + i] = scale * (code(block, 6, i) + 16 * ((fifthBits >>> i) & 1) - 16);
  }
};

export const Q5_1: Decoder = (block, out, to) => {
  const [scale, min, fifthBits] = [block.float16(0), block.float16(2), block.uint32(4)];
  for (let i = 0; i < 32; i++) {
    out[to + i] = scale * (code(block, 8, i) + 16 * ((fifthBits >>> i) & 1)) + min;
  }
};

/** The scale, and then values from −1 to 2, four to a byte. */
function twoBit(count: number): Decoder {
  return (block, out, to) => {
    const scale = block.float16(0);
    for (let i = 0; i < count; i++) out[to + i] = scale * (block.pair(2 + (i >> 2), i & 3) - 1);
  };
}

export const Q2_0 = twoBit(64);
export const PQ2_0 = twoBit(128);

/** The scale, and then 128 signs. */
export const Q1_0: Decoder = (block, out, to) => {
  const scale = block.float16(0);
  for (let i = 0; i < 128; i++) out[to + i] = block.bit(2 + (i >> 3), i & 7) ? scale : -scale;
};

export const IQ4_NL: Decoder = (block, out, to) => {
  const scale = block.float16(0);
  for (let i = 0; i < 32; i++) out[to + i] = scale * UNEVEN_LEVELS[code(block, 2, i)];
};

/** A bare exponent, and then 4-bit floats. */
export const MXFP4: Decoder = (block, out, to) => {
  const scale = 2 ** (block.byte(0) - 127);
  for (let i = 0; i < 32; i++) out[to + i] = scale * FLOAT4[code(block, 1, i)];
};

/** Four unsigned 8-bit floats, each the scale of 16 4-bit floats. NaN counts as 0. */
export const NVFP4: Decoder = (block, out, to) => {
  for (let group = 0; group < 4; group++) {
    const scale = FLOAT8[block.byte(group) & 127] || 0;
    for (let i = 0; i < 16; i++) {
      out[to + 16 * group + i] = scale * FLOAT4[block.nibble(4 + 8 * group + (i & 7), i >> 3)];
    }
  }
};

/** 256 values of −1, 0 or 1 in two bits each, and then the scale. */
export const TQ2_0: Decoder = (block, out, to) => {
  const scale = block.float16(64);
  for (let i = 0; i < 256; i++) {
    out[to + i] = scale * (block.pair(32 * (i >> 7) + (i & 31), (i >> 5) & 3) - 1);
  }
};

const TERNARY_RUNS = [
  { offset: 0, bytes: 32, digits: 5 },
  { offset: 32, bytes: 16, digits: 5 },
  { offset: 48, bytes: 4, digits: 4 },
];

/** TQ1_0 has digits of base 3, each byte a fraction of 256 that spells several. */
export const TQ1_0: Decoder = (block, out, to) => {
  const scale = block.float16(52);
  let at = to;
  for (const { offset, bytes, digits } of TERNARY_RUNS) {
    for (let digit = 0, shift = 1; digit < digits; digit++, shift *= 3) {
      for (let i = 0; i < bytes; i++) {
        const fraction = (block.byte(offset + i) * shift) & 255;
        out[at++] = scale * (((3 * fraction) >> 8) - 1);
      }
    }
  }
};
