import type { Model } from '../../model/model';
import { fold } from './terms';

const KNOWN = new WeakMap<Model, Names>();

/** A model's names, folded once rather than at every keystroke. Each list goes by id. */
export class Names {
  readonly operations: readonly string[];
  readonly operators: readonly string[];
  readonly values: readonly string[];
  private readonly distinctOperators: ReadonlySet<string>;

  static of(model: Model): Names {
    const names = KNOWN.get(model) ?? new Names(model);
    KNOWN.set(model, names);
    return names;
  }

  private constructor(readonly model: Model) {
    const spellings = new Set(model.operations.map(({ operator }) => operator.name));
    const folded = new Map([...spellings].map((name) => [name, fold(name)]));
    this.operations = model.operations.map(({ name }) => fold(name));
    this.operators = model.operations.map(({ operator }) => folded.get(operator.name) ?? '');
    this.values = model.values.map(({ name }) => fold(name));
    this.distinctOperators = new Set(folded.values());
  }

  hasOperator(name: string): boolean {
    return this.distinctOperators.has(fold(name));
  }

  /** Whether this text is part of any name. */
  contain(text: string): boolean {
    const part = fold(text);
    const lists = [[...this.distinctOperators], this.operations, this.values];
    return lists.some((names) => names.some((name) => name.includes(part)));
  }
}
