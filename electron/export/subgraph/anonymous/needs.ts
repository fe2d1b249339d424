// Which of a part's constants it cannot run without, and what may stand in for the others.
import { constantTensor } from '../../../formats/onnx/attributes';
import { InputError } from '../../../io/input-error';
import type { Attribute } from '../../../model/attribute';
import { ELEMENT_TYPES } from '../../../model/element-type';
import { cached } from '../../../model/memoize';
import { inputName, type Value } from '../../../model/model';
import { elementCount, type Tensor } from '../../../model/tensor/tensor';
import type { Typing } from '../../../model/typing';
import type { DataFlow, FlowValue } from './data-flow';
import { ARITHMETIC, roleOf, type OperandRole } from './operands';

/** A weight or a Constant's result; or the attribute by which a call gives a Constant its value. */
export type ConstantKey = Value | Attribute;

/** A constant in a computation of sizes that has more elements is data. */
const MAX_SIZES = 64;

/** With an index of 0, these operators would divide by it, or reach past the end. */
const TAKES_AWAY = new Set(['Div', 'Mod', 'Sub']);

export class Needs {
  /** The constants that stay, each with the operand that needs it, such as `Reshape shape`. */
  readonly kept = new Map<ConstantKey, string>();
  /** The constants that noise cannot stand in for, each with the number that can. */
  readonly fills = new Map<ConstantKey, number>();
  private readonly reachedAs = cached<OperandRole, Set<FlowValue>>(() => new Set());

  /** Throws an `InputError` if the part needs a constant that looks like data. */
  constructor(
    flow: DataFlow,
    private readonly typing: Typing,
  ) {
    for (const { operation, inputs } of flow.operations) {
      inputs.forEach((input, position) => {
        const role = roleOf(operation, position);
        if (!input || !role) return;
        this.trace(input, role, `${operation.operator.name} ${inputName(operation, position)}`);
      });
    }
    for (const value of flow.loopConditions) this.trace(value, 'condition', 'Loop cond');
  }

  /** Goes back from an operand to the constants that it is made of. */
  private trace(operand: FlowValue, role: OperandRole, use: string): void {
    const reached = this.reachedAs(role);
    const pending = [{ at: operand, isComputed: false }];
    for (const { at, isComputed } of pending) {
      const constant = constantAt(at);
      if (constant) this.decide(constant, role, use, isComputed);
      if (reached.has(at) || !this.leadsOn(at, role)) continue;
      reached.add(at);
      for (const source of at.sources) {
        if (isSizeOperand(source, at)) continue;
        pending.push({ at: source, isComputed: isComputed || at.producer !== undefined });
      }
    }
  }

  /** Where the inputs' data decides, as in a comparison with a threshold, any constant will do. */
  private leadsOn({ value, producer, isDynamic }: FlowValue, role: OperandRole): boolean {
    if (!producer) return true;
    const { name, trait } = producer.operation.operator;
    if (role === 'zero-point' || role === 'exponent') return trait === 'converts';
    if (!isDynamic) return true;
    const type = this.typing.typeOf(value.id);
    const elementType = type?.kind === 'tensor' ? type.elementType : undefined;
    const isFloat = !elementType || ELEMENT_TYPES[elementType].family === 'float';
    if (role === 'mask' || !ARITHMETIC.has(name)) return false;
    if (role === 'condition') return elementType === 'bool';
    return !isFloat || (role === 'size' && name === 'Concat');
  }

  private decide(
    { key, at, tensor }: Constant,
    role: OperandRole,
    use: string,
    isComputed: boolean,
  ): void {
    if (role === 'zero-point' || role === 'exponent') {
      this.fills.set(key, role === 'exponent' ? 2 : 0);
      return;
    }
    const count = elementCount(tensor.shape);
    const isOfSizes = role === 'size' || isCombinedWithSize(at);
    const isSmall = count <= (isOfSizes && tensor.elementType !== 'bool' ? MAX_SIZES : 1);
    if (role === 'index' && !(isSmall && isOfSizes)) {
      this.fills.set(key, isTakenAway(at) ? 1 : 0);
    } else if (isSmall || (role === 'size' && !isComputed)) {
      if (!this.kept.has(key)) this.kept.set(key, use);
    } else if (role !== 'condition') {
      throw new InputError(
        `“${at.value.name}” looks like data, but the ${use} of the part depends on its ${count} values, so it can be neither kept nor replaced; start the part after it`,
      );
    }
  }
}

interface Constant {
  readonly key: ConstantKey;
  readonly at: FlowValue;
  readonly tensor: Tensor;
}

/** A ConstantOfShape counts as the one element that it repeats. */
function constantAt(at: FlowValue): Constant | undefined {
  const { value, producer } = at;
  if (value.tensor) return { key: value, at, tensor: value.tensor };
  if (!producer?.operation.operator.name.startsWith('Constant')) return undefined;
  const [attribute] = producer.operation.attributes;
  const origin = attribute && producer.origins.get(attribute.name);
  const tensor = attribute && constantTensor([{ ...(origin ?? attribute), name: attribute.name }]);
  return tensor && { key: origin ?? value, at, tensor };
}

/** Whether a constant is combined with a size, as the 1 that keeps "length - 1" in range. */
function isCombinedWithSize({ targets }: FlowValue): boolean {
  return targets.some(({ followsSizes, isDynamic }) => followsSizes && !isDynamic);
}

/** Whether an operand gives a size, and so is traced for its own sake. */
function isSizeOperand(source: FlowValue, { producer }: FlowValue): boolean {
  const { operation, inputs = [] } = producer ?? {};
  return inputs.some(
    (input, i) => input === source && operation && roleOf(operation, i) === 'size',
  );
}

function isTakenAway(value: FlowValue): boolean {
  return value.targets.some(
    ({ producer }) =>
      producer?.inputs[1] === value && TAKES_AWAY.has(producer.operation.operator.name),
  );
}
