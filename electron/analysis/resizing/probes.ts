// A probe is a symbol that stands in for a fixed size which is being changed. Inference with probes
// shows where that size goes, as numbers cannot: a batch of 1 looks like any other 1.
import type { EditedSize } from '../../contract/edits-api';
import { evaluate, leavesOf } from '../../model/sizes/evaluate';
import { symbol, type Size } from '../../model/sizes/expression';
import { substitute } from '../../model/sizes/substitute';
import type { Constraint } from '../../model/typing';

export interface Probe {
  readonly name: string;
  readonly old: number;
  readonly wanted: EditedSize;
  /** It counts samples, which must stay apart and none of which may be lost. */
  readonly isBatch: boolean;
}

const PREFIX = 'netloupe.probe.';
/** Stands for any size that was open before. Most splits divide it. */
const SAMPLE_SIZE = 96;
/** Multiples of the old size keep to a model's strides and windows, so they must work if any does. */
const TRIAL_MULTIPLES = [2, 3];

export class Probes {
  private readonly byName = new Map<string, Probe>();
  private readonly keys: string[] = [];

  get isEmpty(): boolean {
    return this.byName.size === 0;
  }

  /** Axes share a probe where they are sure to change alike. */
  add(old: number, wanted: EditedSize, axis: number, rank: number): Size {
    const key = JSON.stringify([old, wanted, typeof wanted === 'string' ? null : axis]);
    if (!this.keys.includes(key)) this.keys.push(key);
    const name = `${PREFIX}${this.keys.indexOf(key)}`;
    const isBatch = old === 1 || (axis === 0 && rank > 1);
    if (!this.byName.has(name)) this.byName.set(name, { name, old, wanted, isBatch });
    return symbol(name, Math.min(old, 1));
  }

  /** The probes that some sizes depend on. */
  within(sizes: readonly Size[] | undefined): Probe[] {
    const leaves = (sizes ?? []).flatMap(leavesOf);
    return [...new Set(leaves.flatMap(({ name = '' }) => this.byName.get(name) ?? []))];
  }

  batchesIn(sizes: readonly Size[] | undefined): Probe[] {
    return this.within(sizes).filter(({ isBatch }) => isBatch);
  }

  /** Whether a size differs in the edited model. */
  changes(size: Size): boolean {
    return this.within([size]).length > 0 && this.before(size) !== this.atTrial(size);
  }

  wasSize(size: Size): boolean {
    return [...this.byName.values()].some(({ old }) => old === size);
  }

  /** A size's value in the model as it was. */
  before(size: Size): number {
    return evaluate(size, ({ name = '' }) => this.oldOf(name));
  }

  /** A size's value with the new sizes, of which the open ones are larger than they were. */
  atTrial(size: Size): number {
    return evaluate(size, ({ name = '' }) => this.trialOf(name, TRIAL_MULTIPLES[0]));
  }

  /** A size with numbers for the probes that become fixed. */
  withNumbers(size: Size): Size {
    const fixed = [...this.byName.values()].flatMap(({ name, wanted }) =>
      typeof wanted === 'number' ? [[name, wanted] as const] : [],
    );
    return substitute(size, new Map(fixed));
  }

  /** A size in the terms of the edited model. */
  after(size: Size): Size {
    const sizes = [...this.byName.values()].map(
      ({ name, wanted }) =>
        [name, typeof wanted === 'string' ? symbol(wanted, 1) : wanted] as const,
    );
    return substitute(size, new Map(sizes));
  }

  /** A message about sizes, with the user's words for the probes. */
  spell(message: string): string {
    const wantedFor = (name: string): string => String(this.byName.get(name)?.wanted ?? '?');
    return message.replace(new RegExp(`${PREFIX}\\d+`, 'g'), wantedFor);
  }

  /** Whether a constraint held at the old sizes, and fails at the new ones. */
  breaks(constraint: Constraint): boolean {
    const holdsAt = (sizeOf: (name: string) => number): boolean => {
      const [a, b] = constraint.sides(new Map(constraint.variables.map((v) => [v, sizeOf(v)])));
      if (constraint.kind === 'at-least') return a >= b;
      return a === b || (constraint.kind === 'broadcast' && (a === 1 || b === 1));
    };
    // An open size may well have a limit, as a sequence has in its table of positions.
    const multiples = constraint.kind === 'at-least' ? [1] : TRIAL_MULTIPLES;
    return (
      holdsAt((name) => this.oldOf(name)) &&
      !multiples.every((multiple) => holdsAt((name) => this.trialOf(name, multiple)))
    );
  }

  private oldOf(name: string): number {
    return this.byName.get(name)?.old ?? SAMPLE_SIZE;
  }

  private trialOf(name: string, multiple: number): number {
    const probe = this.byName.get(name);
    if (!probe) return SAMPLE_SIZE;
    return typeof probe.wanted === 'number' ? probe.wanted : Math.max(probe.old, 1) * multiple;
  }
}
