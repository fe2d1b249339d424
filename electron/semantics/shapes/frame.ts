import type { Attribute } from '../../model/attribute';
import type { Job } from '../../model/job';
import type { Graph, GraphId, OperationId, ValueId } from '../../model/model';
import type { Size } from '../../model/sizes/expression';
import type { Conflict } from '../../model/typing';
import type { ValueType } from '../../model/value-type';
import type { Fact } from '../facts';

/** The main graph, or a function for one set of arguments, with all subgraphs in it. */
export class Frame {
  readonly facts = new Map<ValueId, Fact>();
  /** Values whose stored shapes no longer count: they follow from a conflict or a replaced input. */
  readonly doubted = new Set<ValueId>();
  readonly calls = new Map<OperationId, Frame>();
  readonly taken = new Map<OperationId, GraphId | undefined>();
  readonly iterations = new Map<OperationId, Size | undefined>();

  /** It has read a value of a frame further up, so its arguments alone do not decide it. */
  isClosure = false;

  /** `given` has the caller's attributes before the defaults. Without a caller, they are unknown. */
  constructor(
    readonly given?: readonly Attribute[],
    private readonly caller?: Frame,
  ) {}

  /** The fact of a value of its own, or of one that it reads directly from a caller. */
  factOf(id: ValueId): Fact {
    if (this.facts.has(id)) return this.facts.get(id);
    const outer = this.caller?.factOf(id);
    if (outer) this.isClosure = true;
    return outer;
  }

  get hasDoubts(): boolean {
    return this.doubted.size > 0 || Boolean(this.caller?.hasDoubts);
  }

  doubts(id: ValueId): boolean {
    return this.facts.has(id) ? this.doubted.has(id) : Boolean(this.caller?.doubts(id));
  }
}

/** The result of a pass over a graph, or over an operation that runs one. */
export interface Outcome {
  readonly outputs: readonly Fact[];
  readonly conflicts: readonly Conflict[];
  /** The branch that every run takes. */
  readonly taken?: GraphId;
  /** How often a loop runs its body. */
  readonly iterations?: Size;
}

/** The subgraphs of one operation. */
export interface Subgraphs {
  readonly all: readonly Graph[];
  /** Walks a graph. The last walk decides the types of its values. */
  walk(graph: Graph, inputs: readonly Fact[]): Job<Outcome>;
  declaredInput(graph: Graph, position: number): ValueType | undefined;
  isOverBudget(): boolean;
}

// Conflicts in graphs that need not run: a branch of an If, or the body of a Loop of no steps.

/** Element types are held against every graph when a model is loaded, whether it runs or not. */
function dependsOnSizes({ kind, isWithStoredType }: Conflict): boolean {
  return kind === 'shape' && !isWithStoredType;
}

export function stopsEveryRun(conflict: Conflict): boolean {
  return dependsOnSizes(conflict) && !conflict.isConditional;
}

export function asConditional(conflicts: readonly Conflict[]): Conflict[] {
  return conflicts.map((each) => (dependsOnSizes(each) ? { ...each, isConditional: true } : each));
}

/** One for each operation: the first, unless a later one stops more runs. */
export function onePerOperation(conflicts: readonly Conflict[]): Conflict[] {
  const chosen = new Map<number, Conflict>();
  for (const conflict of conflicts) {
    const known = chosen.get(conflict.operation);
    if (!known || (known.isConditional && !conflict.isConditional)) {
      chosen.set(conflict.operation, conflict);
    }
  }
  return [...chosen.values()];
}
