// The additions and activations that one operator of a pair has fused into it, and the other beside it.
import { NONE, type Operation, type OperationId, type Value } from '../../model/model';
import { unlessUnknown } from '../../semantics/errors';
import type { Node } from '../../semantics/node';
import { ACTIVATIONS, type SharedOperator } from '../../semantics/operators';
import { AFTER, BEFORE, both, type Both, type SideIndex } from './both';
import type { Side } from './side';
import { viewOf } from './views';

type Part = 'bias' | 'residual' | 'residualBias' | 'activation';

/** The roles that are worked before the operator itself and after it, each from the nearest on. */
interface Order {
  readonly sources: readonly Part[];
  readonly readers: readonly Part[];
}

const OF_LAYER: Order = { sources: [], readers: ['bias', 'residual', 'activation'] };
const OF_ACTIVATION: Order = { sources: ['bias'], readers: [] };
const OF_NORMALIZATION: Order = { sources: ['residual', 'residualBias'], readers: ['bias'] };

const BIASES = ['residualBias', 'bias'] as const;

function isActivation(operator: SharedOperator | undefined): boolean {
  return operator === 'clip' || ACTIVATIONS.some((each) => each === operator);
}

function orderOf(operator: SharedOperator | undefined): Order {
  if (operator === 'layerNorm' || operator === 'rmsNorm') return OF_NORMALIZATION;
  return isActivation(operator) ? OF_ACTIVATION : OF_LAYER;
}

function has(node: Node | undefined, part: Part): boolean {
  return unlessUnknown(() => node?.has(part)) ?? false;
}

/** The free operations of each side that do what the other side's operator has fused into it. */
export function findFusion(
  sides: Both<Side>,
  operations: Both<Operation>,
  isFree: (side: SideIndex, id: OperationId) => boolean,
): Both<Operation[]> {
  const nodes = both((side) => sides[side].nodeOf(operations[side]));
  return both((index) => {
    const [side, host] = [sides[index], nodes[index === BEFORE ? AFTER : BEFORE]];
    const fused: Operation[] = [];
    for (const direction of ['sources', 'readers'] as const) {
      let last = operations[index];
      for (const part of orderOf(host?.meaning?.operator)[direction]) {
        if (!has(host, part) || has(nodes[index], part)) continue;
        const neighbours = side[direction].of(last.id);
        if (direction === 'readers' && neighbours.length > 1) break;
        const next = neighbours
          .map((id) => side.model.operations[id])
          .find((each) => isFree(index, each.id) && plays(side, each, part));
        if (next) fused.push((last = next));
      }
    }
    const preparations = fused
      .flatMap(({ inputs }) => inputs.flatMap((id) => side.valueAt(id) ?? []))
      .filter((value) => value.producer !== NONE && value.users.length === 1 && viewOf(side, value))
      .filter(({ producer }) => isFree(index, producer))
      .map(({ producer }) => side.model.operations[producer]);
    return [...fused, ...preparations];
  });
}

function plays(side: Side, operation: Operation, part: Part): boolean {
  const operator = side.meanings[operation.id];
  if (part === 'activation') return isActivation(operator);
  return operator === 'add' && (part === 'residual') === !addendOf(side, operation);
}

/** The stored operand of an addition. */
function addendOf(side: Side, { id, inputs }: Operation): Value | undefined {
  if (side.meanings[id] !== 'add') return undefined;
  const stored = inputs.flatMap((input) => viewOf(side, side.valueAt(input))?.value ?? []);
  // A quantized addition also has scales and zero points, which are scalars.
  return stored.find((value) => value.tensor.shape.length > 0);
}

/** The biases that one side adds apart, each with the one that the other has fused. */
export function fusedBiases(
  sides: Both<Side>,
  operations: Both<Operation>,
  fused: Both<readonly Operation[]>,
): Both<Value | undefined>[] {
  const nodes = both((side) => sides[side].nodeOf(operations[side]));
  const addends = both((side) => fused[side].flatMap((each) => addendOf(sides[side], each) ?? []));
  return BIASES.filter((part) => has(nodes[BEFORE], part) !== has(nodes[AFTER], part)).map((part) =>
    both((side) => {
      if (!has(nodes[side], part)) return addends[side].shift();
      const passed = nodes[side]?.value(part);
      return viewOf(sides[side], passed && sides[side].valueAt(passed.id))?.value;
    }),
  );
}
