import { InputError } from '../../io/input-error';
import { attributeValue, type AttributeValue } from '../../model/attribute';
import type { SizesOf } from '../../model/model';
import { NONE, inputName, type Model, type Operation, type Value } from '../../model/model';
import { elementCount, type Tensor } from '../../model/tensor/tensor';

export type Sizes = readonly number[];

/** An argument, by its position or by its parameter's name. */
export type Slot = number | string;

/** An operand that a formula needs is not known, or makes no sense. */
export class UnknownOperandError extends Error {}

/** Errors are slow to make, and a model may have a great many operations that lack shapes. */
const INESTIMABLE = new UnknownOperandError();

export function known<Item>(item: Item | undefined): Item {
  if (item === undefined) throw INESTIMABLE;
  return item;
}

/** A count's result; undefined if it needs an operand that is not known or cannot be read. */
export function unlessUnknown(count: () => number): number | undefined {
  try {
    return count();
  } catch (error) {
    if (error instanceof UnknownOperandError || error instanceof InputError) return undefined;
    throw error;
  }
}

/** An operation's inputs and attributes. What is required and not known throws `UnknownOperandError`. */
export class Operands {
  constructor(
    readonly model: Model,
    readonly operation: Operation,
    private readonly sizesOf: SizesOf = (id) => model.values[id].tensor?.shape,
  ) {}

  value(slot: Slot): Value | undefined {
    const { inputs } = this.operation;
    const position =
      typeof slot === 'number'
        ? slot
        : inputs.findIndex((_, each) => inputName(this.operation, each) === slot);
    return this.model.values[inputs[position] ?? NONE];
  }

  stored(slot: Slot): Tensor | undefined {
    return this.value(slot)?.tensor;
  }

  has(slot: Slot): boolean {
    return this.value(slot) !== undefined;
  }

  input(slot: Slot): Sizes {
    return known(this.sizesOf(known(this.value(slot)).id));
  }

  output(position = 0): Sizes {
    const value: Value | undefined = this.model.values[this.operation.outputs[position]];
    return known(this.sizesOf(known(value).id));
  }

  /** The elements of an input. */
  count(slot: Slot): number {
    return elementCount(this.input(slot));
  }

  attribute(name: string): AttributeValue | undefined {
    const { attributes, operator } = this.operation;
    return attributeValue(attributes, name) ?? attributeValue(operator.defaults, name);
  }

  optionalNumber(name: string): number | undefined {
    const value = this.attribute(name);
    return ['number', 'bigint', 'boolean'].includes(typeof value) ? Number(value) : undefined;
  }

  number(name: string, usual?: number): number {
    return known(this.attribute(name) === undefined ? usual : this.optionalNumber(name));
  }

  /** The first number of an input that is stored. */
  constant(slot: Slot): number {
    return Number(known(this.stored(slot)).read(0, 1)[0]);
  }

  /** An attribute, or else a constant input of that name. */
  text(name: string): string {
    const value = this.attribute(name) ?? this.stored(name)?.read(0, 1)[0];
    return known(typeof value === 'string' ? value : undefined);
  }
}
