// NumPy's .npy file, version 1.
import type { Job } from '../contract/job';
import { ELEMENT_TYPES, type ElementType } from '../model/element-type';
import { subJob } from '../model/job';
import { eachChunk } from '../model/tensor/chunks';
import type { Elements, Tensor } from '../model/tensor/tensor';
import { canPack, pack, realTypeOf } from './pack';

interface Encoding {
  /** NumPy's code for the type. */
  readonly descr: string;
  readonly encode: (elements: Elements) => Uint8Array;
}

const MAGIC = Buffer.from('\x93NUMPY\x01\x00', 'latin1');
const ALIGNMENT = 64;

/** A type that NumPy lacks is written as the nearest one that holds each of its values. */
export function* writeNpy(tensor: Tensor, write: (bytes: Uint8Array) => void): Job<void> {
  const isText = tensor.elementType === 'string';
  const { descr, encode } = isText
    ? yield* subJob(textEncoding(tensor), 0, 0.5)
    : numberEncoding(tensor.elementType ?? 'float32');
  write(header(descr, tensor.shape));
  const writing = eachChunk(tensor, (elements) => write(encode(elements)));
  yield* subJob(writing, isText ? 0.5 : 0, 1);
}

function numberEncoding(type: ElementType): Encoding {
  const { family, bits } = ELEMENT_TYPES[type];
  if (type === 'bfloat16' || !canPack(realTypeOf(type))) {
    return numberEncoding(family === 'float' ? 'float32' : family === 'int' ? 'int8' : 'uint8');
  }
  // NumPy's letter for a family is its initial.
  const descr = `${bits > 8 ? '<' : '|'}${family[0]}${bits / 8}`;
  return { descr, encode: (elements) => pack(realTypeOf(type), elements) };
}

/** Every string takes the room of the longest, at four bytes a character. */
function* textEncoding(tensor: Tensor): Job<Encoding> {
  let width = 1;
  yield* eachChunk(tensor, (texts) => {
    for (const text of texts as string[]) width = Math.max(width, [...text].length);
  });
  return {
    descr: `<U${width}`,
    encode(texts) {
      const codes = new Uint32Array(texts.length * width);
      (texts as string[]).forEach((text, i) => {
        const characters = Array.from(text, (character) => character.codePointAt(0) ?? 0);
        codes.set(characters, i * width);
      });
      return new Uint8Array(codes.buffer);
    },
  };
}

function header(descr: string, shape: readonly number[]): Buffer {
  const sizes = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const text = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const before = MAGIC.length + 2;
  const length = Math.ceil((before + text.length + 1) / ALIGNMENT) * ALIGNMENT - before;
  const lengthBytes = Buffer.from([length & 0xff, length >> 8]);
  return Buffer.concat([MAGIC, lengthBytes, Buffer.from(`${text.padEnd(length - 1)}\n`)]);
}
