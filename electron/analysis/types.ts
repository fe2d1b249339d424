import { isDeepStrictEqual } from 'node:util';
import type { Assumptions } from '../contract/assumptions';
import type { Job } from '../model/job';
import type { Declaration, Model, ValueId } from '../model/model';
import { Bindings, symbolsOf } from '../model/sizes/bindings';
import { toDimension } from '../model/sizes/expression';
import { symbolsIn } from '../model/sizes/parse';
import type { Inference } from '../model/typing';
import type { Dimension, ValueType } from '../model/value-type';

/** The sizes that a user can set. */
export interface OpenSizes {
  /** The main inputs that are tensors. The shape is undefined where not even a rank is declared. */
  readonly inputs: readonly {
    readonly name: string;
    readonly shape: readonly Dimension[] | undefined;
  }[];
  /** The symbols in the main inputs' shapes. One that is a formula counts as those that it uses. */
  readonly symbols: readonly string[];
}

/** The best types that can be had for a model of any format. */
export function* typesOf(model: Model, assumptions: Assumptions): Job<Inference> {
  if (model.inferTypes) return yield* model.inferTypes(model, assumptions);
  return storedTypes(model, new Bindings(mainInputs(model), assumptions));
}

/** Whether the best type says anything that the stored one does not. */
export function isInferred(stored: ValueType | undefined, best: ValueType | undefined): boolean {
  return best !== undefined && best !== stored && !isDeepStrictEqual(gist(stored), gist(best));
}

export function openSizesOf(model: Model): OpenSizes {
  const declared = mainInputs(model);
  const inputs = declared.flatMap(({ name, type }) =>
    !type || type.kind === 'tensor' ? [{ name, shape: type?.shape }] : [],
  );
  return { inputs, symbols: symbolsOf(declared) };
}

function mainInputs({ graphs, mainGraph, values }: Model): Declaration[] {
  return graphs[mainGraph].inputs.map((id) => values[id]);
}

function gist(type: ValueType | undefined): unknown {
  if (!type || type.kind === 'other') return type;
  if (type.kind === 'tensor') return [type.elementType, type.shape];
  return type.kind === 'map' ? [type.key, gist(type.value)] : [type.kind, gist(type.element)];
}

/** Without inference, all that assumptions can do is put sizes in for symbols. */
function storedTypes(model: Model, bindings: Bindings): Inference {
  const isStale = mainInputs(model).some((input) => bindings.overrules(input));

  function typeOf(id: ValueId): ValueType | undefined {
    const { name, type, graph, origin, tensor } = model.values[id];
    if (bindings.isEmpty || tensor) return type;
    const shape = origin === 'input' && graph === model.mainGraph && bindings.shapeOf(name);
    if (shape) {
      const elementType = type?.kind === 'tensor' ? type.elementType : undefined;
      return { kind: 'tensor', elementType, shape };
    }
    // The stored sizes of results were worked out for other inputs.
    return withDimensions(type, isStale && origin === 'result' ? () => null : substitute);
  }

  function substitute(dimension: Dimension): Dimension {
    if (typeof dimension !== 'string') return dimension;
    const isBound = symbolsIn(dimension).some((name) => bindings.sizeOf(name) !== undefined);
    return isBound ? toDimension(bindings.substitute(dimension)) : dimension;
  }

  const stored: Inference = { typeOf, inside: () => stored, conflicts: [] };
  return stored;
}

function withDimensions(
  type: ValueType | undefined,
  change: (dimension: Dimension) => Dimension,
): ValueType | undefined {
  if (!type || type.kind === 'other') return type;
  if (type.kind === 'tensor') return { ...type, shape: type.shape?.map(change) };
  if (type.kind === 'map') return { ...type, value: withDimensions(type.value, change) };
  return { ...type, element: withDimensions(type.element, change) };
}
