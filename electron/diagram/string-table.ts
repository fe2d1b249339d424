/** The texts of a picture, each once. The first is the empty one. */
export class StringTable {
  readonly all: string[];
  private readonly indexes: Map<string, number>;

  constructor(known: readonly string[] = ['']) {
    this.all = [...known];
    this.indexes = new Map(known.map((text, index) => [text, index]));
  }

  indexOf(text: string): number {
    let index = this.indexes.get(text);
    if (index === undefined) this.indexes.set(text, (index = this.all.push(text) - 1));
    return index;
  }
}
