// NumPy's .npy file, version 1.
import type { Job } from '../contract/job';
import { ELEMENT_TYPES, type ElementType } from '../model/element-type';
import { partOf } from '../model/job';
import { eachChunk } from '../model/tensor/chunks';
import { float16Bits } from '../model/tensor/small-floats';
import type { Elements, Tensor } from '../model/tensor/tensor';

interface Encoding {
  /** NumPy's code for the type. */
  readonly descr: string;
  readonly encode: (elements: Elements) => ArrayBufferView;
}

type NumberArray = new (numbers: Float64Array) => ArrayBufferView;

const MAGIC = Buffer.from('\x93NUMPY\x01\x00', 'latin1');
const ALIGNMENT = 64;

const numbers = (descr: string, Type: NumberArray): Encoding => ({
  descr,
  encode: (elements) => new Type(elements as Float64Array),
});
const unchanged = (descr: string): Encoding => ({
  descr,
  encode: (elements) => elements as ArrayBufferView,
});

const FLOAT32 = numbers('<f4', Float32Array);
const INT8 = numbers('|i1', Int8Array);
const UINT8 = numbers('|u1', Uint8Array);

const ENCODINGS: Partial<Record<ElementType, Encoding>> = {
  float64: unchanged('<f8'),
  float16: {
    descr: '<f2',
    encode: (elements) => Uint16Array.from(elements as Float64Array, float16Bits),
  },
  int64: unchanged('<i8'),
  int32: numbers('<i4', Int32Array),
  int16: numbers('<i2', Int16Array),
  uint64: unchanged('<u8'),
  uint32: numbers('<u4', Uint32Array),
  uint16: numbers('<u2', Uint16Array),
  bool: { ...UINT8, descr: '|b1' },
  complex64: { ...FLOAT32, descr: '<c8' },
  complex128: unchanged('<c16'),
};

/** A type that NumPy lacks is written as the nearest one that holds each of its values. */
export function* writeNpy(tensor: Tensor, write: (bytes: Uint8Array) => void): Job<void> {
  const isText = tensor.elementType === 'string';
  const { descr, encode } = isText
    ? yield* partOf(textEncoding(tensor), 0, 0.5)
    : numberEncoding(tensor.elementType ?? 'float32');
  write(header(descr, tensor.shape));
  const writing = eachChunk(tensor, (elements) => {
    const { buffer, byteOffset, byteLength } = encode(elements);
    write(new Uint8Array(buffer, byteOffset, byteLength));
  });
  yield* partOf(writing, isText ? 0.5 : 0, 1);
}

function numberEncoding(type: ElementType): Encoding {
  const { family } = ELEMENT_TYPES[type];
  return ENCODINGS[type] ?? (family === 'float' ? FLOAT32 : family === 'int' ? INT8 : UINT8);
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
      return codes;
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
