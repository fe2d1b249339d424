import { unlessRefused } from '../../io/input-error';
import { plainText, type AttributeValue } from '../../model/attribute';
import type { Operation } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { refuse, type Wire } from './nodes';
import type { RuleRow } from './row';

/** The values by which an attribute asks for nothing. */
const SWITCHED_OFF = new Set<AttributeValue>([false, 0, '', 'AnyLayout', 'NCHW']);
const MAX_OPERAND_ELEMENTS = 1024;

/**
 * An operation's inputs and attributes. Paddle lets most settings be either, so both go by one
 * name, and an input wins.
 */
export class Arguments {
  private readonly taken = new Set<string>();

  constructor(
    readonly operation: Operation,
    readonly row: RuleRow,
    private readonly slots: ReadonlyMap<string, readonly Wire[]>,
  ) {
    this.ignore(...(row.ignores ?? []));
  }

  /** All that a slot holds. */
  list(name: string): readonly Wire[] {
    const slot = this.take(name).find((each) => this.slots.has(each));
    return this.slots.get(slot ?? name) ?? [];
  }

  optional(name: string): Wire | undefined {
    return this.list(name).at(0);
  }

  input(name = 'X'): Wire {
    return this.optional(name) ?? refuse(`it lacks the input ${name}`);
  }

  attribute(name: string): AttributeValue | undefined {
    const names = this.take(name);
    return this.operation.attributes.find((each) => names.includes(each.name))?.value;
  }

  flag(name: string, usual = false): boolean {
    return Boolean(this.attribute(name) ?? usual);
  }

  text(name: string, usual?: string): string {
    return plainText(this.attribute(name) ?? usual ?? refuse(`it lacks ${name}`));
  }

  /** A text that must be one of those that the rule handles. The first is the usual one. */
  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice {
    const text = this.text(name, choices[0]);
    return choices.find((each) => each === text) ?? refuse(`its ${name} is “${text}”`);
  }

  isComputed(name: string): boolean {
    return this.list(name).some(({ tensor }) => !tensor);
  }

  /** A setting that ONNX needs to know beforehand. Empty if there is none. */
  numbers(name: string): number[] {
    const wires = this.list(name);
    if (wires.length > 0) return wires.flatMap((wire) => numbersIn(wire, name));
    return [this.attribute(name) ?? []].flat().map((item) => {
      const isNumber = typeof item !== 'object' && typeof item !== 'string';
      return isNumber ? Number(item) : refuse(`its ${name} is not a number`);
    });
  }

  number(name: string, usual?: number): number {
    return this.numbers(name).at(0) ?? usual ?? refuse(`it lacks ${name}`);
  }

  /** Marks attributes that have no bearing on this operation's results. */
  ignore(...names: string[]): void {
    for (const name of names) this.take(name);
  }

  /** Refuses an operation that has more to it than its rule has looked at, `notes` aside. */
  checkAllTaken(notes: RegExp): void {
    for (const slot of this.slots.keys()) {
      if (!this.taken.has(slot)) refuse(`its input ${slot} has no counterpart`);
    }
    for (const { name, value } of this.operation.attributes) {
      const isOff = Array.isArray(value) ? value.length === 0 : SWITCHED_OFF.has(value);
      if (isOff || this.taken.has(name) || notes.test(name)) continue;
      refuse(`its attribute ${name} has no counterpart`);
    }
  }

  private take(name: string): string[] {
    const names = [...(this.row.aliases?.[name] ?? []), name];
    for (const each of names) this.taken.add(each);
    return names;
  }
}

function numbersIn({ tensor }: Wire, name: string): number[] {
  if (!tensor) refuse(`its ${name} is computed at run time`);
  const count = elementCount(tensor.shape);
  if (count > MAX_OPERAND_ELEMENTS) refuse(`its ${name} has too many elements`);
  return unlessRefused(
    () => [...tensor.read(0, count)].map(Number),
    ({ message }) => refuse(`its ${name} cannot be read: ${message}`),
  );
}
