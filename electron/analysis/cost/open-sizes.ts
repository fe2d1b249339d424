import type { Assumptions } from '../../contract/assumptions';
import type { Model } from '../../model/model';
import { Bindings } from '../../model/sizes/bindings';
import type { Dimension } from '../../model/value-type';
import { openSizesOf } from '../types';

export interface Completion {
  readonly assumptions: Assumptions;
  /** Symbols by their names, and sizes that have none as `input[axis]`. */
  readonly assumed: string[];
}

/** Takes every size of the inputs that is still open as 1. An unknown rank stays unknown. */
export function completeAssumptions(model: Model, given: Assumptions): Completion {
  const open = openSizesOf(model);
  const declared = model.graphs[model.mainGraph].inputs.map((id) => model.values[id]);
  const symbols = new Map(Object.entries(given.symbols));
  const bindings = new Bindings(declared, given);

  const assumed: string[] = [];
  // One at a time: with `past + new` given, fixing either decides the other.
  for (const symbol of open.symbols) {
    if (bindings.sizeOf(symbol) !== undefined) continue;
    assumed.push(symbol);
    symbols.set(symbol, 1);
    bindings.bind(symbol, 1);
  }

  const inputs = new Map(Object.entries(given.inputs));
  for (const { name, shape } of open.inputs) {
    if (inputs.has(name) || !shape?.includes(null)) continue;
    const sizeOf = (dimension: Dimension, axis: number): number => {
      const size = typeof dimension === 'string' ? bindings.substitute(dimension) : dimension;
      if (typeof size !== 'object') return Number(size);
      assumed.push(`${name}[${axis}]`);
      return 1;
    };
    inputs.set(name, shape.map(sizeOf));
  }
  const assumptions = { inputs: Object.fromEntries(inputs), symbols: Object.fromEntries(symbols) };
  return { assumptions, assumed };
}
