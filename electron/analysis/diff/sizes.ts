// What shape inference proves to be equal in two models, for all sizes of their inputs.
import { NO_ASSUMPTIONS } from '../../contract/assumptions';
import { finish } from '../../model/job';
import { memoized } from '../../model/memoize';
import type { Value, ValueId } from '../../model/model';
import { Bindings } from '../../model/sizes/bindings';
import { isSame } from '../../model/sizes/expression';
import { Constant } from '../../semantics/constants';
import { asSize, type Element, type Fact, type TensorFact } from '../../semantics/facts';
import { Frame } from '../../semantics/shapes/frame';
import { Walker } from '../../semantics/shapes/walker';
import { AFTER, BEFORE, both, type Both, type SideIndex } from './both';
import type { Pairing } from './pairing';

/** Inference would add half to the time of a comparison, which larger models are spared. */
const MAX_OPERATIONS = 50_000;

/**
 * Both models are given the earlier one's inputs, so that their symbols agree. Stored shapes prove
 * nothing, and neither does a model with a conflict.
 */
const factsOf = memoized((pairing: Pairing): Both<ReadonlyMap<ValueId, Fact>> => {
  const given = new Map<ValueId, Fact>();
  return both((side) => {
    const model = pairing.model(side);
    if (model.operations.length > MAX_OPERATIONS) return new Map<ValueId, Fact>();
    const main = model.graphs[model.mainGraph];
    const inputs = main.inputs.map((id) => model.values[id]);
    const walker = new Walker(model, new Bindings(inputs, NO_ASSUMPTIONS));
    if (side === BEFORE) for (const each of inputs) given.set(each.id, walker.stored.input(each));
    const facts = inputs.map(({ id }) =>
      given.get(side === BEFORE ? id : pairing.inputs.partnerOf(AFTER, id)),
    );
    const frame = new Frame();
    const { conflicts } = finish(walker.walk(main, facts, frame, true));
    return conflicts.length === 0 ? frame.facts : new Map<ValueId, Fact>();
  });
});

/** Other graphs than the main one may run with many sizes, and are left out. */
function tensorAt(
  pairing: Pairing,
  side: SideIndex,
  value: Value | undefined,
): TensorFact | undefined {
  if (value?.tensor) return value.isOverridable ? undefined : new Constant(value.tensor);
  if (value?.graph !== pairing.model(side).mainGraph) return undefined;
  const fact = factsOf(pairing)[side].get(value.id);
  return fact?.kind === 'tensor' ? fact : undefined;
}

function areEqual([before, after]: Both<readonly Element[] | undefined>): boolean {
  if (!before || before.length !== after?.length) return false;
  return before.every((element, at) => isSame(asSize(element), asSize(after[at])));
}

export function rankOf(
  pairing: Pairing,
  side: SideIndex,
  value: Value | undefined,
): number | undefined {
  const stated = value?.type?.kind === 'tensor' ? value.type.shape : undefined;
  return (stated ?? tensorAt(pairing, side, value)?.shape)?.length;
}

export function haveEqualShapes(pairing: Pairing, values: Both<Value | undefined>): boolean {
  return areEqual(both((side) => tensorAt(pairing, side, values[side])?.shape));
}

/** Whether two small tensors of integers, such as shapes, are equal however they are computed. */
export function haveEqualElements(pairing: Pairing, values: Both<Value | undefined>): boolean {
  const [before, after] = both((side) => tensorAt(pairing, side, values[side]));
  if (!before?.elementType?.includes('int') || before.elementType !== after?.elementType)
    return false;
  return areEqual([before.shape, after.shape]) && areEqual([before.elements, after.elements]);
}
