import { cacheOf } from '../../analysis/cost/cache';
import { presetIn, presetsOf, withPreset } from '../../analysis/cost/presets';
import { openSizesOf } from '../../analysis/types';
import type { Assumptions } from '../../contract/assumptions';
import type { FunctionChoice, TypesApi, TypesReport } from '../../contract/types-api';
import { atFunction, functionsOf, functionsRunning } from '../../model/entry-points';
import type { GraphId, Model, Value } from '../../model/model';
import type { InferredTypes, Inference } from '../../model/typing';
import { formatShape, isFullyKnown, type Dimension, type ValueType } from '../../model/value-type';
import { withCompleteShapes } from '../../semantics/shapes/infer';
import type { Analyses } from '../analyses';
import { entryOf } from './entries';

const MAX_CONFLICTS = 200;

export function typesApi(analyses: Analyses): TypesApi {
  return {
    functions: (graph) => functionChoices(analyses.model, graph),
    openSizes(functionName) {
      const model = atFunction(analyses.model, functionName);
      const { inputs, symbols } = openSizesOf(model);
      return { inputs: inputs.map(({ name }) => name), symbols, presets: presetsOf(model) };
    },
    withPreset: (given, phase, tokens) =>
      withPreset(analyses.modelFor(given), given, phase, tokens),
    *report(sizes) {
      const inferred = yield* analyses.inferredTypes(sizes);
      return typesReport(analyses, sizes, inferred, yield* analyses.inference(sizes));
    },
  };
}

function functionChoices(model: Model, inner?: GraphId): FunctionChoice[] {
  const all = [...functionsOf(model)].map(([name, graph]) => ({ name, graph }));
  if (inner === undefined || all.length === 1) return all;
  return all.filter(({ name }) => functionsRunning(model, inner).includes(name));
}

function typesReport(
  analyses: Analyses,
  assumptions: Assumptions,
  inferred: InferredTypes,
  { conflicts }: Inference,
): TypesReport {
  const { hierarchy } = analyses;
  const model = analyses.modelFor(assumptions);
  const { inputs, symbols } = openSizesOf(model);
  const typeOf = ({ id, type }: Value): ValueType | undefined => inferred[id] ?? type;
  const given = model.graphs[model.mainGraph].inputs.map((id) => model.values[id]);
  const types = new Map(given.map((value) => [value.name, typeOf(value)]));
  const set = withCompleteShapes(model, assumptions).inputs;
  const isOfFunction = (graph: GraphId): boolean =>
    !assumptions.function || functionsRunning(model, graph).includes(assumptions.function);
  const results = model.values.filter(
    ({ origin, graph }) => origin === 'result' && isOfFunction(graph),
  );
  return {
    functions: functionChoices(analyses.model),
    lengths: cacheOf(model).symbols,
    presets: presetsOf(model),
    preset: presetIn(model, assumptions),
    inputs: inputs.map(({ name, shape }) => {
      const type = types.get(name);
      const assumed = formatShape(type?.kind === 'tensor' ? type.shape : undefined);
      const given = Object.hasOwn(set, name) && set[name];
      const isOverruled = shape && given && !allows(shape, given);
      return { name, assumed, overruled: isOverruled ? formatShape(shape) : undefined };
    }),
    symbols,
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
