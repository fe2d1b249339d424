import type { TopologicalOrder } from './topological-order';

/** How a step of the sample is reached from one that is matched before it. */
interface Move {
  readonly step: number;
  readonly from: number;
  readonly port: number;
  readonly isToSource: boolean;
}

/** Dead ends that one attempt may run into, for each step of the sample. */
const PATIENCE = 20;

/**
 * Finds where `target` has the labels and edges that some connected steps of `origin` have. No two
 * occurrences share a step; where the two are one graph, the sample itself comes first.
 */
export function findOccurrences(
  origin: TopologicalOrder,
  sample: readonly number[],
  target: TopologicalOrder,
): number[][] {
  const matcher = new Matcher(origin, sample, target);
  const found = target === origin ? [matcher.take([...sample])] : [];
  for (let anchor = 0; anchor < target.hashes.length; anchor++) {
    const match = matcher.matchAt(anchor);
    if (match) found.push(matcher.take(match));
  }
  return found;
}

class Matcher {
  private readonly last: number;
  private readonly moves: Move[] = [];
  private readonly isTaken: Uint8Array;
  /** Maps the sample's steps to the target's, for the attempt at hand. */
  private readonly images = new Map<number, number>();

  constructor(
    private readonly origin: TopologicalOrder,
    sample: readonly number[],
    private readonly target: TopologicalOrder,
  ) {
    this.isTaken = new Uint8Array(target.hashes.length);
    this.last = sample.reduce((a, b) => Math.max(a, b));
    this.plan(new Set(sample));
  }

  take(steps: number[]): number[] {
    for (const step of steps) this.isTaken[step] = 1;
    return steps;
  }

  /** Backtracks with a stack of its own, since a sample may be a whole layer. */
  matchAt(anchor: number): number[] | undefined {
    const { moves, images } = this;
    images.clear();
    if (!this.fits(this.last, anchor)) return undefined;
    this.assign(this.last, anchor);

    const options: number[][] = [];
    let done = 0;
    for (
      let tries = PATIENCE * moves.length;
      done >= 0 && done < moves.length && tries > 0;
      tries--
    ) {
      const { step } = moves[done];
      options[done] ??= this.optionsFor(moves[done]);
      const image = options[done].pop();
      if (image === undefined) {
        options.length = done--;
        if (done >= 0) this.unassign(moves[done].step);
      } else if (this.fits(step, image)) {
        this.assign(step, image);
        done++;
      }
    }
    const match = [...images.values()];
    for (const image of match) this.isTaken[image] = 0;
    return done === moves.length ? match : undefined;
  }

  /** A step has one source at a port but many users, so moves to sources go first. */
  private plan(left: Set<number>): void {
    const { sources, users } = this.origin;
    const reached = [this.last];
    left.delete(this.last);
    const add = (move: Move): void => {
      left.delete(move.step);
      reached.push(move.step);
      this.moves.push(move);
    };
    for (let upwards = 0, downwards = 0; downwards < reached.length;) {
      if (upwards < reached.length) {
        const from = reached[upwards++];
        sources.of(from).forEach((step, port) => {
          if (left.has(step)) add({ step, from, port, isToSource: true });
        });
        continue;
      }
      const from = reached[downwards];
      const step = users.of(from).find((user) => left.has(user));
      if (step === undefined) downwards++;
      else add({ step, from, port: sources.of(step).indexOf(from), isToSource: false });
    }
  }

  private optionsFor({ from, port, isToSource }: Move): number[] {
    const { sources, users } = this.target;
    const image = this.images.get(from) ?? -1;
    if (isToSource) return sources.of(image)[port] >= 0 ? [sources.of(image)[port]] : [];
    return users
      .of(image)
      .filter((user) => sources.of(user)[port] === image)
      .reverse();
  }

  /** Every edge between the step and those matched so far must be there too. */
  private fits(step: number, image: number): boolean {
    const { origin, target, images } = this;
    if (this.isTaken[image] || origin.hashes[step] !== target.hashes[image]) return false;
    const agrees = (reader: number, readerImage: number): boolean =>
      origin.sources.of(reader).every((source, port) => {
        const expected = source === step ? image : images.get(source);
        return expected === undefined || target.sources.of(readerImage)[port] === expected;
      });
    const matchedUsers = origin.users.of(step).filter((user) => images.has(user));
    return (
      agrees(step, image) && matchedUsers.every((user) => agrees(user, images.get(user) ?? -1))
    );
  }

  private assign(step: number, image: number): void {
    this.images.set(step, image);
    this.isTaken[image] = 1;
  }

  private unassign(step: number): void {
    this.isTaken[this.images.get(step) ?? -1] = 0;
    this.images.delete(step);
  }
}
