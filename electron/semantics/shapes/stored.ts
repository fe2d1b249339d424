// Converts between the types that a file stores and the facts that inference works with.
import { cached } from '../../model/memoize';
import type { Model, Value } from '../../model/model';
import { symbolsOf, type Bindings } from '../../model/sizes/bindings';
import {
  isStatable,
  latestUnknown,
  symbol,
  toDimension,
  unknown,
} from '../../model/sizes/expression';
import type { Size } from '../../model/sizes/expression';
import { parseSize, symbolsIn } from '../../model/sizes/parse';
import type { Conflict } from '../../model/typing';
import type { Dimension, ValueType } from '../../model/value-type';
import { forgetAfter, sequence, tensor, type Fact, type Shape } from '../facts';

/** Inputs are taken not to be empty, but a decoder's first step has an empty cache. */
const MAY_BE_EMPTY = /past|cache/i;

/** Reads stored types in terms of the symbols of the model's inputs. */
export class StoredTypes {
  private readonly symbols = new Map<string, Size>();
  /** Parses a symbolic size; null unless it can be worked out from the inputs' symbols. */
  private readonly parse = cached((text: string) =>
    parseSize(text, (name) => this.symbols.get(name) ?? null),
  );

  constructor(
    model: Model,
    private readonly bindings: Bindings,
  ) {
    const inputs = model.graphs[model.mainGraph].inputs.map((id) => model.values[id]);
    const filled = new Set(symbolsOf(inputs.filter(({ name }) => !MAY_BE_EMPTY.test(name))));
    for (const name of symbolsOf(inputs)) {
      const lower = filled.has(name) && !MAY_BE_EMPTY.test(name) ? 1 : 0;
      this.symbols.set(name, bindings.sizeOf(name) ?? symbol(name, lower));
    }
  }

  /** An input of the main graph, as declared or as the user gives it. */
  input({ name, type }: Value): Fact {
    const declared = this.complete(undefined, type, true);
    if (declared && declared.kind !== 'tensor') return declared;
    const lower = MAY_BE_EMPTY.test(name) ? 0 : 1;
    const shape =
      this.bindings.shapeOf(name) ?? declared?.shape?.map((size) => size ?? unknown(lower));
    return shape ? tensor(declared?.elementType, shape) : declared;
  }

  /** A fact with its gaps filled from a stored type, which may not be trusted for its shape. */
  complete(fact: Fact, stored: ValueType | undefined, withShape: boolean): Fact {
    // Operations read and write a state as the tensor that it holds.
    if (stored?.kind === 'state') return this.complete(fact, stored.element, withShape);
    if (!stored || (fact && fact.kind !== stored.kind)) return fact;
    const inner = fact && 'element' in fact ? fact.element : undefined;
    switch (stored.kind) {
      case 'tensor': {
        if (stored.isHint) return fact;
        const known = fact?.kind === 'tensor' ? fact : tensor(undefined);
        const usual = this.bindings.usesDefaults ? stored.defaultShape : undefined;
        const dimensions = withShape ? (usual ?? stored.shape) : undefined;
        if (known.elementType && known.shape?.every(isStatable)) return known;
        const isAligned = dimensions && (known.shape ?? dimensions).length === dimensions.length;
        const shape = isAligned
          ? dimensions.map((each, axis) => this.better(known.shape?.[axis] ?? null, each))
          : known.shape;
        return tensor(known.elementType ?? stored.elementType, shape, known.elements);
      }
      case 'sequence': {
        const known = fact?.kind === 'sequence' ? fact : sequence(undefined, null);
        return { ...known, element: this.shared(inner, stored.element, withShape) };
      }
      case 'optional':
        return { kind: 'optional', element: this.complete(inner, stored.element, withShape) };
      case 'map':
        return {
          kind: 'map',
          key: stored.key,
          element: this.shared(inner, stored.value, withShape),
        };
      default:
        return fact;
    }
  }

  /** The fact that many items share. An unknown would say that they are all of one size. */
  private shared(fact: Fact, stored: ValueType | undefined, withShape: boolean): Fact {
    const serial = latestUnknown();
    return forgetAfter(serial, this.complete(fact, stored, withShape));
  }

  private better(inferred: Size, stored: Dimension): Size {
    if (isStatable(inferred) || stored === null || typeof stored === 'bigint') return inferred;
    if (typeof stored === 'number') return stored;
    // A name that an exporter made up is worth showing, but nothing is built on it.
    const size = this.parse(stored) ?? inferred;
    return size ?? (symbolsIn(stored).length > 0 ? unknown(0, stored) : null);
  }
}

/** A fact as a type. Where it has nothing to say, `stored` speaks, if it is given. */
export function toType(fact: Fact, stored?: ValueType): ValueType | undefined {
  if (stored?.kind === 'state') return { kind: 'state', element: toType(fact, stored.element) };
  if (stored?.kind === 'other') return stored;
  switch (fact?.kind) {
    case 'tensor': {
      const other = stored?.kind === 'tensor' ? stored : undefined;
      const fits = !shapesDiffer(fact.shape, other?.shape);
      // The largest inputs need not give the largest result.
      if (!fits && other?.isUpperBound) return other;
      const names = fits ? other?.shape : undefined;
      const shape = fact.shape?.map((size, axis) =>
        isStatable(size) ? toDimension(size) : (names?.[axis] ?? toDimension(size)),
      );
      const elementType = fact.elementType ?? other?.elementType;
      if (!elementType && !shape) return stored;
      const untiled = fact.untiledShape && { untiledShape: fact.untiledShape.map(toDimension) };
      return { ...other, ...untiled, kind: 'tensor', elementType, shape: shape ?? other?.shape };
    }
    case 'sequence':
    case 'optional': {
      const element = stored?.kind === fact.kind ? stored.element : undefined;
      return { kind: fact.kind, element: toType(fact.element, element) };
    }
    case 'map': {
      const value = stored?.kind === 'map' ? stored.value : undefined;
      return { kind: 'map', key: fact.key, value: toType(fact.element, value) };
    }
    default:
      return stored;
  }
}

/** How a stored type contradicts a fact, if it does. */
export function contradiction(
  fact: Fact,
  stored: ValueType | undefined,
): Conflict['kind'] | undefined {
  if (!fact || !stored || fact.kind === 'absent' || stored.kind === 'other') return undefined;
  if (stored.kind === 'tensor' && stored.isHint) return undefined;
  if (stored.kind === 'state') return contradiction(fact, stored.element);
  // Runtimes let a value stand for an optional that holds it.
  if (stored.kind === 'optional') {
    return contradiction(fact.kind === 'optional' ? fact.element : fact, stored.element);
  }
  if (fact.kind === 'optional') return contradiction(fact.element, stored);
  if (fact.kind === 'sequence' && stored.kind === 'sequence') {
    return contradiction(fact.element, stored.element);
  }
  if (fact.kind !== 'tensor' || stored.kind !== 'tensor') {
    return fact.kind === stored.kind ? undefined : 'type';
  }
  const { elementType, shape } = stored;
  if (elementType && fact.elementType && elementType !== fact.elementType) return 'type';
  return shapesDiffer(fact.shape, shape) ? 'shape' : undefined;
}

function shapesDiffer(inferred?: Shape, stored?: readonly Dimension[]): boolean {
  if (!inferred || !stored) return false;
  const differs = (size: Size, axis: number): boolean =>
    typeof size === 'number' && typeof stored[axis] === 'number' && size !== stored[axis];
  return stored.length !== inferred.length || inferred.some(differs);
}
