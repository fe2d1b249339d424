import type { ByteSource } from '../../../io/byte-source';
import { BLOCK_SIZES, type BlockType } from '../../../model/block-types';
import type { Tensor, TensorHeader } from '../../../model/tensor/tensor';
import { Block, type Decoder } from './block';
import * as codebooks from './codebooks';
import * as simple from './simple';
import * as superBlocks from './super-blocks';

const DECODERS: Record<BlockType, Decoder> = { ...simple, ...superBlocks, ...codebooks };

/** A tensor that reads as the real numbers of its blocks. Only those that are asked for are read. */
export function blockTensor(
  header: TensorHeader,
  type: BlockType,
  source: ByteSource,
  isLittleEndian: boolean,
): Tensor {
  const decode = DECODERS[type];
  const { elements, bytes } = BLOCK_SIZES[type];
  return {
    ...header,
    verify: source.verify,
    read(start, count, room) {
      const first = Math.floor(start / elements);
      const blocks = Math.ceil((start + count) / elements) - first;
      const block = new Block(source.read(first * bytes, blocks * bytes), isLittleEndian);
      const values = new Float32Array(blocks * elements);
      for (let i = 0; i < blocks; i++, block.start += bytes) decode(block, values, i * elements);

      const numbers =
        room && room.length >= count ? room.subarray(0, count) : new Float64Array(count);
      numbers.set(values.subarray(start % elements, (start % elements) + count));
      return numbers;
    },
  };
}
