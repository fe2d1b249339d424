import { isInferred, openSizesOf, typesOf } from '../analysis/types';
import { NO_ASSUMPTIONS, type Assumptions } from '../contract/assumptions';
import type { Job } from '../contract/job';
import type { TypesReport } from '../contract/types-api';
import type { Hierarchy } from '../hierarchy/hierarchy';
import { partOf } from '../model/job';
import { bestTypeOf, type Model } from '../model/model';
import type { Conflict, Inference } from '../model/typing';
import { formatShape, isFullyKnown, type Dimension, type ValueType } from '../model/value-type';
import { entryOf } from './panels/entries';

const MOST_CONFLICTS = 200;
const VALUES_AT_ONCE = 2000;

/** The sizes that are assumed for a model, and the types that follow from them. */
export class Types {
  assumptions = NO_ASSUMPTIONS;
  /** Undefined until sizes have first been assumed. */
  inference: Inference | undefined;

  private readonly model: Model;

  constructor(private readonly hierarchy: Hierarchy) {
    this.model = hierarchy.model;
  }

  /** Nothing changes until its last step, so a job that is dropped leaves all as it was. */
  *assume(assumptions: Assumptions): Job<TypesReport> {
    const { values } = this.model;
    const inference = yield* partOf(typesOf(this.model, assumptions), 0, 0.9);
    const inferred: (ValueType | undefined)[] = [];
    for (const { id, type } of values) {
      if (id % VALUES_AT_ONCE === 0) yield 0.9 + (0.1 * id) / values.length;
      const best = inference.typeOf(id);
      inferred.push(isInferred(type, best) ? best : undefined);
    }

    inferred.forEach((type, id) => this.model.columns.inferredType.set(id, type));
    [this.assumptions, this.inference] = [assumptions, inference];
    return this.report(inference.conflicts);
  }

  /** Without sizes, if none have been assumed yet. */
  *current(): Job<Inference> {
    return this.inference ?? (yield* typesOf(this.model, this.assumptions));
  }

  private report(conflicts: readonly Conflict[]): TypesReport {
    const { model, hierarchy } = this;
    const { inputs, symbols } = openSizesOf(model);
    const given = model.graphs[model.mainGraph].inputs.map((id) => model.values[id]);
    const types = new Map(given.map((value) => [value.name, bestTypeOf(value)]));
    const results = model.values.filter(({ origin }) => origin === 'result');
    return {
      inputs: inputs.map(({ name, shape }) => {
        const type = types.get(name);
        const assumed = formatShape(type?.kind === 'tensor' ? type.shape : undefined);
        const given = Object.hasOwn(this.assumptions.inputs, name) && this.assumptions.inputs[name];
        const isOverruled = shape && given && !allows(shape, given);
        return { name, assumed, overruled: isOverruled ? formatShape(shape) : undefined };
      }),
      symbols,
      isInferring: model.inferTypes !== undefined,
      results: results.length,
      known: results.filter((value) => isFullyKnown(bestTypeOf(value))).length,
      inferred: results.filter(({ inferredType }) => inferredType).length,
      conflicts: conflicts.slice(0, MOST_CONFLICTS).map(({ operation: id, message }) => ({
        ...entryOf(hierarchy, { kind: 'operation', id }),
        message,
      })),
      conflictCount: conflicts.length,
    };
  }
}

function allows(declared: readonly Dimension[], given: readonly number[]): boolean {
  const fits = (size: Dimension, axis: number): boolean =>
    typeof size !== 'number' || size < 0 || size === given[axis];
  return declared.length === given.length && declared.every(fits);
}
