import { counted } from '../contract/wording';
import { unlessRefused } from '../io/input-error';
import type { Attribute, AttributeValue } from '../model/attribute';
import { ELEMENT_TYPES, type ElementType } from '../model/element-type';
import type { Job } from '../model/job';
import { NONE, inputName } from '../model/model';
import type { Model, Operation, Value, ValueId } from '../model/model';
import type { Operator } from '../model/operator';
import type { Size } from '../model/sizes/expression';
import { elementCount, type Tensor } from '../model/tensor/tensor';
import { Constant } from './constants';
import { isFixed } from './elements';
import { ShapeError, UNKNOWN_ARGUMENT, known, showShape } from './errors';
import { ABSENT, asSize, factOfType, repeated, sequence, tensor } from './facts';
import type { Element, Fact, SequenceFact, Shape, TensorFact } from './facts';
import { factOfLiteral, plainValue, tensorOfLiteral, textIn, valueOfFact } from './literals';
import type { Literal } from './literals';
import type { SharedOperator } from './operators';
import type { Outcome, Subgraphs } from './shapes/frame';

/** An input, by its position, or a literal. */
export type Argument = number | Literal;

/** A role of the shared operator. In a native node, an input's position or the format's own name. */
export type Slot = number | string;

/** Finds the arguments that play a role, in a native node. None means that it is left out. */
export type Source = (native: Node) => readonly Argument[];

/** Gives what is known of an operation's results: of the first, or of each. */
export type Rule = (node: Node) => Fact | Fact[];

/** The same for an operation that runs subgraphs, which may be most of a model. */
export type ControlRule = (node: Node, subgraphs: Subgraphs) => Job<Outcome>;

/** Gives an operation's multiply-accumulates; anything but a number means unknown. */
export type Formula = (node: Node) => Size;

/** An operation in terms of a shared operator. */
export interface Meaning {
  readonly operator: SharedOperator;
  readonly roles: ReadonlyMap<string, Source>;
}

/** What holds for all the operators of a format, or of one of its operator sets. */
export interface Conventions {
  /** Decodes an attribute that states an element type. */
  readonly elementTypeOf?: (coded: AttributeValue) => ElementType | undefined;
  /** The element types that the file states for results hold, whatever a shared rule would give. */
  readonly statesElementTypes?: boolean;
  /** The value of an attribute that is left out, where the file lists those too. */
  readonly none?: AttributeValue;
  /** The element type of all results, in a format that computes in only one. */
  readonly resultType?: (model: Model) => ElementType;
  /** A result's element type where the file states none, from the one that a shared rule gives. */
  readonly inferResultType?: (
    native: Node,
    usual: ElementType | undefined,
    position: number,
  ) => ElementType | undefined;
  /** An input or a result as its operator computes with it, where the file stores it in tiles. */
  readonly view?: (native: Node, value: Value, fact: TensorFact, input?: number) => TensorFact;
  /** Throws a `ShapeError` if a native node breaks a rule that all the operators have. */
  readonly check?: (native: Node) => void;
}

/** How a format's operator is understood. Its own rules get a native node, and come first. */
export interface Mapping extends Conventions {
  meaningOf(native: Node): Meaning | undefined;
  readonly rule?: Rule;
  readonly controlRule?: ControlRule;
  readonly formula?: Formula;
}

export interface MappedOperator extends Operator {
  readonly mapping?: Mapping;
}

/** An operation, and what is known of the values around it. */
export interface Site {
  readonly model: Model;
  readonly operation: Operation;
  /** With references to a caller's attributes resolved. */
  readonly attributes: readonly Attribute[];
  factOf(id: ValueId): Fact;
}

const ANY_TENSOR = tensor(undefined);
const LEFT_OUT: readonly Argument[] = [];

/**
 * Reads an operation's arguments, alike whether they are attributes or constant inputs. One that is
 * required and missing, or not known, throws `UNKNOWN_ARGUMENT`.
 */
export class Node {
  readonly operation: Operation;
  readonly mapping: Mapping | undefined;
  private readonly inputIds: readonly ValueId[];
  private readonly facts: Fact[] = [];

