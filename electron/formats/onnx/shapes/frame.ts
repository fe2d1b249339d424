import type { Attribute } from '../../../model/attribute';
import type { GraphId, OperationId, ValueId } from '../../../model/model';
import type { Size } from '../../../model/sizes/expression';
import type { Conflict } from '../../../model/typing';
import { resolveReferences } from '../attributes';
import type { Fact } from './facts';

/** The main graph, or a function for one set of arguments, with all subgraphs in it. */
export class Frame {
  readonly facts = new Map<ValueId, Fact>();
  /** Values whose stored shapes no longer count: they follow from a conflict or a replaced input. */
  readonly doubted = new Set<ValueId>();
  readonly calls = new Map<OperationId, Frame>();
  readonly taken = new Map<OperationId, GraphId | undefined>();
  readonly rounds = new Map<OperationId, Size | undefined>();

  /** `given` has the caller's attributes before the defaults. Without a caller, they are unknown. */
  constructor(private readonly given?: readonly Attribute[]) {}

  resolve(attributes: readonly Attribute[]): readonly Attribute[] {
    return resolveReferences(attributes, this.given);
  }
}

/** What a pass over a graph, or over an operation that runs one, has found. */
export interface Outcome {
  readonly outputs: readonly Fact[];
  readonly conflicts: readonly Conflict[];
  /** The branch that every run takes. */
  readonly taken?: GraphId;
  /** How often a loop runs its body. */
  readonly rounds?: Size;
}
