import { memoized } from '../../model/memoize';
import type { Model } from '../../model/model';
import type { Value } from '../../model/rows';
import type { InferredTypes } from '../../model/typing';
import type { ValueType } from '../../model/value-type';

export type TypeTest = (type: ValueType | undefined) => boolean;

/** The kinds of match, from the best to the weakest. */
const Match = { whole: 0, start: 1, anywhere: 2 } as const;

/** Text as it is compared: without regard to case, or to how an accent is encoded. */
export function fold(text: string): string {
  return text.normalize().toLowerCase();
}

/** How well a phrase fits a name or an operator in which its words occur. All are folded. */
export function matchOf(phrase: string, name: string, operator: string): number {
  if (phrase === '' || name === phrase || operator === phrase) return Match.whole;
  return name.startsWith(phrase) || operator.startsWith(phrase) ? Match.start : Match.anywhere;
}

/** The filter of a list: words that must all occur, in any case and any order. */
export class Terms {
  private readonly words: string[];

  constructor(text: string) {
    this.words = fold(text).split(/\s+/).filter(Boolean);
  }

  get isEmpty(): boolean {
    return this.words.length === 0;
  }

  occurIn(name: string, operator = ''): boolean {
    const text = fold(`${name} ${operator}`);
    return this.words.every((word) => text.includes(word));
  }
}

/** A model's names are folded once, rather than at every keystroke. */
const foldedNames = memoized(({ operations, values, columns }: Model) => {
  const spellings = new Set(operations.map(({ operator }) => operator.name));
  const folded = new Map([...spellings].map((name) => [name, fold(name)]));
  return {
    operations: operations.map(({ name }) => fold(name)),
    aliases: columns.alias.isEmpty ? [] : operations.map(({ alias }) => fold(alias ?? '')),
    operators: operations.map(({ operator }) => folded.get(operator.name) ?? ''),
    values: values.map(({ name }) => fold(name)),
    distinctOperators: new Set(folded.values()),
  };
});

/** The folded names and types that a query is matched against. Each list goes by id. */
export class Names {
  readonly operations: readonly string[];
  readonly operators: readonly string[];
  readonly values: readonly string[];
  /** Empty for a model without any. */
  readonly aliases: readonly string[];
  private readonly distinctOperators: ReadonlySet<string>;

  constructor(
    readonly model: Model,
    private readonly inferred: InferredTypes,
  ) {
    const { operations, operators, values, aliases, distinctOperators } = foldedNames(model);
    [this.operations, this.operators, this.values] = [operations, operators, values];
    this.aliases = aliases;
    this.distinctOperators = distinctOperators;
  }

  /** Whether an operation's name or its alias passes a test. */
  isNamed(id: number, test: (name: string) => boolean): boolean {
    const alias = this.aliases.at(id);
    return test(this.operations[id]) || (alias !== undefined && alias !== '' && test(alias));
  }

  byType(test: TypeTest): (value: Value) => boolean {
    return (value) => test(this.inferred[value.id] ?? value.type);
  }

  hasOperator(name: string): boolean {
    return this.distinctOperators.has(fold(name));
  }

  /** Whether this text is part of any name. */
  contain(text: string): boolean {
    const part = fold(text);
    const lists = [[...this.distinctOperators], this.operations, this.aliases, this.values];
    return lists.some((names) => names.some((name) => name.includes(part)));
  }
}
