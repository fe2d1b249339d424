/** From the best match to the weakest. */
export const Match = { whole: 0, start: 1, anywhere: 2 } as const;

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
