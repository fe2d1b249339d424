// What follows in a model from giving its inputs other sizes.
import { NO_ASSUMPTIONS } from '../../contract/assumptions';
import type { EditedSize } from '../../contract/edits-api';
import { ownerIn } from '../../model/captures';
import type { Job } from '../../model/job';
import { NONE, innerGraphs } from '../../model/model';
import type { Model, OperationId, Value, ValueId } from '../../model/model';
import { Bindings } from '../../model/sizes/bindings';
import { isStatable, loneAtom, symbol, toDimension, unknown } from '../../model/sizes/expression';
import type { Size } from '../../model/sizes/expression';
import { parseSize } from '../../model/sizes/parse';
import { substitute } from '../../model/sizes/substitute';
import { Traversal } from '../../model/traversal';
import { shapeIn, type Dimension } from '../../model/value-type';
import { shapeOf, tensor, type Fact, type Shape } from '../../semantics/facts';
import { Frame, stopsEveryRun } from '../../semantics/shapes/frame';
import { inferTypes } from '../../semantics/shapes/infer';
import { Walker } from '../../semantics/shapes/walker';
import { hasFoldedTripCount } from './folded-sizes';
import { Probes } from './probes';
import { Tracker, type Repair } from './tracker';

export interface Resizing {
  /** The reshapes whose targets must change. Their symbols are those of `inputs`. */
  readonly repairs: ReadonlyMap<OperationId, Repair>;
  /** The operations that work only at an old size, each with how it depends on that. */
  readonly pins: ReadonlyMap<OperationId, string>;
  readonly inputs: ReadonlyMap<Value, Shape>;
  /** Whether a value depends on a size that has changed. */
  isStale(value: ValueId): boolean;
  /** The shape to store for a value in place of `stored`; undefined if that still holds. */
  shapeOf(value: ValueId, stored: readonly Dimension[]): readonly Dimension[] | undefined;
}

/** A symbol that is replaced in one input is replaced in those that are not given too. */
export function* planResizing(
  model: Model,
  wanted: ReadonlyMap<ValueId, readonly EditedSize[]>,
): Job<Resizing> {
  const main = model.graphs[model.mainGraph];
  const inputs = main.inputs.map((id) => model.values[id]);
  const probes = new Probes();
  const affected = new Set<OperationId>();
  const tracker = new Tracker(probes, (id) => affected.has(id));
  const walker = new Walker(model, new Bindings(inputs, NO_ASSUMPTIONS), (node) =>
    tracker.apply(node),
  );

  const symbols = replacedSymbols(inputs, wanted);
  const frame = new Frame();
  const given = inputs.map((input): Fact => {
    const fact = walker.stored.input(input);
    if (fact?.kind !== 'tensor') return fact;
    const shape =
      wanted.get(input.id)?.map((size, axis, { length }) => {
        const old = shapeIn(input.type)?.[axis];
        if (size === old) return fact.shape?.[axis] ?? null;
        return typeof old === 'number' && old >= 0
          ? probes.add(old, size, axis, length)
          : sizeOf(size);
      }) ?? fact.shape?.map((size) => substitute(size, symbols));
    if (JSON.stringify(shape) !== JSON.stringify(fact.shape)) frame.doubted.add(input.id);
    return tensor(fact.elementType, shape);
  });
  markAffected(model, [...frame.doubted], affected);

  const { conflicts } = yield* walker.walk(main, given, frame);
  const pins = new Map(tracker.pins);
  for (const id of affected) {
    if (hasFoldedTripCount(model, id, probes)) pins.set(id, 'runs as many steps as the old size');
  }
  const fatal = conflicts.filter(stopsEveryRun);
  const known = fatal.length > 0 ? (yield* inferTypes(model, NO_ASSUMPTIONS)).conflicts : [];
  for (const { operation, message } of fatal) {
    const isNew = !known.some((each) => each.operation === operation);
    if (isNew && !pins.has(operation)) pins.set(operation, `fails: ${probes.spell(message)}`);
  }

  const fixed = (shape: Shape): Shape => shape.map((size) => probes.withNumbers(size));
  const factShape = (id: ValueId): Shape | undefined => shapeOf(frame.facts.get(id));
  // A function's values have facts only in the frames of its calls.
  const isStale = (id: ValueId): boolean =>
    frame.facts.has(id) ? frame.doubted.has(id) : affected.has(model.values[id].producer);
  return {
    pins,
    repairs: new Map(
      [...tracker.repairs].map(([id, { from, to }]) => [id, { from: fixed(from), to: fixed(to) }]),
    ),
    inputs: new Map(inputs.map((input) => [input, fixed(factShape(input.id) ?? [])])),
    isStale,
    shapeOf(id, stored) {
      if (!isStale(id)) return undefined;
      const inferred = factShape(id)?.map((size) => probes.after(size));
      const shape = stored.map((old, axis): Dimension => {
        const size = inferred?.length === stored.length ? inferred[axis] : null;
        if (isStatable(size)) return toDimension(size);
        if (typeof old === 'string') return renamed(old, symbols);
        return probes.isEmpty ? old : null;
      });
      return shape.some((size, axis) => size !== stored[axis]) ? shape : undefined;
    },
  };
}

function sizeOf(size: EditedSize): Size {
  return typeof size === 'string' ? symbol(size, 1) : (size ?? unknown(1));
}

function replacedSymbols(
  inputs: readonly Value[],
  wanted: ReadonlyMap<ValueId, readonly EditedSize[]>,
): Map<string, Size> {
  const symbols = new Map<string, Size>();
  for (const { id, type } of inputs) {
    wanted.get(id)?.forEach((size, axis) => {
      const old = shapeIn(type)?.[axis];
      const name = typeof old === 'string' && size !== old ? symbolIn(old) : undefined;
      if (name !== undefined && !symbols.has(name)) symbols.set(name, sizeOf(size));
    });
  }
  return symbols;
}

function parse(text: string): Size {
  return parseSize(text, (name) => symbol(name, 0));
}

function symbolIn(text: string): string | undefined {
  return loneAtom(parse(text))?.name;
}

/** A stored symbol or formula keeps its spelling, unless one of its symbols is replaced. */
function renamed(text: string, symbols: ReadonlyMap<string, Size>): Dimension {
  const [old, size] = [parse(text), substitute(parse(text), symbols)].map(toDimension);
  return size === old ? text : size;
}

/** Marks all that depends on some values, with all that runs inside what does. */
function markAffected(model: Model, values: readonly ValueId[], affected: Set<OperationId>): void {
  const traversal = new Traversal(model);
  const enter = (user: OperationId): boolean => {
    const owner = ownerIn(model, model.mainGraph, user);
    if (owner === NONE || affected.has(owner)) return false;
    affected.add(owner);
    if (owner !== user) pending.push(owner);
    return owner === user;
  };
  const pending: OperationId[] = [];
  for (const user of values.flatMap((id) => model.values[id].users)) {
    if (enter(user)) pending.push(user);
  }
  for (const id of pending) traversal.downstream(id, enter);
  for (const id of affected) {
    for (const graph of innerGraphs(model.operations[id])) {
      for (const inner of model.graphs[graph].operations) affected.add(inner);
    }
  }
}