  /** Without `meaning` it is a native node, which reads arguments as the format names them. */
  constructor(
    readonly site: Site,
    readonly meaning?: Meaning,
    private readonly original?: Node,
  ) {
    this.operation = site.operation;
    this.inputIds = original?.inputIds ?? site.operation.inputs;
    this.mapping = (site.operation.operator as MappedOperator).mapping;
  }

  /** A native node that knows what the file stores, or what `factOf` says of other values. */
  static of(model: Model, operation: Operation, factOf?: (id: ValueId) => Fact): Node {
    function storedFact(id: ValueId): Fact {
      const { tensor: stored, type } = model.values[id];
      return stored ? new Constant(stored) : factOf ? factOf(id) : factOfType(type);
    }
    return new Node({ model, operation, attributes: operation.attributes, factOf: storedFact });
  }

  get native(): Node {
    return this.original ?? this;
  }

  /** The same operation with its arguments by role; undefined if it has no shared meaning. */
  get shared(): Node | undefined {
    if (this.meaning) return this;
    const meaning = this.mapping?.meaningOf(this);
    return meaning && new Node(this.site, meaning, this);
  }

  get inputCount(): number {
    return this.inputIds.length;
  }

  get outputCount(): number {
    return this.operation.outputs.length;
  }

  // Finding arguments

  find(slot: Slot): readonly Argument[] {
    if (this.meaning) return this.meaning.roles.get(String(slot))?.(this.native) ?? LEFT_OUT;
    if (typeof slot === 'number') return this.isPassed(slot) ? [slot] : LEFT_OUT;
    const isNamed = ({ name }: Attribute): boolean => name === slot;
    const stated = this.site.attributes.find(isNamed);
    if (stated?.hasInputs) return this.membersOf(stated);
    if (stated) return stated.value === this.mapping?.none ? LEFT_OUT : [stated];
    const positions = this.positionsNamed(slot);
    const usual = positions.length > 0 ? undefined : this.operation.operator.defaults.find(isNamed);
    return usual ? [usual] : positions;
  }

  has(slot: Slot): boolean {
    return this.find(slot).length > 0;
  }

  /** The value that is passed, unless the argument is a literal. */
  value(slot: Slot): Value | undefined {
    const [argument] = this.find(slot);
    return typeof argument === 'number'
      ? this.site.model.values[this.inputIds[argument]]
      : undefined;
  }

  /** The data of an argument, or of one in a list, if the file holds it. */
  stored(slot: Slot, index = 0): Tensor | undefined {
    const argument = this.find(slot).at(index);
    if (typeof argument === 'number') return this.native.value(argument)?.tensor;
    return argument && tensorOfLiteral(argument.value);
  }

  nameOf(slot: Slot): string {
    const [argument] = this.find(slot);
    return typeof argument === 'number'
      ? `input ${inputName(this.operation, argument)}`
      : `${slot}`;
  }

  private isPassed(position: number): boolean {
    const id = this.inputIds[position] ?? NONE;
    if (id === NONE) return false;
    // Only a function's caller can leave out what the function passes on.
    return this.site.model.columns.originOf(id) !== 'input' || this.factAt(position) !== ABSENT;
  }

  /** The members of a list are named `values[0]`, `values[1]`, and so on. */
  private positionsNamed(name: string): number[] {
    const positions: number[] = [];
    for (let position = 0; position < this.inputIds.length; position++) {
      const label = inputName(this.operation, position);
      const isMatch = label === name || (label[name.length] === '[' && label.startsWith(name));
      if (isMatch && this.isPassed(position)) positions.push(position);
    }
    return positions;
  }

  /** A list of literals and inputs. */
  private membersOf({ name, value }: Attribute): Argument[] {
    const inputs = new Map(
      this.positionsNamed(name).map((at) => [inputName(this.operation, at), at]),
    );
    return [value].flat().map((item, i) => inputs.get(`${name}[${i}]`) ?? { value: item });
  }

  // Arguments as tensors

