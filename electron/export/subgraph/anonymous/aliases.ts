/** Numbered names. Within a kind, what is the same gets the same one. */
export class Aliases {
  private readonly byKind = new Map<string, Map<unknown, string>>();

  of(kind: string, original: unknown): string {
    const aliases = this.byKind.get(kind) ?? new Map<unknown, string>();
    const alias = aliases.get(original) ?? `${kind}_${aliases.size + 1}`;
    this.byKind.set(kind, aliases.set(original, alias));
    return alias;
  }
}
