import { countBy } from '../model/group-by';
import type { Block } from './blocks/block';
import { withoutNumbers } from './naming';

/** A few children are quicker to search than to index. */
const MIN_INDEXED = 12;

/** A module that operations were written in. */
export class Scope {
  /** The scopes from the outermost below the root down to this one. */
  path: readonly Scope[];
  private readonly children: Scope[] = [];
  private byName: Map<string, Scope> | undefined;
  private latest: Scope | undefined;
  /** How many children have each name, numbers aside. */
  private stems: Map<string, number> | undefined;

  constructor(
    readonly name: string,
    readonly parent?: Scope,
    readonly block?: Block,
  ) {
    this.path = parent ? [...parent.path, this] : [];
  }

  /** The scope of a standard block, which may bear the name of a module that it has replaced. */
  static around(block: Block, name = ''): Scope {
    return new Scope(name, undefined, block);
  }

  get stem(): string {
    return withoutNumbers(this.name);
  }

  /** The one that is named by a part of a text. Mostly that is the latest, which costs no look-up. */
  child(text: string, start: number, end: number): Scope {
    const { latest } = this;
    if (latest?.name.length === end - start && text.startsWith(latest.name, start)) return latest;
    const name = text.slice(start, end);
    const isFew = this.children.length < MIN_INDEXED;
    if (!isFew) this.byName ??= new Map(this.children.map((each) => [each.name, each]));
    this.latest = isFew ? this.children.find((each) => each.name === name) : this.byName?.get(name);
    if (!this.latest) {
      this.children.push((this.latest = new Scope(name, this)));
      this.byName?.set(name, this.latest);
    }
    return this.latest;
  }

  commonWith(other: Scope): Scope {
    if (other === this) return this;
    const shared = this.path.findLast((scope, depth) => other.path[depth] === scope);
    return shared ?? this.path[0]?.parent ?? this;
  }

  /** Whether two scopes are the only two of their name, as in a model of two layers. */
  isTwinOf({ stem }: Scope): boolean {
    return stem === this.stem && this.parent?.childrenWithStem(stem) === 2;
  }

  private childrenWithStem(wanted: string): number {
    this.stems ??= countBy(this.children, ({ stem }) => stem);
    return this.stems.get(wanted) ?? 0;
  }
}
