// Blocks of 256 elements whose codes each pick a point of 4 or 8 values from a codebook. They are
// gone through in 32 runs of 8 values, and every four runs are a group.
import { codebook, type Block, type Decoder } from './block';

const RUNS = 32;
/** The 1-bit types move a whole run up or down by this much. */
const SHIFT = 0.125;

const BOOKS = {
  IQ1: codebook('IQ1_S'),
  IQ2_XXS: codebook('IQ2_XXS'),
  IQ2_XS: codebook('IQ2_XS'),
  IQ2_S: codebook('IQ2_S'),
  IQ3_XXS: codebook('IQ3_XXS'),
  IQ3_S: codebook('IQ3_S'),
};

/** Writes a point of `size` values. Each bit of `signs` negates one. */
function pointWriter(book: Int8Array, size: number, out: Float32Array) {
  return (to: number, point: number, scale: number, signs: number): void => {
    for (let i = 0; i < size; i++) {
      out[to + i] = scale * book[size * point + i] * (1 - 2 * ((signs >> i) & 1));
    }
  };
}

/** Seven signs are stored, and the eighth makes the number of negative values even. */
function withEighthSign(bits: number): number {
  const seven = bits & 127;
  let parity = seven ^ (seven >> 4);
  parity ^= parity >> 2;
  return seven | (((parity ^ (parity >> 1)) & 1) << 7);
}

/** The scale in IQ2_XS and IQ2_S: four bits for every two runs. */
function halfGroupScale(block: Block, offset: number, run: number): number {
  return (block.float16(0) * (block.nibble(offset + (run >> 2), (run >> 1) & 1) + 0.5)) / 4;
}

/** Each group has four codes, and then a word with their signs and its scale. */
export const IQ2_XXS: Decoder = (block, out, to) => {
  const write = pointWriter(BOOKS.IQ2_XXS(), 8, out);
  for (let run = 0; run < RUNS; run++) {
    const group = 2 + 8 * (run >> 2);
    const word = block.uint32(group + 4);
    const scale = (block.float16(0) * ((word >>> 28) + 0.5)) / 4;
    const signs = withEighthSign(word >>> (7 * (run & 3)));
    write(to + 8 * run, block.byte(group + (run & 3)), scale, signs);
  }
};

/** Each run has a 9-bit code and its signs in two bytes. The scales follow. */
export const IQ2_XS: Decoder = (block, out, to) => {
  const write = pointWriter(BOOKS.IQ2_XS(), 8, out);
  for (let run = 0; run < RUNS; run++) {
    const word = block.uint16(2 + 2 * run);
    write(to + 8 * run, word & 511, halfGroupScale(block, 66, run), withEighthSign(word >> 9));
  }
};

/** The low bytes of 10-bit codes, the signs, the codes' high bits, and the scales. */
export const IQ2_S: Decoder = (block, out, to) => {
  const write = pointWriter(BOOKS.IQ2_S(), 8, out);
  for (let run = 0; run < RUNS; run++) {
    const point = block.byte(2 + run) + 256 * block.pair(66 + (run >> 2), run & 3);
    write(to + 8 * run, point, halfGroupScale(block, 74, run), block.byte(34 + run));
  }
};

/** Two codes a run, and then for each group a word with its signs and its scale. */
export const IQ3_XXS: Decoder = (block, out, to) => {
  const write = pointWriter(BOOKS.IQ3_XXS(), 4, out);
  for (let run = 0; run < RUNS; run++) {
    const word = block.uint32(66 + 4 * (run >> 2));
    const scale = (block.float16(0) * ((word >>> 28) + 0.5)) / 2;
    const signs = withEighthSign(word >>> (7 * (run & 3)));
    write(to + 8 * run, block.byte(2 + 2 * run), scale, signs);
    write(to + 8 * run + 4, block.byte(3 + 2 * run), scale, signs >> 4);
  }
};

/** The low bytes of 9-bit codes, two a run; their high bits; the signs; and the groups' scales. */
export const IQ3_S: Decoder = (block, out, to) => {
  const write = pointWriter(BOOKS.IQ3_S(), 4, out);
  for (let code = 0; code < 2 * RUNS; code++) {
    const group = code >> 3;
    const scale = block.float16(0) * (2 * block.nibble(106 + (group >> 1), group & 1) + 1);
    const point = block.byte(2 + code) + 256 * block.bit(66 + group, code & 7);
    write(to + 4 * code, point, scale, block.nibble(74 + (code >> 1), code & 1));
  }
};

/** The low bytes of 11-bit codes, and then for each group their high bits, its scale and shift. */
export const IQ1_S: Decoder = (block, out, to) => {
  const book = BOOKS.IQ1();
  for (let run = 0; run < RUNS; run++) {
    const word = block.uint16(34 + 2 * (run >> 2));
    const scale = block.float16(0) * (2 * ((word >> 12) & 7) + 1);
    const shift = word >> 15 ? -SHIFT : SHIFT;
    const point = block.byte(2 + run) + 256 * ((word >> (3 * (run & 3))) & 7);
    for (let i = 0; i < 8; i++) out[to + 8 * run + i] = scale * (book[8 * point + i] + shift);
  }
};

/**
 * The low bytes of 11-bit codes; each run's high bits and shift; and four words of 3-bit scales,
 * whose top bits together are the block's factor.
 */
export const IQ1_M: Decoder = (block, out, to) => {
  const book = BOOKS.IQ1();
  const words = [48, 50, 52, 54].map((offset) => block.uint16(offset));
  const factor = block.half(words.reduce((bits, word, i) => bits | ((word >> 12) << (4 * i)), 0));
  for (let run = 0; run < RUNS; run++) {
    const scale = factor * (2 * ((words[run >> 3] >> (3 * ((run >> 1) & 3))) & 7) + 1);
    const high = block.nibble(32 + (run >> 1), run & 1);
    const shift = high >> 3 ? -SHIFT : SHIFT;
    const point = block.byte(run) + 256 * (high & 7);
    for (let i = 0; i < 8; i++) out[to + 8 * run + i] = scale * (book[8 * point + i] + shift);
  }
};
