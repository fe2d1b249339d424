// How often a loop runs whose condition compares a counter with a constant. Nothing is run: each
// number is worked out as a straight line over the rounds.
import { NONE, type SizesOf, type Model, type Operation, type ValueId } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { byOperator } from '../../semantics/mapping';
import { UnknownOperandError, Operands, known, unlessUnknown } from '../macs/operands';

/** A value that a loop hands from round to round. */
export interface Carried {
  readonly initial: ValueId;
  /** The values by which the condition and the body know it. */
  readonly current: readonly ValueId[];
  readonly next: ValueId;
}

export interface Loop {
  readonly carried: readonly Carried[];
  readonly condition: ValueId;
  /** The first iteration's condition, for a loop whose body gives that of the next. */
  readonly firstCondition?: ValueId;
  /** The most rounds that it may run. */
  readonly limit?: ValueId;
}

/** A number that is `start` in the first iteration, and grows by `step` in each. */
type Line = readonly [start: number, step: number];

/** Real conditions take a few dozen. This also ends cycles. */
const MAX_STEPS = 500;

/** `a < b` or `a <= b`, with the positions of a and b. */
const COMPARISONS = byOperator<readonly [a: number, b: number, allowsEqual: boolean]>({
  'less lessthan': [0, 1, false],
  'lessequal lessorequal': [0, 1, true],
  'greater greaterthan': [1, 0, false],
  'greaterequal greaterorequal': [1, 0, true],
});
const HANDS_ON = /^(assign|reshape2?|(un)?squeeze2?|expanddims|loopcond)$/;

/** A loop's trip count; undefined unless it is the same in every run, and finite. */
export function tripCountOf(model: Model, loop: Loop, sizesOf: SizesOf): number | undefined {
  const solver = new Solver(model, loop, sizesOf);
  const iterations =
    unlessUnknown(() => {
      const { condition, firstCondition, limit } = loop;
      if (firstCondition !== undefined && solver.roundsWhile(firstCondition) === 0) return 0;
      const allowed = solver.roundsWhile(condition) + (firstCondition === undefined ? 0 : 1);
      return Math.min(allowed, limit === undefined ? Infinity : solver.constant(limit));
    }) ?? NaN;
  return Number.isSafeInteger(iterations) ? Math.max(iterations, 0) : undefined;
}

/** Formats spell these operators alike, but for case, underscores and a version. */
function gistOf({ operator }: Operation): string {
  return operator.name.toLowerCase().replace(/^elementwise|_|v2$/g, '');
}

/** Whatever cannot be worked out throws `UnknownOperandError`. */
class Solver {
  private readonly carried = new Map<ValueId, Carried>();
  /** The counters whose steps are being worked out. */
  private readonly pending: Carried[] = [];
  private steps = 0;

  constructor(
    private readonly model: Model,
    loop: Loop,
    private readonly sizesOf: SizesOf,
  ) {
    for (const each of loop.carried) for (const id of each.current) this.carried.set(id, each);
  }

  /** The first iteration in which a condition is not `expected`. */
  roundsWhile(id: ValueId, expected = true): number {
    const operation = this.carried.has(id) ? undefined : this.producerOf(id);
    if (!operation) return (this.constant(id) !== 0) === expected ? Infinity : 0;
    const { inputs, operator } = operation;
    const gist = gistOf(operation).replace('logical', '');
    if (gist === 'not') return this.roundsWhile(inputs[0], !expected);
    if (gist === (expected ? 'and' : 'or')) {
      return Math.min(...inputs.map((input) => this.roundsWhile(input, expected)));
    }
    if (operator.trait === 'converts' || HANDS_ON.test(gist)) {
      return this.roundsWhile(inputs[0], expected);
    }
    const [a, b, allowsEqual] = known(COMPARISONS.get(gist));
    const [low, high] = (expected ? [a, b] : [b, a]).map((at) => this.line(inputs[at]));
    const gap = high[0] - low[0] + Number(allowsEqual === expected);
    const closing = low[1] - high[1];
    if (gap <= 0) return 0;
    return closing > 0 ? Math.ceil(gap / closing) : Infinity;
  }

