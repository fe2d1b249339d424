// What codes stand for, where they are not evenly spaced.
import codebooks from '../../../../resources/codebooks/gguf.json';
import { lazily } from '../../../model/lazily';

export const UNEVEN_LEVELS = Int8Array.from([
  -127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113,
]);

/** The coordinates of all its points, in a row. The table spells each by the index of its level. */
export function codebook(name: keyof typeof codebooks): () => Int8Array {
  const { levels, points } = codebooks[name];
  return lazily(() =>
    Int8Array.from(points.join('').replaceAll(' ', ''), (digit) => levels[Number(digit)]),
  );
}
