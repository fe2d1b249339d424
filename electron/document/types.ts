import { isInferred, openSizesOf } from '../analysis/types';
import type { Assumptions } from '../contract/assumptions';
import type { Job } from '../contract/job';
import type { TypesReport } from '../contract/types-api';
import type { Hierarchy } from '../hierarchy/hierarchy';
import { subJob } from '../model/job';
import type { Model } from '../model/model';
import type { Value } from '../model/rows';
import type { InferredTypes, Inference } from '../model/typing';
import { formatShape, isFullyKnown, type Dimension, type ValueType } from '../model/value-type';
import { entryOf } from './panels/entries';

const MAX_CONFLICTS = 200;
const VALUES_AT_ONCE = 2000;

export function* inferredTypesOf({ values }: Model, inferring: Job<Inference>): Job<InferredTypes> {
  const inference = yield* subJob(inferring, 0, 0.9);
  const inferred: (ValueType | undefined)[] = [];
  for (const { id, type } of values) {
    if (id % VALUES_AT_ONCE === 0) yield 0.9 + (0.1 * id) / values.length;
    const best = inference.typeOf(id);
    inferred.push(isInferred(type, best) ? best : undefined);
  }
  return inferred;
}

export function typesReport(
  hierarchy: Hierarchy,
  assumptions: Assumptions,
  inferred: InferredTypes,
  { conflicts }: Inference,
): TypesReport {
  const { model } = hierarchy;
  const { inputs, symbols } = openSizesOf(model);
  const typeOf = ({ id, type }: Value): ValueType | undefined => inferred[id] ?? type;
  const given = model.graphs[model.mainGraph].inputs.map((id) => model.values[id]);
  const types = new Map(given.map((value) => [value.name, typeOf(value)]));
  const results = model.values.filter(({ origin }) => origin === 'result');
  return {
    inputs: inputs.map(({ name, shape }) => {
      const type = types.get(name);
      const assumed = formatShape(type?.kind === 'tensor' ? type.shape : undefined);
      const given = Object.hasOwn(assumptions.inputs, name) && assumptions.inputs[name];
      const isOverruled = shape && given && !allows(shape, given);
      return { name, assumed, overruled: isOverruled ? formatShape(shape) : undefined };
    }),
    symbols,
    isInferring: !model.isWeightsOnly,
    results: results.length,
    known: results.filter((value) => isFullyKnown(typeOf(value))).length,
    inferred: results.filter(({ id }) => inferred[id]).length,
    conflicts: conflicts.slice(0, MAX_CONFLICTS).map(({ operation: id, message }) => ({
      ...entryOf(hierarchy, { kind: 'operation', id }),
      message,
    })),
    conflictCount: conflicts.length,
  };
}

function allows(declared: readonly Dimension[], given: readonly number[]): boolean {
  const fits = (size: Dimension, axis: number): boolean =>
    typeof size !== 'number' || size < 0 || size === given[axis];
  return declared.length === given.length && declared.every(fits);
}
