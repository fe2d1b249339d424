// The arithmetic of work: sums, iterations of loops, and the costliest of branches.
import { Bound, type Figure } from '../bounds';

/** How often something runs. A loop whose count is unknown counts one iteration, as a lower bound. */
export interface Repetition {
  readonly iterations: number;
  readonly bound: number;
}

export const ONCE: Repetition = { iterations: 1, bound: Bound.exact };

export function repeated(iterations: number | undefined): Repetition {
  return iterations === undefined
    ? { iterations: 1, bound: Bound.lower }
    : { iterations, bound: Bound.exact };
}

export function within(outer: Repetition, inner: Repetition): Repetition {
  return { iterations: outer.iterations * inner.iterations, bound: outer.bound | inner.bound };
}

/** Nothing stays nothing, however often it is done. */
function scaled({ amount, bound }: Figure, repetition: Repetition): Figure {
  return {
    amount: amount * repetition.iterations,
    bound: amount > 0 ? bound | repetition.bound : bound,
  };
}

export class WorkTotals {
  readonly macs = { amount: 0, bound: 0 };
  readonly activationBytes = { amount: 0, bound: 0 };
  unestimated = 0;
  /** Results whose size is not known, and so is not in the activation bytes. */
  unsized = 0;
  /** Some of it is in branches, of which the costliest counts. */
  hasBranches = false;
  /** Some of it is in loops whose count is unknown. */
  hasUncountedLoops = false;
  private byOperator: Map<string, Figure> | undefined;

  get macsByOperator(): ReadonlyMap<string, Figure> {
    return this.byOperator ?? new Map();
  }

  get isEmpty(): boolean {
    return this.macs.amount + this.activationBytes.amount + this.unestimated + this.unsized === 0;
  }

  addMacs(operator: string, { amount, bound }: Figure): void {
    this.macs.amount += amount;
    this.macs.bound |= bound;
    this.byOperator ??= new Map();
    const sum = this.byOperator.get(operator) ?? { amount: 0, bound };
    this.byOperator.set(operator, { amount: sum.amount + amount, bound: sum.bound | bound });
  }

  addUnestimated(operator: string): void {
    this.unestimated++;
    this.addMacs(operator, { amount: 0, bound: Bound.lower });
  }

  addUnsized(): void {
    this.unsized++;
    this.activationBytes.bound |= Bound.lower;
  }

  add(other: WorkTotals, repetition = ONCE): void {
    for (const [operator, macs] of other.byOperator ?? []) {
      this.addMacs(operator, scaled(macs, repetition));
    }
    this.macs.bound |= other.macs.bound;
    const bytes = scaled(other.activationBytes, repetition);
    this.activationBytes.amount += bytes.amount;
    this.activationBytes.bound |= bytes.bound;
    this.unestimated += other.unestimated;
    this.unsized += other.unsized;
    this.hasBranches ||= other.hasBranches;
    this.hasUncountedLoops ||= other.hasUncountedLoops;
  }

  times(repetition: Repetition): WorkTotals {
    const { iterations, bound } = repetition;
    if (iterations === 1 && bound === Bound.exact) return this;
    const work = new WorkTotals();
    if (iterations > 0) work.add(this, repetition);
    work.hasUncountedLoops ||= (bound & Bound.lower) !== 0 && !work.isEmpty;
    return work;
  }
}

/** A branch with unknown work might have been the costliest, so its uncertainty still counts. */
export function costliestOf(
  branches: readonly WorkTotals[],
): [costliest: WorkTotals, doubt: WorkTotals] {
  const [costliest, ...others] = branches.toSorted(
    (a, b) => b.macs.amount - a.macs.amount || b.activationBytes.amount - a.activationBytes.amount,
  );
  const doubt = new WorkTotals();
  doubt.hasBranches = !costliest.isEmpty;
  for (const other of others) {
    doubt.unestimated += other.unestimated;
    doubt.macs.bound |= other.macs.bound & Bound.lower;
    doubt.hasUncountedLoops ||= other.hasUncountedLoops;
  }
  return [costliest, doubt];
}
