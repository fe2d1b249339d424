import type { SearchQuery } from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import type { Model } from '../model/model';

/** From the best match to the weakest. */
const Match = { whole: 0, start: 1, anywhere: 2, none: 3 } as const;

/** Words that must all occur, in any case and any order. */
export class Terms {
  private readonly words: string[];
  private readonly phrase: string;

  constructor(text: string) {
    this.phrase = fold(text.trim());
    this.words = this.phrase.split(/\s+/).filter(Boolean);
  }

  get isEmpty(): boolean {
    return this.words.length === 0;
  }

  occurIn(name: string, operator = ''): boolean {
    return this.rank(name, operator) !== Match.none;
  }

  rank(name: string, operator: string): number {
    const texts = [fold(name), fold(operator)];
    if (!this.words.every((word) => texts[0].includes(word) || texts[1].includes(word))) {
      return Match.none;
    }
    if (texts.includes(this.phrase)) return Match.whole;
    return texts.some((text) => text.startsWith(this.phrase)) ? Match.start : Match.anywhere;
  }
}

function fold(text: string): string {
  return text.normalize().toLowerCase();
}

/**
 * The operations, values and weights of all graphs that match. Better matches come first; among
 * equals, operations do, in the file's order.
 */
export function search(model: Model, { text, operator }: SearchQuery): ElementRef[] {
  const terms = new Terms(text);
  if (terms.isEmpty && operator === undefined) return [];

  const byMatch: ElementRef[][] = [[], [], []];
  for (const { id, name, operator: own } of model.operations) {
    if (operator !== undefined && own.name !== operator) continue;
    const match = terms.isEmpty ? Match.whole : terms.rank(name, own.name);
    byMatch[match]?.push({ kind: 'operation', id });
  }
  if (operator === undefined) {
    for (const { id, name } of model.values) {
      byMatch[terms.rank(name, '')]?.push({ kind: 'value', id });
    }
  }
  return byMatch.flat();
}