  private line(id: ValueId): Line {
    const carried = this.carried.get(id);
    if (carried) return this.counter(carried);
    const operation = this.producerOf(id);
    if (!operation) return [this.stored(id), 0];
    const { inputs, operator } = operation;
    const operands = new Operands(this.model, operation, this.sizesOf);
    const gist = gistOf(operation);
    if (operator.trait === 'converts' || HANDS_ON.test(gist)) return this.line(inputs[0]);
    switch (gist) {
      case 'add':
        return sum(this.line(inputs[0]), this.line(inputs[1]));
      case 'sub':
      case 'subtract':
        return sum(this.line(inputs[0]), times(this.line(inputs[1]), -1));
      case 'increment':
        return sum(this.line(inputs[0]), [operands.number('step', operands.number('value', 1)), 0]);
      case 'scale': {
        const factor = operands.has(1) ? this.constant(inputs[1]) : operands.number('scale', 1);
        const bias = operands.number('bias', 0);
        const shift = operands.number('bias_after_scale', 1) ? bias : bias * factor;
        return sum(times(this.line(inputs[0]), factor), [shift, 0]);
      }
      case 'minimum':
        return [Math.min(...inputs.map((input) => this.constant(input))), 0];
      case 'maximum':
        return [Math.max(...inputs.map((input) => this.constant(input))), 0];
      case 'stridedslice':
        return [this.pickedSize(operands), 0];
      default:
        throw new UnknownOperandError();
    }
  }

  /** One of a tensor's sizes, as in `shape(x)[0]`. */
  private pickedSize(slice: Operands): number {
    const [shape, begin] = slice.operation.inputs;
    const reader = known(this.producerOf(shape));
    if (gistOf(reader) !== 'shape' || slice.number('shrink_axis_mask') !== 1) {
      throw new UnknownOperandError();
    }
    return known(new Operands(this.model, reader, this.sizesOf).input(0).at(this.constant(begin)));
  }

  /** With the counter as the iteration's number, its next value must be that plus a constant. */
  private counter(carried: Carried): Line {
    if (this.pending.at(-1) === carried) return [0, 1];
    if (this.pending.includes(carried)) throw new UnknownOperandError();
    this.pending.push(carried);
    const [step, slope] = this.line(carried.next);
    this.pending.pop();
    // A step may only use the other values that never change.
    if (slope !== 1 || (this.pending.length > 0 && step !== 0)) throw new UnknownOperandError();
    return [this.constant(carried.initial), step];
  }

  constant(id: ValueId): number {
    const [start, step] = this.line(id);
    return known(step === 0 ? start : undefined);
  }

  private stored(id: ValueId): number {
    const { tensor, isOverridable } = this.model.values[id];
    if (!tensor || isOverridable || elementCount(tensor.shape) !== 1)
      throw new UnknownOperandError();
    return whole(Number(tensor.read(0, 1)[0]));
  }

  /** A value's producer; undefined if it is stored or an input. */
  private producerOf(id: ValueId | undefined): Operation | undefined {
    const value = this.steps++ < MAX_STEPS ? this.model.values[id ?? NONE] : undefined;
    const { tensor, producer } = known(value);
    return tensor ? undefined : this.model.operations[producer];
  }
}

function sum(a: Line, b: Line): Line {
  return [whole(a[0] + b[0]), a[1] + b[1]];
}

function times([start, step]: Line, factor: number): Line {
  return [start * whole(factor), step * factor];
}

/** Accepts only whole numbers: with fractions, casts and rounding would decide the count. */
function whole(number: number): number {
  return known(Number.isInteger(number) ? number : undefined);
}

// Loops that take a graph for the condition and one for the body. Formats spell them alike.

const WHILE = /^(_|stateless|stablehlo_)?while(_loop)?$/i;
const OTHER_LOOP = /^(loop|for)$/i;

export function isWhile({ operator }: Operation): boolean {
  return WHILE.test(operator.name);
}

export function tripCount(
  model: Model,
  operation: Operation,
  sizesOf: SizesOf,
): number | undefined {
  if (!isWhile(operation)) return OTHER_LOOP.test(operation.operator.name) ? undefined : 1;
  const loop = whileLoopOf(model, operation);
  return loop && tripCountOf(model, loop, sizesOf);
}

function whileLoopOf({ graphs }: Model, { inputs, subgraphs }: Operation): Loop | undefined {
  if (subgraphs.length !== 2) return undefined;
  const [test, body] = subgraphs.map((id) => graphs[id]);
  if ([test.inputs, body.inputs, body.outputs].some(({ length }) => length !== inputs.length)) {
    return undefined;
  }
  const carried = inputs.map((initial, i) => ({
    initial,
    current: [test.inputs[i], body.inputs[i]],
    next: body.outputs[i],
  }));
  return { carried, condition: test.outputs[0] };
}
