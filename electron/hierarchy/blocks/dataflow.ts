// A graph's drawn operations in terms of the shared operators, as the rules for blocks read them.
import { cached } from '../../model/memoize';
import {
  NONE,
  type Operation,
  type OperationId,
  type Value,
  type ValueId,
} from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { dequantize } from '../../semantics/dequantize';
import { unlessUnknown } from '../../semantics/errors';
import type { Node } from '../../semantics/node';
import { RESHAPES, type SharedOperator } from '../../semantics/operators';
import { LocalFacts } from '../../semantics/shapes/local';
import type { TopologicalOrder } from '../topological-order';

export type Operators = ReadonlySet<SharedOperator | undefined>;

export const anyOf = (...lists: (SharedOperator | Operators)[]): Operators =>
  new Set(lists.flatMap((each) => (typeof each === 'string' ? each : [...each])));

/** They pass on their operand's values, at most in another type. */
export const CONVERSIONS = anyOf(
  'identity',
  'cast',
  'dropout',
  'quantize',
  'dequantize',
  'fakeQuantize',
  'readState',
);
/** They pass on its elements in another arrangement. */
export const VIEWS = anyOf(CONVERSIONS, ...RESHAPES, 'transpose');
/** They pass on some of its elements. */
export const PARTS = anyOf(
  'slice',
  'stridedSlice',
  'split',
  'unstack',
  'gather',
  'sequenceAt',
  'splitToSequence',
  'unpackSequence',
);

/** More conversions and views in a row than this are not looked through. */
const MAX_CHAIN = 24;

/** An operation that has a box. */
export class Vertex {
  /** Undefined if its operator has no shared meaning. */
  readonly node: Node | undefined;
  readonly operator: SharedOperator | undefined;
  private lazyInputs: ValueId[] | undefined;
  private lazyUsers: Vertex[] | undefined;

  constructor(
    private readonly flow: Dataflow,
    readonly operation: Operation,
    readonly step: number,
  ) {
    this.node = flow.constants.nodeOf(operation).shared;
    this.operator = this.node?.meaning?.operator;
  }

  /** The data that it reads, as opposed to what is stored or computed from shapes. */
  get inputs(): readonly ValueId[] {
    return (this.lazyInputs ??=
      this.lastWrite?.inputs.filter((id) => !this.operation.inputs.includes(id)) ??
      this.operation.inputs.flatMap((id) => this.flow.dataIn(id) ?? []));
  }

  /** For the read of a state, the operation whose data it passes on. */
  get lastWrite(): Vertex | undefined {
    if (this.operator !== 'readState') return undefined;
    return this.flow.vertexOf(this.operation.controlInputs[0] ?? NONE);
  }

  /** All that reaches it by an edge, the scales that quantization finds included. */
  get reads(): ValueId[] {
    const { visibility } = this.flow.order.context;
    const drawn = this.operation.inputs.filter((id) => id !== NONE && !visibility.isInline(id));
    return drawn.map((id) => visibility.beforeQuantization(id));
  }

  get users(): readonly Vertex[] {
    const { order } = this.flow;
    return (this.lazyUsers ??= order.users.of(this.step).map((step) => this.flow.at(step)));
  }

  get result(): ValueId {
    return this.operation.outputs[0];
  }

  /** The data that plays a role; undefined if that is stored, or left out. */
  input(role: string, index = 0): ValueId | undefined {
    const argument = unlessUnknown(() => this.node?.find(role).at(index));
    const position = typeof argument === 'number' ? argument : argument?.input;
    return position === undefined ? undefined : this.flow.dataIn(this.operation.inputs[position]);
  }

  /** The number that plays a role, if it is a single one and known. */
  scalar(role: string): number | undefined {
    if (!this.node?.has(role) || this.input(role) !== undefined) return undefined;
    const numbers = unlessUnknown(
      () => this.flow.dequantized(this.node?.value(role)) ?? this.node?.numbers(role),
    );
    return numbers?.length === 1 ? numbers[0] : undefined;
  }

  /** Whether it scales or shifts its one input by what is stored. */
  get isAffine(): boolean {
    if (this.inputs.length !== 1) return false;
    if (this.operator === 'div' || this.operator === 'sub') return this.input('a') !== undefined;
    return AFFINE.has(this.operator);
  }
}

const AFFINE = anyOf('add', 'mul', 'affine', 'batchNorm');

export class Dataflow {
  /** What is known of the values that do not depend on data. */
  readonly constants: LocalFacts;

  readonly at = cached((step: number) => new Vertex(this, this.order.operationAt(step), step));

  constructor(readonly order: TopologicalOrder) {
    const { model, visibility } = order.context;
    this.constants = new LocalFacts(model, { follows: (id) => visibility.isInline(id) });
  }

  vertexOf(operation: OperationId): Vertex | undefined {
    const step = operation === NONE ? undefined : this.order.stepOf(operation);
    return step === undefined ? undefined : this.at(step);
  }

  producerOf(value: ValueId | undefined): Vertex | undefined {
    return value === undefined
      ? undefined
      : this.vertexOf(this.order.context.model.columns.producer[value]);
  }

