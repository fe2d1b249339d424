import { counted } from '../../../contract/wording';
import { attributeValue, type Attribute, type AttributeValue } from '../../../model/attribute';
import { ELEMENT_TYPES, type ElementType } from '../../../model/element-type';
import { inputName, type Operation } from '../../../model/model';
import type { Size } from '../../../model/sizes/expression';
import { elementTypeOf } from '../types';
import { Constant } from './constants';
import { ShapeError, MalformedError, showShape } from './errors';
import { ABSENT, asSize, repeated, tensor } from './facts';
import type { Fact, SequenceFact, Shape, TensorFact } from './facts';

/** Gives what is known of an operation's outputs: of the first, or of each. */
export type Rule = (node: Node) => Fact | Fact[];

/** Shape rules. Each key lists operators, with spaces between them. */
export type Rules = Readonly<Record<string, Rule>>;

const ANY_TENSOR = tensor(undefined);

/** An operation as a rule sees it. What a rule needs and the operation lacks throws `MalformedError`. */
export class Node {
  constructor(
    readonly operation: Operation,
    readonly opset: number,
    readonly inputs: readonly Fact[],
    /** The attributes, with references to a caller's resolved. */
    readonly attributes: readonly Attribute[],
  ) {}

  get outputCount(): number {
    return this.operation.outputs.length;
  }

  has(input: number): boolean {
    return input < this.inputs.length && this.inputs[input] !== ABSENT;
  }

  input(input: number): Fact {
    if (!this.has(input)) throw new MalformedError();
    return this.inputs[input];
  }

  tensor(input: number): TensorFact {
    const fact = this.input(input) ?? ANY_TENSOR;
    if (fact.kind === 'tensor') return fact;
    throw new ShapeError(
      `${this.nameOf(input)} must be a tensor, but is of kind ${fact.kind}`,
      'type',
    );
  }

  /** All inputs, of an operator that takes any number of tensors. */
  tensors(): TensorFact[] {
    if (this.inputs.length === 0) throw new MalformedError();
    return this.inputs.map((_, input) => this.tensor(input));
  }

  sequence(input: number): SequenceFact {
    const fact = this.input(input) ?? { kind: 'sequence', element: undefined, length: null };
    if (fact.kind === 'sequence') return fact;
    throw new ShapeError(
      `${this.nameOf(input)} must be a sequence, but is of kind ${fact.kind}`,
      'type',
    );
  }

  type(input: number): ElementType | undefined {
    return this.tensor(input).elementType;
  }

  shape(input: number): Shape | undefined {
    return this.tensor(input).shape;
  }

  /** The shape of an input that must have this rank. */
  ranked(input: number, rank: number): Shape {
    const shape = this.shape(input) ?? repeated(null, rank);
    if (!shape) throw new MalformedError();
    if (shape.length === rank) return shape;
    const axes = counted(rank, 'axis', 'axes');
    throw new ShapeError(`${this.nameOf(input)} must have ${axes}, but is ${showShape(shape)}`);
  }

  /** An input's elements, of which any may be unknown. Undefined if even their number is. */
  sizes(input: number): Shape | undefined {
    const { shape, elements } = this.tensor(input);
    if (elements) return elements.map(asSize);
    return shape && shape.length <= 1 ? repeated(null, shape.length ? shape[0] : 1) : undefined;
  }

  /** An input's elements, whole or not, if all are plain numbers. */
  numbers(input: number): readonly number[] | undefined {
    const { shape, elements } = this.tensor(input);
    if (shape?.includes(0)) return [];
    return elements?.every((element) => typeof element === 'number') ? elements : undefined;
  }

  /** The only element of an input. */
  scalar(input: number): Size {
    const { elements } = this.tensor(input);
    return elements?.length === 1 ? asSize(elements[0]) : null;
  }

  /** Whether an argument that was an attribute and became an input is given in either way. */
  isGiven(name: string, input: number): boolean {
    return this.attribute(name) !== undefined || this.has(input);
  }

  /** The `sizes` of an argument that was an attribute and became an input. */
  list(name: string, input: number): Shape | undefined {
    return this.ints(name) ?? this.sizes(input);
  }

  attribute(name: string): AttributeValue | undefined {
    const value = attributeValue(this.attributes, name);
    const kind = typeof value === 'object' && !Array.isArray(value) ? value.kind : undefined;
    if (kind === 'reference' || kind === 'unreadable') throw new MalformedError();
    return value;
  }

  /** An integer attribute, which is required unless it has a fallback. */
  int(name: string, fallback?: number): number {
    return wholeNumber(this.attribute(name) ?? fallback);
  }

  /** A count or a step. */
  positive(name: string, fallback?: number): number {
    const value = this.int(name, fallback);
    if (value < 1) throw new MalformedError();
    return value;
  }

  flag(name: string, fallback = false): boolean {
    return this.int(name, Number(fallback)) !== 0;
  }

  ints(name: string): number[] | undefined {
    return this.items(name)?.map(wholeNumber);
  }

  /** The items of a list attribute of any type. */
  items(name: string): readonly AttributeValue[] | undefined {
    const value = this.attribute(name);
    return value === undefined || Array.isArray(value) ? value : [value];
  }

  tensorAttribute(name: string): TensorFact | undefined {
    const value = this.attribute(name);
    if (value === undefined) return undefined;
    if (typeof value !== 'object' || !('tensor' in value)) throw new MalformedError();
    return new Constant(value.tensor);
  }

  text(name: string, fallback?: string): string {
    const value = this.attribute(name) ?? fallback;
    if (typeof value !== 'string') throw new MalformedError();
    return value;
  }

  /** The element type that an attribute codes for. To leave it out, or 0, means the fallback. */
  codedType(name: string, fallback?: ElementType): ElementType | undefined {
    const value = this.attribute(name);
    if (typeof value === 'string') return elementTypeNamed(value);
    const code = this.int(name, 0);
    return code === 0 ? fallback : elementTypeOf(code);
  }

  nameOf(input: number): string {
    return `input ${inputName(this.operation, input)}`;
  }
}

/** The first opsets name a type in place of giving its number. */
function elementTypeNamed(name: string): ElementType | undefined {
  const numpy = name
    .toLowerCase()
    .replace(/^float$/, 'float32')
    .replace('double', 'float64');
  return Object.hasOwn(ELEMENT_TYPES, numpy) ? (numpy as ElementType) : undefined;
}

function wholeNumber(value: AttributeValue | undefined): number {
  if (typeof value === 'bigint' || Number.isInteger(value)) return Number(value);
  throw new MalformedError();
}