  /** What is known of the input at a position, which is `ABSENT` if it is left out. */
  factAt(position: number): Fact {
    const id = this.inputIds[position] ?? NONE;
    return id === NONE ? ABSENT : (this.native.facts[position] ??= this.viewed(id, position));
  }

  private viewed(id: ValueId, input?: number): Fact {
    const [fact, view] = [this.site.factOf(id), this.mapping?.view];
    if (!view || fact?.kind !== 'tensor') return fact;
    return view(this.native, this.site.model.values[id], fact, input);
  }

  private factOf(argument: Argument): Fact {
    return typeof argument === 'number' ? this.factAt(argument) : factOfLiteral(argument.value);
  }

  input(slot: Slot): Fact {
    return this.factOf(known(this.find(slot).at(0)));
  }

  /** All the members of a list. */
  inputs(slot: Slot): Fact[] {
    return this.find(slot).map((argument) => this.factOf(argument));
  }

  tensor(slot: Slot): TensorFact {
    return this.asTensor(this.input(slot), slot);
  }

  /** All the members of a list that is not empty, or the items of a sequence. */
  tensors(slot: Slot): TensorFact[] {
    let facts = this.inputs(slot);
    if (this.mapping?.statesElementTypes) {
      facts = facts.flatMap((fact) => (fact?.kind === 'sequence' ? known(fact.items) : [fact]));
    }
    if (facts.length === 0) throw UNKNOWN_ARGUMENT;
    return facts.map((fact) => this.asTensor(fact, slot));
  }

  private asTensor(fact: Fact, slot: Slot): TensorFact {
    if (!fact || fact.kind === 'tensor') return fact ?? ANY_TENSOR;
    throw this.wrongKind(slot, 'tensor', fact.kind);
  }

  sequence(slot: Slot): SequenceFact {
    const fact = this.input(slot) ?? sequence(undefined, null);
    if (fact.kind === 'sequence') return fact;
    throw this.wrongKind(slot, 'sequence', fact.kind);
  }

  private wrongKind(slot: Slot, needed: string, kind: string): Error {
    if (this.mapping?.statesElementTypes || kind === 'absent') return UNKNOWN_ARGUMENT;
    return new ShapeError(
      `${this.nameOf(slot)} must be a ${needed}, but is of kind ${kind}`,
      'type',
    );
  }

  type(slot: Slot): ElementType | undefined {
    return this.tensor(slot).elementType;
  }

  shape(slot: Slot): Shape | undefined {
    return this.tensor(slot).shape;
  }

  /** The shape of an input that must have this rank. */
  ranked(slot: Slot, rank: number): Shape {
    const shape = known(this.shape(slot) ?? repeated(null, rank));
    if (shape.length === rank) return shape;
    const axes = counted(rank, 'axis', 'axes');
    throw new ShapeError(`${this.nameOf(slot)} must have ${axes}, but is ${showShape(shape)}`);
  }

  /** The shape of an input whose sizes must all be known. */
  fixedShape(slot: Slot): readonly number[] {
    return fixed(this.shape(slot));
  }

  count(slot: Slot): number {
    return elementCount(this.fixedShape(slot));
  }

  /** The shape of a result, where that is known beforehand, as it is when MACs are counted. */
  resultShape(position = 0): readonly number[] {
    const id = this.operation.outputs.at(position) ?? NONE;
    const fact = id === NONE ? undefined : this.viewed(id);
    return fixed(fact?.kind === 'tensor' ? fact.shape : undefined);
  }

  // Arguments as lists of numbers, of which any may be unknown

  /** The elements of all of an argument's tensors. Undefined if even their number is unknown. */
  elements(slot: Slot): readonly Element[] | undefined {
    const lists = this.tensors(slot).map(({ shape, elements }) => {
      if (elements ?? !shape) return elements;
      return repeated(null, isFixed(shape) ? elementCount(shape) : null);
    });
    if (lists.length === 1) return lists[0];
    return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
  }

  sizes(slot: Slot): Shape | undefined {
    return this.elements(slot)?.map(asSize);
  }

