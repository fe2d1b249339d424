import { withoutNumbers } from './names';

/** A module that operations were written in. */
export class Scope {
  /** From the outermost scope below the root down to this one. */
  path: readonly Scope[];
  private children: Map<string, Scope> | undefined;
  /** How many children have each name, numbers aside. */
  private stems: Map<string, number> | undefined;

  constructor(
    readonly name: string,
    readonly parent?: Scope,
  ) {
    this.path = parent ? parent.path.concat(this) : [];
  }

  get stem(): string {
    return withoutNumbers(this.name);
  }

  child(name: string): Scope {
    this.children ??= new Map();
    let child = this.children.get(name);
    if (!child) this.children.set(name, (child = new Scope(name, this)));
    return child;
  }

  commonWith(other: Scope): Scope {
    if (other === this) return this;
    const shared = this.path.findLast((scope, depth) => other.path[depth] === scope);
    return shared ?? this.path[0]?.parent ?? this;
  }

  /** Whether the two have the same names from this depth on. */
  isNamedLike({ path: other }: Scope, depth: number): boolean {
    const { path } = this;
    if (path.length !== other.length) return false;
    for (let i = depth; i < path.length; i++) if (path[i].name !== other[i].name) return false;
    return true;
  }

  /** They are the only two of their name, as in a model of two layers. */
  isTwinOf({ stem }: Scope): boolean {
    return stem === this.stem && this.parent?.childrenWithStem(stem) === 2;
  }

  private childrenWithStem(wanted: string): number {
    if (!this.stems) {
      this.stems = new Map();
      for (const { stem } of this.children?.values() ?? []) {
        this.stems.set(stem, (this.stems.get(stem) ?? 0) + 1);
      }
    }
    return this.stems.get(wanted) ?? 0;
  }
}
