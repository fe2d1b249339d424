// What the names in TorchScript's code stand for, while it is followed.
import { max, sum } from 'd3';
import type { Pickled } from '../../../io/pickle/values';
import type { Scope } from '../graph-writer';
import type { Target } from '../operators';

/** An input of the model, or a result of a call. */
export class Computed {
  constructor(
    public name: string,
    readonly call?: TracedCall,
  ) {}
}

/** A tensor or an object in one of the archive's pickles, and the way that led to it. */
export class Stored {
  constructor(
    readonly path: string,
    readonly value: Pickled,
  ) {}
}

/** A tuple, a list, or the values of a dictionary. */
export class Listed {
  /** Its terms at all depths. Lists that share lists can have far more than the code has words. */
  readonly size: number;
  readonly depth: number;

  constructor(
    readonly items: readonly Term[],
    readonly keys?: readonly Term[],
  ) {
    const lists = items.filter((item) => item instanceof Listed);
    this.size = items.length + sum(lists, ({ size }) => size);
    this.depth = 1 + (max(lists, ({ depth }) => depth) ?? 0);
  }
}

/** A name that the code does not bind, such as `torch.relu`. */
export class Unbound {
  constructor(readonly name: string) {}
}

export type Term = null | boolean | number | bigint | string | Computed | Stored | Listed | Unbound;

export interface TracedArgument {
  readonly name?: string;
  readonly term: Term;
}

export interface TracedCall {
  readonly name: string;
  readonly target: Target;
  readonly arguments: readonly TracedArgument[];
  readonly scope: Scope;
  /** One, until the code unpacks that. */
  outputs: Computed[];
  isUnpacked?: boolean;
}