  /** The elements, whole or not, if all are plain numbers. */
  numbers(slot: Slot): readonly number[] | undefined {
    const elements = this.elements(slot);
    return elements?.every((element) => typeof element === 'number') ? elements : undefined;
  }

  /** The only element. */
  scalar(slot: Slot): Size {
    const { elements } = this.tensor(slot);
    return elements?.length === 1 ? asSize(elements[0]) : null;
  }

  // Arguments as plain values, which must be known

  attribute(slot: Slot): AttributeValue | undefined {
    const values = this.find(slot).map((argument) => this.valueOf(argument));
    return values.length > 1 ? values.flat() : values[0];
  }

  private valueOf(argument: Argument): AttributeValue {
    if (typeof argument !== 'number') return plainValue(argument.value);
    const fact = this.native.tensor(argument);
    if (fact.elementType !== 'string') return valueOfFact(fact);
    return known(unlessRefused(() => textIn(known(this.native.stored(argument)))));
  }

  /** The items of a list of any type. */
  items(slot: Slot): readonly AttributeValue[] | undefined {
    const value = this.attribute(slot);
    return value === undefined || Array.isArray(value) ? value : [value];
  }

  /** A number, which is required unless it has a fallback. */
  number(slot: Slot, fallback?: number): number {
    const items = this.items(slot) ?? [known(fallback)];
    if (items.length !== 1) throw UNKNOWN_ARGUMENT;
    return numberOf(items[0]);
  }

  int(slot: Slot, fallback?: number): number {
    return wholeNumber(this.number(slot, fallback));
  }

  /** A count or a step. */
  positive(slot: Slot, fallback?: number): number {
    const value = this.int(slot, fallback);
    if (value < 1) throw UNKNOWN_ARGUMENT;
    return value;
  }

  flag(slot: Slot, fallback = false): boolean {
    return this.int(slot, Number(fallback)) !== 0;
  }

  ints(slot: Slot): number[] | undefined {
    return this.items(slot)
      ?.flat()
      .map((item) => wholeNumber(numberOf(item)));
  }

  /** A string, or the name of a coded number. */
  text(slot: Slot, fallback?: string): string {
    const [argument] = this.find(slot);
    const meaning = typeof argument === 'object' ? argument.meaning : undefined;
    const value = meaning ?? this.attribute(slot) ?? fallback;
    if (typeof value !== 'string') throw UNKNOWN_ARGUMENT;
    return value;
  }

  /** The element type that a literal states, or that an input has. */
  elementType(slot: Slot): ElementType | undefined {
    const [argument] = this.find(slot);
    if (typeof argument === 'number') return this.type(slot);
    const value = this.attribute(slot);
    if (typeof value === 'string' && Object.hasOwn(ELEMENT_TYPES, value))
      return value as ElementType;
    return value === undefined ? undefined : this.mapping?.elementTypeOf?.(value);
  }

  /** A result's element type: as the file or the mapping states it, or else the usual one. */
  resultType(usual?: ElementType, position = 0): ElementType | undefined {
    if (this.mapping?.resultType) return this.mapping.resultType(this.site.model);
    if (this.mapping?.statesElementTypes) {
      const value = this.site.model.values[this.operation.outputs[position]] as Value | undefined;
      const stated = value?.type?.kind === 'tensor' ? value.type.elementType : undefined;
      if (stated) return stated;
    }
    if (this.mapping?.inferResultType)
      return this.mapping.inferResultType(this.native, usual, position);
    return position === 0 && this.meaning && this.has('type') ? this.elementType('type') : usual;
  }
}

function fixed(shape: Shape | undefined): readonly number[] {
  if (!isFixed(shape)) throw UNKNOWN_ARGUMENT;
  return shape;
}

function numberOf(value: AttributeValue): number {
  if (typeof value === 'string' || typeof value === 'object') throw UNKNOWN_ARGUMENT;
  return Number(value);
}

function wholeNumber(value: number): number {
  if (!Number.isInteger(value)) throw UNKNOWN_ARGUMENT;
  return value;
}
