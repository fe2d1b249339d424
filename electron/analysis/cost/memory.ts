// The bytes of inputs and results that are alive at each step of a run.
import { cumsum, maxIndex } from 'd3';
import type { Model, ValueId } from '../../model/model';
import { Bound, type Figure, type Figures } from '../bounds';
import type { Lifetimes } from './lifetimes';

export interface LiveValue extends Figure {
  readonly value: ValueId;
}

export class Memory {
  /** By step. */
  readonly liveBytes: Float64Array;
  /** The first step at which most bytes are alive; -1 if no operation runs. */
  readonly peakStep: number;
  /** What is left out at any step might have made that one the peak. */
  readonly peak: Figure;
  private readonly bounds: Uint8Array;

  constructor(readonly lifetimes: Lifetimes) {
    const { steps, buffers, bound } = lifetimes;
    this.liveBytes = this.sumOfAlive((buffer) => buffers.bytes[buffer]);
    this.bounds = new Uint8Array(steps.length).fill(bound);
    const ofBuffers = buffers.bound.reduce((all, each) => all | each, 0);
    for (const bit of [Bound.lower, Bound.upper].filter((each) => ofBuffers & each)) {
      const counts = this.sumOfAlive((buffer) => buffers.bound[buffer] & bit);
      counts.forEach((count, step) => (this.bounds[step] |= count > 0 ? bit : 0));
    }
    this.peakStep = maxIndex(this.liveBytes);
    this.peak = {
      // Without an operation, the inputs are all there is.
      amount: this.liveBytes[this.peakStep] ?? buffers.bytes.reduce((a, b) => a + b, 0),
      bound: bound | ofBuffers,
    };
  }

  at(step: number): Figure {
    return { amount: this.liveBytes[step], bound: this.bounds[step] };
  }

  /** The largest first. */
  aliveAt(step: number): LiveValue[] {
    const { value, bytes, bound, first, last } = this.lifetimes.buffers;
    const alive: LiveValue[] = [];
    for (let i = 0; i < value.length; i++) {
      if (first[i] <= step && step <= last[i])
        alive.push({ value: value[i], amount: bytes[i], bound: bound[i] });
    }
    return alive.sort((a, b) => b.amount - a.amount);
  }

  /** The most bytes alive while each operation runs; NaN for one that does not. */
  byOperation({ operations }: Model): Figures {
    const { steps, spans } = this.lifetimes;
    const byLeaf = new Float64Array(operations.length).fill(NaN);
    const bounds = new Uint8Array(operations.length);
    const raise = (id: number, step: number): void => {
      byLeaf[id] = Math.max(byLeaf[id] || 0, this.liveBytes[step]);
      bounds[id] |= this.bounds[step];
    };
    steps.forEach(raise);
    for (const { operation, start, end } of spans) {
      for (let step = start; step < end; step++) raise(operation, step);
    }
    return { byLeaf, bounds };
  }

  private sumOfAlive(amountOf: (buffer: number) => number): Float64Array {
    const { first, last } = this.lifetimes.buffers;
    const changes = new Float64Array(this.lifetimes.steps.length + 2);
    for (let buffer = 0; buffer < first.length; buffer++) {
      changes[first[buffer]] += amountOf(buffer);
      changes[last[buffer] + 1] -= amountOf(buffer);
    }
    return cumsum(changes.subarray(0, -2));
  }
}
