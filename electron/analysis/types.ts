import { isDeepStrictEqual } from 'node:util';
import type { Assumptions } from '../contract/assumptions';
import type { Declaration, Model, ValueId } from '../model/model';
import { symbolsOf } from '../model/sizes/bindings';
import { tensorIn, type Dimension, type ValueType } from '../model/value-type';

/** The sizes that a user can set. */
export interface OpenSizes {
  /** The main inputs that are tensors. The shape is undefined where not even a rank is declared. */
  readonly inputs: readonly {
    readonly name: string;
    readonly shape: readonly Dimension[] | undefined;
    readonly defaultShape?: readonly number[];
  }[];
  /** The symbols in the main inputs' shapes. One that is a formula counts as those that it uses. */
  readonly symbols: readonly string[];
}

/** Whether the best type says anything that the stored one does not. */
export function isInferred(stored: ValueType | undefined, best: ValueType | undefined): boolean {
  return best !== undefined && best !== stored && !isDeepStrictEqual(gist(stored), gist(best));
}

/** The assumptions for types that hold at all the sizes that the model allows, but for those given. */
export function withoutDefaults({ graphs, values }: Model, given: Assumptions): Assumptions {
  const hasDefault = (id: ValueId): boolean => Boolean(tensorIn(values[id].type)?.defaultShape);
  const isNeeded = graphs.some(({ inputs }) => inputs.some(hasDefault));
  return isNeeded ? { ...given, ignoresDefaults: true } : given;
}

export function openSizesOf(model: Model): OpenSizes {
  const declared = mainInputs(model);
  const inputs = declared.flatMap(({ name, type }) =>
    !type || type.kind === 'tensor'
      ? [{ name, shape: type?.shape, defaultShape: type?.defaultShape }]
      : [],
  );
  return { inputs, symbols: symbolsOf(declared) };
}

export function mainInputs({ graphs, mainGraph, values }: Model): Declaration[] {
  return graphs[mainGraph].inputs.map((id) => values[id]);
}

function gist(type: ValueType | undefined): unknown {
  if (!type || type.kind === 'other') return type;
  if (type.kind === 'tensor') return [type.elementType, type.shape];
  return type.kind === 'map' ? [type.key, gist(type.value)] : [type.kind, gist(type.element)];
}
