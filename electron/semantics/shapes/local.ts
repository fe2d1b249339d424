import { cached } from '../../model/memoize';
import {
  NONE,
  type Model,
  type Operation,
  type OperationId,
  type ValueId,
} from '../../model/model';
import { Constant } from '../constants';
import { factOfType, type Fact } from '../facts';
import { Node } from '../node';
import { applyRule, withFreshSymbols } from './apply';

/** Longer chains of operations than this are not followed; the call stack holds far more. */
const MAX_DEPTH = 150;

/** Where inference may go, and what it starts from. */
export interface Neighbourhood {
  /** Whether a value's producer is followed. The stored type of one that is not must do. */
  follows(value: ValueId): boolean;
  /** What is known of a value beyond its stored type and its producer's rule. */
  complete?(value: ValueId, fact: Fact, facts: LocalFacts): Fact;
}

/** Infers single values on demand, from the few operations before them. */
export class LocalFacts {
  private depth = 0;
  private readonly resultsOf = cached(
    (id: OperationId) => applyRule(this.nodeOf(this.model.operations[id])).outputs,
  );
  private readonly known = new Map<ValueId, Fact>();

  constructor(
    private readonly model: Model,
    private readonly around: Neighbourhood,
  ) {}

  readonly of = (id: ValueId): Fact => {
    if (!this.known.has(id)) {
      // A value on a cycle finds this meanwhile.
      this.known.set(id, undefined);
      this.known.set(id, withFreshSymbols(this.infer(id)));
    }
    return this.known.get(id);
  };

  /** A native node that knows these facts. */
  nodeOf(operation: Operation): Node {
    return new Node({
      model: this.model,
      operation,
      attributes: operation.attributes,
      factOf: this.of,
    });
  }

  private infer(id: ValueId): Fact {
    const { tensor, type, producer } = this.model.values[id];
    if (tensor) return new Constant(tensor);
    let fact = factOfType(type);
    if (producer !== NONE && this.depth < MAX_DEPTH && this.around.follows(id)) {
      this.depth++;
      const inferred =
        this.resultsOf(producer)[this.model.operations[producer].outputs.indexOf(id)];
      this.depth--;
      fact = merged(inferred, fact);
    }
    return this.around.complete ? this.around.complete(id, fact, this) : fact;
  }
}

function merged(inferred: Fact, stored: Fact): Fact {
  if (inferred?.kind !== 'tensor' || stored?.kind !== 'tensor') return inferred ?? stored;
  const shape = stored.shape?.map((size, axis) => size ?? inferred.shape?.[axis] ?? null);
  return {
    ...inferred,
    elements: inferred.elements,
    elementType: inferred.elementType ?? stored.elementType,
    shape: shape ?? inferred.shape,
  };
}