  /** The real number that a single stored one, or its code, stands for. */
  dequantized(value: Value | undefined): number[] | undefined {
    const { model, visibility } = this.order.context;
    const stored: Value | undefined = value && model.values[visibility.weightBehind(value.id)];
    if (!stored?.tensor || elementCount(stored.tensor.shape) !== 1) return undefined;
    const isReal = stored.tensor.elementType?.includes('float');
    const real = isReal ? stored.tensor : (stored.tensor.dequantized ?? dequantize(model, stored));
    return real && [Number(real.read(0, 1)[0])];
  }

  readersOf(value: ValueId): Vertex[] {
    const users = this.order.context.visibility.usersPastQuantization(value);
    return users.flatMap((id) => this.vertexOf(id) ?? []);
  }

  /** The value itself, or that which a hidden quantization made it from; undefined if it is no data. */
  dataIn(id: ValueId): ValueId | undefined {
    const { visibility } = this.order.context;
    if (id === NONE || visibility.isInline(id)) return undefined;
    const value = visibility.beforeQuantization(id);
    return this.isScale(value) ? undefined : value;
  }

  /** Dynamic quantization finds a scale for the data, which is then multiplied by the weight's. */
  private isScale(value: ValueId): boolean {
    const { model, visibility } = this.order.context;
    const { columns } = model;
    const isFound = (id: ValueId): boolean => {
      const producer = id === NONE ? NONE : columns.producer[id];
      return (
        producer !== NONE &&
        columns.outputs.firstOf(producer) !== id &&
        this.vertexOf(producer)?.operator === 'quantize'
      );
    };
    const producer = columns.producer[value];
    if (producer === NONE) return false;
    if (isFound(value)) return true;
    const factors = columns.inputs.lengthOf(producer) === 2 ? columns.inputs.of(producer) : [];
    return factors.some(isFound) && factors.some((id) => id !== NONE && visibility.isInline(id));
  }

  /** Goes back from a value through operations with one input, as long as they pass a test. */
  origin(value: ValueId, passes: Operators | ((vertex: Vertex) => boolean) = CONVERSIONS): ValueId {
    let current = value;
    for (let steps = 0; steps < MAX_CHAIN; steps++) {
      const vertex = this.producerOf(current);
      if (!vertex || vertex.inputs.length !== 1 || !admits(passes, vertex)) break;
      current = vertex.inputs[0];
    }
    return current;
  }

  /** The operation that gives a value's `origin`. */
  source(
    value: ValueId | undefined,
    passes?: Parameters<Dataflow['origin']>[1],
  ): Vertex | undefined {
    return value === undefined ? undefined : this.producerOf(this.origin(value, passes));
  }

  /** Goes on from an operation through only users with one input, as long as they pass a test. */
  end(first: Vertex, passes: Operators | ((vertex: Vertex) => boolean) = CONVERSIONS): Vertex {
    let current = first;
    for (let steps = 0; steps < MAX_CHAIN; steps++) {
      const next = this.onlyUser(current);
      if (!next || next.inputs.length !== 1 || !admits(passes, next)) break;
      current = next;
    }
    return current;
  }

  /** The only user of an operation's `end`. */
  next(first: Vertex, passes?: Parameters<Dataflow['end']>[1]): Vertex | undefined {
    return this.onlyUser(this.end(first, passes));
  }

  /** Users of only the scale that a quantization finds do not count. */
  onlyUser(vertex: Vertex): Vertex | undefined {
    const users =
      vertex.users.length > 1
        ? vertex.users.filter(({ inputs }) => inputs.length > 0)
        : vertex.users;
    return users.length === 1 ? users[0] : undefined;
  }

  /** Whether a value is at most so many operations after one, or is its result. */
  descends(value: ValueId, ancestor: Vertex, steps: number): boolean {
    let front = new Set([this.producerOf(value)]);
    for (let depth = 0; depth <= steps && front.size > 0; depth++) {
      if (front.has(ancestor)) return true;
      const later = [...front].flatMap((vertex) =>
        vertex && vertex.step > ancestor.step ? vertex.inputs : [],
      );
      front = new Set(later.map((input) => this.producerOf(input)));
    }
    return false;
  }

  isSame(a: ValueId | undefined, b: ValueId | undefined, passes?: Operators): boolean {
    return a !== undefined && b !== undefined && this.origin(a, passes) === this.origin(b, passes);
  }
}

function admits(passes: Operators | ((vertex: Vertex) => boolean), vertex: Vertex): boolean {
  return typeof passes === 'function' ? passes(vertex) : passes.has(vertex.operator);
}

/** Both orders of an operation's two inputs; none if it has another number. */
export function eitherWay(vertex: Vertex | undefined): (readonly [ValueId, ValueId])[] {
  if (vertex?.inputs.length !== 2) return [];
  const [a, b] = vertex.inputs;
  return [
    [a, b],
    [b, a],
  ];
}

export function inOrder(vertices: Iterable<Vertex>): Vertex[] {
  return [...vertices].sort((a, b) => a.step - b.step);
}
