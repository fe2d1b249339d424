import type { Job } from '../../model/job';
import { CHUNK, realsOf } from '../../model/tensor/chunks';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { MASK_LEVEL } from './summary';

/** The energy of a reference, and of a difference from it. */
export class Energies {
  private signal = 0;
  private noise = 0;
  private isBroken = false;

  /** In decibels: infinite for equal numbers, and 0 where one side alone has NaN or Inf. */
  get ratio(): number {
    if (this.isBroken) return 0;
    return this.noise === 0 ? Infinity : 10 * Math.log10(this.signal / this.noise);
  }

  /** What is masked on both sides is left out, since each precision has its own lowest number. */
  add(reference: Float64Array, numbers: Float64Array): this {
    let { signal, noise } = this;
    for (let i = 0; i < reference.length; i++) {
      const wanted = reference[i];
      const got = numbers[i];
      if (wanted < MASK_LEVEL && got < MASK_LEVEL) continue;
      const difference = got - wanted;
      if (Number.isFinite(difference)) {
        signal += wanted * wanted;
        noise += difference * difference;
      } else if (!Object.is(wanted, got)) this.isBroken = true;
    }
    this.signal = signal;
    this.noise = noise;
    return this;
  }
}

/** The signal-to-noise ratio of a tensor against a reference with as many elements. */
export function* signalToNoise(reference: Tensor, tensor: Tensor): Job<number> {
  const total = elementCount(tensor.shape);
  const sides = [reference, tensor].map((each) => {
    const room = new Float64Array(Math.min(CHUNK, total));
    return (start: number) => realsOf(each, each.read(start, Math.min(CHUNK, total - start), room));
  });
  const energies = new Energies();
  for (let start = 0; start < total; start += CHUNK) {
    yield start / total;
    energies.add(sides[0](start), sides[1](start));
  }
  return energies.ratio;
}
