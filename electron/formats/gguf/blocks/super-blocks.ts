// Blocks of 256 elements, in groups of 16 or 32 whose own small scales multiply the block's.
import { UNEVEN_LEVELS, type Block, type Decoder } from './block';

/** Where the 2-bit codes of a group of 16 lie: 32 bytes hold 128 codes, a pair of bits at a time. */
function pairsOf(group: number): { offset: number; index: number } {
  return { offset: 32 * (group >> 3) + 16 * (group & 1), index: (group >> 1) & 3 };
}

/** 16 bytes of scales and minimums, 64 of codes, and then the block's two factors. */
export const Q2_K: Decoder = (block, out, to) => {
  for (let group = 0; group < 16; group++) {
    const scale = block.float16(80) * block.nibble(group, 0);
    const low = block.float16(82) * block.nibble(group, 1);
    const { offset, index } = pairsOf(group);
    for (let i = 0; i < 16; i++) {
      out[to + 16 * group + i] = scale * block.pair(16 + offset + i, index) - low;
    }
  }
};

/** 32 bytes of third bits, 64 of codes, 12 of 6-bit scales, and then the block's factor. */
export const Q3_K: Decoder = (block, out, to) => {
  for (let group = 0; group < 16; group++) {
    const lowBits = block.nibble(96 + (group & 7), group >> 3);
    const highBits = block.pair(104 + (group & 3), group >> 2);
    const scale = block.float16(108) * (lowBits + 16 * highBits - 32);
    const { offset, index } = pairsOf(group);
    for (let i = 0; i < 16; i++) {
      const third = block.bit(16 * (group & 1) + i, group >> 1);
      out[to + 16 * group + i] = scale * (block.pair(32 + offset + i, index) + 4 * third - 4);
    }
  }
};

/** Q4_K and Q5_K have two factors, then 12 bytes with each group's 6-bit scale and minimum. */
function sixBitFactor(block: Block, group: number, which: 0 | 1): number {
  const own = 4 + 4 * which + (group & 3);
  const factor =
    group < 4 ? block.byte(own) & 63 : block.nibble(8 + group, which) + 16 * block.pair(own, 3);
  return block.float16(2 * which) * factor;
}

export const Q4_K: Decoder = (block, out, to) => {
  for (let group = 0; group < 8; group++) {
    const [scale, low] = [sixBitFactor(block, group, 0), sixBitFactor(block, group, 1)];
    const codes = 16 + 32 * (group >> 1);
    for (let i = 0; i < 32; i++) {
      out[to + 32 * group + i] = scale * block.nibble(codes + i, group & 1) - low;
    }
  }
};

/** Q5_K is Q4_K with 32 bytes of fifth bits before the codes. */
export const Q5_K: Decoder = (block, out, to) => {
  for (let group = 0; group < 8; group++) {
    const [scale, low] = [sixBitFactor(block, group, 0), sixBitFactor(block, group, 1)];
    const codes = 48 + 32 * (group >> 1);
    for (let i = 0; i < 32; i++) {
      const code = block.nibble(codes + i, group & 1) + 16 * block.bit(16 + i, group);
      out[to + 32 * group + i] = scale * code - low;
    }
  }
};

/** 128 bytes of low bits, 64 of high bits, 16 signed scales, and then the block's factor. */
export const Q6_K: Decoder = (block, out, to) => {
  for (let group = 0; group < 16; group++) {
    const scale = block.float16(208) * block.int8(192 + group);
    const lowBits = 64 * (group >> 3) + 16 * (group & 3);
    const { offset, index } = pairsOf(group);
    for (let i = 0; i < 16; i++) {
      const code = block.nibble(lowBits + i, index >> 1) + 16 * block.pair(128 + offset + i, index);
      out[to + 16 * group + i] = scale * (code - 32);
    }
  }
};

/** The block's factor, the high and the low bits of 6-bit scales, and then 16 bytes a group. */
export const IQ4_XS: Decoder = (block, out, to) => {
  for (let group = 0; group < 8; group++) {
    const highBits = (block.uint16(2) >> (2 * group)) & 3;
    const scale =
      block.float16(0) * (block.nibble(4 + (group >> 1), group & 1) + 16 * highBits - 32);
    for (let i = 0; i < 32; i++) {
      const code = block.nibble(8 + 16 * group + (i & 15), i >> 4);
      out[to + 32 * group + i] = scale * UNEVEN_LEVELS[code];
    }
  }
};
