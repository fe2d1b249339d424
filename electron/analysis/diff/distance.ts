import type { Job } from '../../contract/job';
import { CHUNK, isComplex, verify } from '../../model/tensor/chunks';
import { elementCount, type Elements, type Tensor } from '../../model/tensor/tensor';
import { both, type Both } from './both';

/** How far the elements of one tensor lie from those of another. */
export interface Distance {
  readonly changed: number;
  /** Infinite where text differs, or a number became NaN or infinite. */
  readonly largest: number;
  /** This and the next are of the finite elements, and null where those do not define them. */
  readonly cosine: number | null;
  /** The signal-to-noise ratio in decibels, with the earlier tensor as the signal. */
  readonly signalToNoise: number | null;
}

/** Compares tensors of one size, both complex or neither. Throws if one cannot be read. */
export function* distanceBetween(tensors: Both<Tensor>): Job<Distance> {
  for (const tensor of tensors) yield* verify(tensor);
  const total = elementCount(tensors[0].shape);
  const rooms = both(() => new Float64Array(Math.min(CHUNK, total)));
  const sums = new Sums();
  for (let start = 0; start < total; start += CHUNK) {
    if (start > 0) yield start / total;
    const count = Math.min(CHUNK, total - start);
    const [before, after] = both((side) => tensors[side].read(start, count, rooms[side]));
    const areDoubles = before instanceof Float64Array && after instanceof Float64Array;
    if (!areDoubles) sums.addExact(before, after);
    else if (isComplex(tensors[0])) sums.addComplex(before, after);
    else sums.add(before, after);
  }
  return sums.distance;
}

class Sums {
  private changed = 0;
  private largest = 0;
  private product = 0;
  private signal = 0;
  private result = 0;
  private noise = 0;

  get distance(): Distance {
    const { changed, largest, product, signal, result, noise } = this;
    // The roots would round the cosine of equal tensors to just under 1.
    const cosine = product / (noise === 0 ? signal : Math.sqrt(signal) * Math.sqrt(result));
    const signalToNoise = 10 * Math.log10(signal / noise);
    return {
      changed,
      largest,
      cosine: Number.isFinite(cosine) ? Math.min(Math.max(cosine, -1), 1) : null,
      signalToNoise: Number.isFinite(signalToNoise) ? signalToNoise : null,
    };
  }

  add(before: Float64Array, after: Float64Array): void {
    let { changed, largest, product, signal, result, noise } = this;
    for (let i = 0; i < before.length; i++) {
      const old = before[i];
      const now = after[i];
      const difference = Math.abs(now - old);
      if (difference < Infinity) {
        if (difference > 0) changed++;
        if (difference > largest) largest = difference;
        product += old * now;
        signal += old * old;
        result += now * now;
        noise += difference * difference;
      } else if (!Object.is(old, now)) {
        changed++;
        largest = Infinity;
      }
    }
    Object.assign(this, { changed, largest, product, signal, result, noise });
  }

  /** The sums go by real and imaginary parts, but two of those are one element. */
  addComplex(before: Float64Array, after: Float64Array): void {
    const { changed } = this;
    this.add(before, after);
    this.changed = changed;
    const gapAt = (i: number): number =>
      Object.is(before[i], after[i]) ? 0 : after[i] - before[i];
    for (let i = 0; i < before.length; i += 2) {
      const difference = Math.hypot(gapAt(i), gapAt(i + 1));
      if (difference !== 0) this.changed++;
      if (difference > this.largest) this.largest = difference;
    }
  }

  /** Text, and integers that a double may not tell apart. */
  addExact(before: Elements, after: Elements): void {
    const numbers = both(() => new Float64Array(before.length));
    for (let i = 0; i < before.length; i++) {
      const [old, now] = [before[i], after[i]];
      const isText = typeof old === 'string' || typeof now === 'string';
      if (!isText) [numbers[0][i], numbers[1][i]] = [Number(old), Number(now)];
      if (old === now || numbers[0][i] !== numbers[1][i]) continue;
      const areIntegers = typeof old === 'bigint' && typeof now === 'bigint';
      if (!isText && !areIntegers) continue;
      this.changed++;
      this.largest = Math.max(this.largest, areIntegers ? Math.abs(Number(now - old)) : Infinity);
    }
    this.add(...numbers);
  }
}
