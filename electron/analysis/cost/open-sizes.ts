import type { Assumptions } from '../../contract/assumptions';
import type { Job } from '../../model/job';
import type { Model } from '../../model/model';
import { Bindings } from '../../model/sizes/bindings';
import type { Inference } from '../../model/typing';
import { shapeIn } from '../../model/value-type';
import { axisName } from '../../semantics/shapes/constraints';
import { mainInputs, openSizesOf } from '../types';
import { cacheOf } from './cache';
import { fitSizes, type Relation } from './fit';

export interface Completion {
  readonly assumptions: Assumptions;
  /** The sizes that nobody set: symbols by their names, and those that have none as `input[axis]`. */
  readonly chosen: ReadonlyMap<string, number>;
}

/**
 * Takes every size of the inputs that is still open as the `usual` one or 1, or as what the model's
 * constraints ask for. An unknown rank stays unknown.
 */
export function* completeAssumptions(
  model: Model,
  given: Assumptions,
  infer: (sizes: Assumptions) => Job<Inference>,
  usual?: ReadonlyMap<string, number>,
): Job<Completion> {
  const ones = complete(model, given, new Map());
  if (ones.chosen.size === 0) return ones;
  // Constraints are between symbols, so only the shapes that replace a declaration are passed on.
  const open = openSizesOf(model);
  const bindings = bindingsOf(model, given);
  const replaced = mainInputs(model)
    .filter((input) => bindings.overrules(input) || !shapeIn(input.type))
    .flatMap(({ name }) =>
      Object.hasOwn(given.inputs, name) ? [[name, given.inputs[name]] as const] : [],
    );
  const { constraints = [] } = yield* infer({ inputs: Object.fromEntries(replaced), symbols: {} });

  const set = new Map(
    Object.entries(given.inputs).flatMap(([name, shape]) =>
      shape.map((size, axis) => [axisName(name, axis), size] as const),
    ),
  );
  const variables = new Set([...open.symbols, ...ones.chosen.keys()]);
  for (const symbol of open.symbols) {
    const size = bindings.sizeOf(symbol);
    if (size !== undefined) set.set(symbol, size);
  }
  const free = [...variables].filter((name) => !set.has(name));
  const relations = [...cacheRelations(model), ...constraints];
  return complete(model, given, fitSizes(free, set, relations, usual));
}

/** A mask covers the cached tokens and the new ones, even where no operation's shapes say so. */
function cacheRelations(model: Model): Relation[] {
  const { past, new: added, total } = cacheOf(model).symbols;
  if (!past || !added || !total) return [];
  const sides: Relation['sides'] = (sizes) => [
    sizes.get(total) ?? NaN,
    (sizes.get(past) ?? NaN) + (sizes.get(added) ?? NaN),
  ];
  return [{ kind: 'equal', variables: [past, added, total], sides }];
}

function bindingsOf(model: Model, given: Assumptions): Bindings {
  return new Bindings(mainInputs(model), given);
}

function complete(
  model: Model,
  given: Assumptions,
  sizes: ReadonlyMap<string, number>,
): Completion {
  const open = openSizesOf(model);
  const symbols = new Map(Object.entries(given.symbols));
  const bindings = bindingsOf(model, given);

  const chosen = new Map<string, number>();
  function choose(name: string): number {
    const size = sizes.get(name) ?? 1;
    chosen.set(name, size);
    return size;
  }
  // One at a time: with `past + new` given, fixing either decides the other.
  for (const symbol of open.symbols) {
    if (bindings.sizeOf(symbol) !== undefined) continue;
    const size = choose(symbol);
    symbols.set(symbol, size);
    bindings.bind(symbol, size);
  }

  const inputs = new Map(Object.entries(given.inputs));
  for (const { name, shape, defaultShape } of open.inputs) {
    const known = shape?.map((size) =>
      typeof size === 'string' ? bindings.substitute(size) : size,
    );
    if (inputs.has(name) || defaultShape || !known?.includes(null)) continue;
    inputs.set(
      name,
      known.map((size, axis) =>
        typeof size === 'object' ? choose(axisName(name, axis)) : Number(size),
      ),
    );
  }
  const assumptions = { inputs: Object.fromEntries(inputs), symbols: Object.fromEntries(symbols) };
  return { assumptions, chosen };
}
