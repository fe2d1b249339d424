import { createHash } from 'node:crypto';
import type { Job } from '../../contract/job';
import { eachChunk } from '../../model/tensor/chunks';
import type { Elements, Tensor } from '../../model/tensor/tensor';

/** The result of one pass over a tensor's data. */
export interface Scan {
  readonly nans: number;
  readonly infinities: number;
  /** A hash of the elements, if one was asked for. */
  readonly digest: string | undefined;
}

/** Throws an `InputError` if the data cannot be read. */
export function* scan(tensor: Tensor, isHashed: boolean): Job<Scan> {
  const hash = isHashed ? createHash('sha256') : undefined;
  let [nans, infinities] = [0, 0];
  yield* eachChunk(tensor, (elements) => {
    hash?.update(bytesOf(elements));
    if (!(elements instanceof Float64Array) || isAllFinite(elements)) return;
    for (const number of elements) {
      if (Number.isNaN(number)) nans++;
      else if (!Number.isFinite(number)) infinities++;
    }
  });
  return { nans, infinities, digest: hash?.digest('base64') };
}

function isAllFinite(numbers: Float64Array): boolean {
  for (let i = 0; i < numbers.length; i++) if (!Number.isFinite(numbers[i])) return false;
  return true;
}

function bytesOf(elements: Elements): string | Uint8Array {
  if (Array.isArray(elements)) return JSON.stringify(elements);
  return new Uint8Array(elements.buffer, elements.byteOffset, elements.byteLength);
}
