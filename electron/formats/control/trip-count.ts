// How often a loop runs whose condition compares a counter with a constant. Nothing is run: each
// number is worked out as a straight line over the rounds.
import { NONE, type NumberOf, type Model, type Operation, type ValueId } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { UNKNOWN_ARGUMENT, known, unlessUnknown } from '../../semantics/errors';
import { Node } from '../../semantics/node';
import type { SharedOperator } from '../../semantics/operators';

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

/** Each as `low < high` or `low <= high`. */
const COMPARISONS: Partial<
  Record<SharedOperator, readonly [low: string, high: string, allowsEqual: boolean]>
> = {
  less: ['a', 'b', false],
  lessOrEqual: ['a', 'b', true],
  greater: ['b', 'a', false],
  greaterOrEqual: ['b', 'a', true],
};
const HANDS_ON = new Set<SharedOperator>(['identity', 'cast', 'reshape', 'squeeze', 'unsqueeze']);

/** A loop's trip count; undefined unless it is the same in every run, and finite. */
export function tripCountOf(model: Model, loop: Loop, numberOf: NumberOf): number | undefined {
  const solver = new Solver(model, loop, numberOf);
  const iterations =
    unlessUnknown(() => {
      const { condition, firstCondition, limit } = loop;
      if (firstCondition !== undefined && solver.roundsWhile(firstCondition) === 0) return 0;
      const allowed = solver.roundsWhile(condition) + (firstCondition === undefined ? 0 : 1);
      return Math.min(allowed, limit === undefined ? Infinity : solver.constant(limit));
    }) ?? NaN;
  return Number.isSafeInteger(iterations) ? Math.max(iterations, 0) : undefined;
}

/** Whatever cannot be worked out throws `UNKNOWN_ARGUMENT`. */
class Solver {
  private readonly carried = new Map<ValueId, Carried>();
  /** The counters whose steps are being worked out. */
  private readonly pending: Carried[] = [];
  private steps = 0;

  constructor(
    private readonly model: Model,
    loop: Loop,
    private readonly numberOf: NumberOf,
  ) {
    for (const each of loop.carried) for (const id of each.current) this.carried.set(id, each);
  }

  /** The first iteration in which a condition is not `expected`. */
  roundsWhile(id: ValueId, expected = true): number {
    const node = this.carried.has(id) ? undefined : this.producerOf(id);
    if (!node) return (this.constant(id) !== 0) === expected ? Infinity : 0;
    const { operator } = known(node.meaning);
    const roundsOf = (role: string, wanted = expected): number =>
      this.roundsWhile(known(node.value(role)).id, wanted);
    if (operator === 'not') return roundsOf('x', !expected);
    if (operator === (expected ? 'and' : 'or')) return Math.min(roundsOf('a'), roundsOf('b'));
    if (HANDS_ON.has(operator)) return roundsOf('x');
    const [a, b, allowsEqual] = known(COMPARISONS[operator]);
    const [low, high] = (expected ? [a, b] : [b, a]).map((role) => this.argument(node, role));
    const gap = high[0] - low[0] + Number(allowsEqual === expected);
    const closing = low[1] - high[1];
    if (gap <= 0) return 0;
    return closing > 0 ? Math.ceil(gap / closing) : Infinity;
  }

  private line(id: ValueId): Line {
    const carried = this.carried.get(id);
    if (carried) return this.counter(carried);
    const node = this.producerOf(id);
    if (!node) return [this.stored(id), 0];
    const { operator } = known(node.meaning);
    const line = (role: string): Line => this.argument(node, role);
    const setting = (role: string, usual: number): number =>
      node.has(role) ? level(line(role)) : usual;
    if (HANDS_ON.has(operator)) return line('x');
    switch (operator) {
      case 'add':
        return sum(line('a'), line('b'));
      case 'sub':
        return sum(line('a'), times(line('b'), -1));
      case 'affine':
        return sum(times(line('x'), setting('factor', 1)), [setting('offset', 0), 0]);
      case 'min':
      case 'max':
        return [Math[operator](level(line('a')), level(line('b'))), 0];
      default:
        return [this.inferred(id), 0];
    }
  }

  private argument(node: Node, role: string): Line {
    const value = node.value(role);
    return value ? this.line(value.id) : [node.int(role), 0];
  }

  /** A number that inference has found to be the same in all rounds, such as an input's size. */
  private inferred(id: ValueId): number {
    return whole(known(this.numberOf(id)));
  }

  /** With the counter as the iteration's number, its next value must be that plus a constant. */
  private counter(carried: Carried): Line {
    if (this.pending.at(-1) === carried) return [0, 1];
    if (this.pending.includes(carried)) throw UNKNOWN_ARGUMENT;
    this.pending.push(carried);
    const [step, slope] = this.line(carried.next);
    this.pending.pop();
    // A step may only use the other values that never change.
    if (slope !== 1 || (this.pending.length > 0 && step !== 0)) throw UNKNOWN_ARGUMENT;
    return [this.constant(carried.initial), step];
  }

  constant(id: ValueId): number {
    return level(this.line(id));
  }

  private stored(id: ValueId): number {
    const { tensor: data, isOverridable } = this.model.values[id];
    if (!data) return this.inferred(id);
    if (isOverridable || elementCount(data.shape) !== 1) throw UNKNOWN_ARGUMENT;
    return whole(Number(data.read(0, 1)[0]));
  }

  /** A value's producer, as a shared operator; undefined if it is stored or an input. */
  private producerOf(id: ValueId | undefined): Node | undefined {
    const { model } = this;
    const value = known(this.steps++ < MAX_STEPS ? model.values[id ?? NONE] : undefined);
    if (value.tensor || value.producer === NONE) return undefined;
    const operation = model.operations[value.producer];
    return known(Node.of(model, operation).shared);
  }
}

/** The number that a line stays at. */
function level([start, step]: Line): number {
  return known(step === 0 ? start : undefined);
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
  numberOf: NumberOf,
): number | undefined {
  if (!isWhile(operation)) return OTHER_LOOP.test(operation.operator.name) ? undefined : 1;
  const loop = whileLoopOf(model, operation);
  return loop && tripCountOf(model, loop, numberOf);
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
