// The sizes of the two phases in which a model with a KV cache runs.
import type { Assumptions } from '../../contract/assumptions';
import type { Phase, Preset } from '../../contract/types-api';
import { groupBy } from '../../model/group-by';
import { NONE, type Model, type Value } from '../../model/model';
import { Bindings } from '../../model/sizes/bindings';
import { symbolsIn } from '../../model/sizes/parse';
import { isKnownSize, shapeIn, type Dimension } from '../../model/value-type';
import { cacheOf, type Length, type LengthAxis } from './cache';
import { tokenAxisIn } from './cache-size';

const USUAL_TOKENS = 128;

/** The phases that the model's inputs leave room for. */
export function presetsOf(model: Model): Preset[] {
  const { entries, lengthAxes } = cacheOf(model);
  const sizesOf = (length: Length): Dimension[] =>
    lengthAxes.filter((each) => each.length === length).map((each) => declaredAt(model, each));
  const isOpen = (size: Dimension): boolean => !isKnownSize(size);
  const [added, past] = [sizesOf('new'), sizesOf('past')];
  const canPrefill = added.some(isOpen) && past.every(isOpen);
  const canDecode =
    entries.some((entry) => entry.past !== NONE) &&
    lengthAxes.some((each) => isOpen(declaredAt(model, each))) &&
    added.every((size) => isOpen(size) || size === 1);

  const capacity = capacityOf(model);
  const preset = (phase: Phase, maxTokens: number): Preset => ({
    phase,
    tokens: Math.min(USUAL_TOKENS, maxTokens),
    maxTokens,
  });
  return [
    ...(canPrefill ? [preset('prefill', capacity)] : []),
    ...(canDecode ? [preset('decode', capacity - 1)] : []),
  ];
}

/** The tokens that a buffer of fixed size has room for. */
function capacityOf(model: Model): number {
  const shapeOf = (id: number): ReturnType<typeof shapeIn> => shapeIn(model.values[id].type);
  const sizes = cacheOf(model).entries.map((entry) => {
    if (!entry.holdsTokens || entry.isOfEncoder || entry.tokenAxis !== undefined) return null;
    const axis = tokenAxisIn(model, entry, shapeOf);
    return axis === undefined ? null : shapeOf(entry.past)?.[axis];
  });
  // The buffer of a layer with a sliding window is smaller, and is written round and round.
  const fixed = sizes.filter((size) => typeof size === 'number');
  return fixed.length > 0 ? Math.max(...fixed) : Infinity;
}

/**
 * Prefill takes so many tokens into an empty cache, and decode one token after so many. Sizes that
 * count no tokens stay as they are given.
 */
export function withPreset(
  model: Model,
  given: Assumptions,
  phase: Phase,
  tokens: number,
): Assumptions {
  const [past, added] = phase === 'prefill' ? [0, tokens] : [tokens, 1];
  const lengths = { past, new: added, total: past + added };
  const cache = cacheOf(model);
  const symbols = new Map(Object.entries(given.symbols));
  const inputs = new Map(Object.entries(given.inputs));
  for (const [length, symbol] of Object.entries(cache.symbols)) {
    symbols.set(symbol, lengths[length as Length]);
  }

  // An axis without a symbol of its own can be set only with its input's whole shape.
  const named = new Set(Object.values(cache.symbols));
  const isSettled = (size: Dimension): boolean =>
    isKnownSize(size) || (size !== null && symbolsIn(size).some((each) => named.has(each)));
  for (const [input, axes] of groupBy(cache.lengthAxes, (each) => each.input)) {
    const value = model.values[input];
    const isByShape =
      inputs.has(value.name) || !axes.every((each) => isSettled(declaredAt(model, each)));
    if (!isByShape) continue;
    const shape = shapeUnder(value, given);
    for (const each of axes) {
      if (!isKnownSize(declaredAt(model, each))) shape[each.axis] = lengths[each.length];
    }
    inputs.set(value.name, shape);
  }
  return { ...given, inputs: Object.fromEntries(inputs), symbols: Object.fromEntries(symbols) };
}

/** The preset that these sizes amount to, if any. */
export function presetIn(
  model: Model,
  given: Assumptions,
): Pick<Preset, 'phase' | 'tokens'> | undefined {
  const { lengthAxes } = cacheOf(model);
  const inputs = model.graphs[model.mainGraph].inputs.map((id) => model.values[id]);
  const bindings = new Bindings(inputs, given);
  const lengths: Partial<Record<Length, number>> = {};
  for (const each of lengthAxes) {
    const declared = declaredAt(model, each);
    const size =
      bindings.shapeOf(model.values[each.input].name)?.[each.axis] ??
      (typeof declared === 'string' ? bindings.substitute(declared) : undefined);
    if (typeof size === 'number') lengths[each.length] ??= size;
  }
  if (Object.keys(lengths).length === 0) return undefined;
  const { new: added = 1, total = added, past = total - added } = lengths;
  if (past === 0) return { phase: 'prefill', tokens: added };
  return added === 1 && past > 0 ? { phase: 'decode', tokens: past } : undefined;
}

function declaredAt({ values }: Model, { input, axis }: LengthAxis): Dimension {
  return shapeIn(values[input].type)?.[axis] ?? null;
}

/** An input's shape, with 1 for each size that is neither declared nor given. */
function shapeUnder({ name, type }: Value, given: Assumptions): number[] {
  const declared = shapeIn(type) ?? [];
  const bindings = new Bindings([], given);
  const set = bindings.shapeOf(name);
  if (set?.length === declared.length) return [...set];
  return declared.map((dimension) => {
    const size = typeof dimension === 'string' ? bindings.substitute(dimension) : dimension;
    return typeof size === 'object' ? 1 : Number(size);
  });
}
