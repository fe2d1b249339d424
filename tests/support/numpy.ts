// NumPy files of the tensors that arrays.ts states.
import { scratchFile } from './scratch';
import { zipOf } from './zip';

const DTYPES = {
  float16: ['<f2', Uint16Array],
  float32: ['<f4', Float32Array],
  float64: ['<f8', Float64Array],
  int32: ['<i4', Int32Array],
  int64: ['<i8', BigInt64Array],
  bool: ['|b1', Uint8Array],
};

/** A float16 is given as its bit pattern. */
export function npyBytes({ type, shape, values }) {
  const [descr, Elements] = DTYPES[type];
  const sizes = shape.map((size) => `${size},`).join('');
  const header = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const start = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, 'latin1');
  const data = Elements.from(values, type === 'int64' ? BigInt : Number);
  return Buffer.concat([start, new Uint8Array(data.buffer)]);
}

export function npzFile(name: string, tensors: Record<string, object>) {
  const entries = Object.entries(tensors).map(([key, each]) => [`${key}.npy`, npyBytes(each)]);
  return scratchFile(name, zipOf(Object.fromEntries(entries)));
}
