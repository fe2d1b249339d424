// What one line of a message mentions.
import { elementKey, type ElementRef } from '../../contract/element';
import { lazily, memoized } from '../../model/memoize';
import { NONE, type Model } from '../../model/model';
import { constantsLast } from '../operator-counts';
import {
  endsName,
  evidenceFor,
  isCalledOperator,
  isDistinctive,
  startsIn,
  startsSuffix,
  type Span,
} from './context';
import { dictionaryOf } from './dictionary';

export interface Mention {
  readonly name: string;
  /** See `evidenceFor`. */
  readonly evidence: number;
  readonly elements: readonly ElementRef[];
}

const operatorNames = memoized(
  ({ columns }: Model) => new Set(columns.operators.map(({ name }) => name)),
);

export class Line {
  private readonly words = lazily(() => new Set(this.text.match(/\w+/g)));

  constructor(
    private readonly model: Model,
    readonly text: string,
  ) {}

  /** The names that stand in it whole, from left to right. */
  names(): Mention[] {
    const mentions = this.spans(endsName).flatMap((span) => {
      const name = this.text.slice(span.start, span.end);
      const evidence = evidenceFor(span, this.isDistinct(name));
      return evidence === undefined ? [] : { name, evidence, elements: this.bearersOf(name) };
    });
    const distinct = new Map(mentions.map((each) => [each.name, each.elements]));
    const counts = new Map<number, number>();
    for (const key of [...distinct.values()].flat().map(elementKey)) {
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    const isNamedTwice = (element: ElementRef): boolean => counts.get(elementKey(element)) !== 1;
    return mentions.map((mention) => ({
      ...mention,
      elements: this.narrow(mention.elements, isNamedTwice),
    }));
  }

  /** The names that longer ones start with. */
  stems(): Mention[] {
    return this.spans(startsSuffix)
      .map(({ start, end }) => this.text.slice(start, end))
      .filter((name) => this.isDistinct(name))
      .map((name) => ({ name, evidence: 0, elements: this.bearersOf(name) }));
  }

  /** The model's operators that it speaks of. */
  operators(): string[] {
    const known = operatorNames(this.model);
    return [...this.text.matchAll(/\w+/g)]
      .filter(({ 0: word, index: start }) => {
        const span = { line: this.text, start, end: start + word.length };
        return known.has(word) && (isDistinctive(word) || isCalledOperator(span));
      })
      .map(([word]) => word);
  }

  /** Of names that overlap, the first and longest counts. */
  private spans(mayEnd: (line: string, end: number) => boolean): Span[] {
    const line = this.text;
    const dictionary = dictionaryOf(this.model);
    const endsHere = (end: number): boolean => mayEnd(line, end);
    const spans: Span[] = [];
    for (const start of startsIn(line)) {
      if (start < (spans.at(-1)?.end ?? 0)) continue;
      const name = dictionary.longestAt(line, start, endsHere);
      if (name) spans.push({ line, start, end: start + name.length });
    }
    return spans;
  }

  /** Operations are often named after their operators, which messages state as well. */
  private isDistinct(name: string): boolean {
    return isDistinctive(name) && !operatorNames(this.model).has(name);
  }

  private bearersOf(name: string): ElementRef[] {
    const { model } = this;
    const { aliased = [], operations = [], values = [] } = dictionaryOf(model).named(name) ?? {};
    const named = [...aliased, ...operations];
    if (named.length > 0) return constantsLast(model, named);
    // Beside its operator, a result stands for the operation, which may have no name of its own.
    return values.map((value) => {
      const { producer } = model.values[value.id];
      const maker: ElementRef = { kind: 'operation', id: producer };
      return producer !== NONE && this.hasOperatorOf(maker) ? maker : value;
    });
  }

  /** Of those that share a name, keeps the ones that the rest of the line fits. */
  private narrow(
    elements: readonly ElementRef[],
    isNamedTwice: (element: ElementRef) => boolean,
  ): readonly ElementRef[] {
    const tests = [
      isNamedTwice,
      (element: ElementRef) => this.hasOperatorOf(element),
      (element: ElementRef) => this.hasFunctionOf(element),
    ];
    return tests.reduce((left, fits) => {
      const fitting = left.length > 1 ? left.filter(fits) : left;
      return fitting.length > 0 ? fitting : left;
    }, elements);
  }

  private hasOperatorOf({ kind, id }: ElementRef): boolean {
    return kind === 'operation' && this.words().has(this.model.operations[id].operator.name);
  }

  private hasFunctionOf({ kind, id }: ElementRef): boolean {
    const { operations, values, graphs } = this.model;
    const { graph } = kind === 'operation' ? operations[id] : values[id];
    return this.words().has(graphs[graph].entryName ?? '');
  }
}
