/** Types that keep a fixed number of elements in a block of bytes, together with their scales. */
export const BLOCK_SIZES = {
  Q8_0: { elements: 32, bytes: 34 },
  Q8_1: { elements: 32, bytes: 36 },
  Q5_0: { elements: 32, bytes: 22 },
  Q5_1: { elements: 32, bytes: 24 },
  Q4_0: { elements: 32, bytes: 18 },
  Q4_1: { elements: 32, bytes: 20 },
  Q2_0: { elements: 64, bytes: 18 },
  PQ2_0: { elements: 128, bytes: 34 },
  Q1_0: { elements: 128, bytes: 18 },
  Q8_K: { elements: 256, bytes: 292 },
  Q6_K: { elements: 256, bytes: 210 },
  Q5_K: { elements: 256, bytes: 176 },
  Q4_K: { elements: 256, bytes: 144 },
  Q3_K: { elements: 256, bytes: 110 },
  Q2_K: { elements: 256, bytes: 84 },
  IQ4_NL: { elements: 32, bytes: 18 },
  IQ4_XS: { elements: 256, bytes: 136 },
  IQ3_S: { elements: 256, bytes: 110 },
  IQ3_XXS: { elements: 256, bytes: 98 },
  IQ2_S: { elements: 256, bytes: 82 },
  IQ2_XS: { elements: 256, bytes: 74 },
  IQ2_XXS: { elements: 256, bytes: 66 },
  IQ1_M: { elements: 256, bytes: 56 },
  IQ1_S: { elements: 256, bytes: 50 },
  TQ2_0: { elements: 256, bytes: 66 },
  TQ1_0: { elements: 256, bytes: 54 },
  MXFP4: { elements: 32, bytes: 17 },
  NVFP4: { elements: 64, bytes: 36 },
} as const;

export type BlockType = keyof typeof BLOCK_SIZES;

export function isBlockType(type: string): type is BlockType {
  return Object.hasOwn(BLOCK_SIZES, type);
}
