import { IdLists } from '../model/id-lists';
import type { ScopePath } from './blocks/nesting';
import { Group, newLeaf, shifted, type Item } from './group';
import type { Scope } from './scope';
import type { TopologicalOrder } from './topological-order';
import { orderByWiring, type Dag } from './wiring-order';

/** A graph in an order in which each module is one range, and the items at its top. */
export interface Arrangement {
  readonly order: TopologicalOrder;
  readonly parts: readonly Item[];
}

/** The steps of one level that stay together: for each part a module, a piece of one, or a single step. */
interface Parts {
  readonly scopes: (Scope | undefined)[];
  readonly steps: IdLists;
}

/** A module that has been arranged. */
interface Template {
  readonly steps: Int32Array;
  readonly scope: Scope;
  readonly group: Group;
}

/** The scopes around each step, as far as they are known. */
export interface Scopes {
  readonly paths: readonly ScopePath[];
  /** Without blocks. */
  readonly stated: readonly ScopePath[];
  readonly isSide: Uint8Array;
  /** Whether a module's blocks are still to be found, which `expand` does. */
  isDeferred(module: Scope): boolean;
  expand(module: Scope): void;
  nameOf(module: Scope): string;
}

/** The scopes as the file states them, if it does, without blocks. */
export function plainScopes({ size }: TopologicalOrder, scopes?: readonly Scope[]): Scopes {
  const paths = scopes?.map(({ path }) => path) ?? Array<ScopePath>(size).fill([]);
  return {
    paths,
    stated: paths,
    isSide: new Uint8Array(size),
    isDeferred: () => false,
    expand() {},
    nameOf: ({ name }) => name,
  };
}

export function arrange(order: TopologicalOrder, scopes: Scopes): Arrangement {
  const arranger = new Arranger(order, scopes);
  const parts = arranger.level(
    order.leaves.map((_, step) => step),
    0,
  );
  return { order: order.reordered(arranger.permutation, scopes.isSide), parts };
}

const OUTSIDE = -1;

class Arranger {
  readonly permutation: number[] = [];
  /** The index of each step's part, for the level at hand. */
  private readonly partOf: Int32Array;
  /** The latest module of each depth and size. */
  private readonly templates = new Map<string, Template>();

  constructor(
    private readonly order: TopologicalOrder,
    private readonly scopes: Scopes,
  ) {
    this.partOf = new Int32Array(order.size).fill(OUTSIDE);
  }

  level(steps: Int32Array, depth: number): Item[] {
    let parts = this.partsOf(steps, depth);
    let dag = this.dagOf(parts);
    if (!dag.leadsForwards) dag = this.dagOf((parts = this.withoutCycles(parts, steps, depth)));
    for (let i = 0; i < steps.length; i++) this.partOf[steps[i]] = OUTSIDE;
    return orderByWiring(dag).map((part) => this.itemOf(parts, part, depth));
  }

  private itemOf(parts: Parts, part: number, depth: number): Item {
    const scope = parts.scopes[part];
    if (!scope || parts.steps.lengthOf(part) === 1) {
      return newLeaf(this.permutation.push(parts.steps.firstOf(part)) - 1, scope?.name ?? '');
    }
    const steps = parts.steps.view(part);
    const isDeferred = this.scopes.isDeferred(scope);
    const key = `${depth} ${steps.length} ${isDeferred} ${scope.block?.kind}`;
    const template = this.templates.get(key);
    const paths = isDeferred ? this.scopes.stated : this.scopes.paths;
    if (template && this.follows(template, steps, paths, depth + 1))
      return this.copy(template, scope, steps);

    this.scopes.expand(scope);
    const group = this.module(scope, steps, depth + 1);
    this.templates.set(key, { steps, scope, group });
    return group;
  }

  /** A module that holds only another, or only a block, is one group with it. */
  private module(scope: Scope, steps: Int32Array, depth: number): Group {
    let [name, block] = [this.scopes.nameOf(scope), scope.block];
    let inner = depth;
    for (let only; (only = this.sharedScope(steps, inner)); inner++) {
      name = only.name.startsWith(name) ? only.name : [name, only.name].filter(Boolean).join('.');
      block ??= only.block;
    }
    const start = this.permutation.length;
    const items = this.level(steps, inner);
    const isWhole = block?.members.length === steps.length;
    const kind = isWhole ? 'block' : name ? 'module' : 'copy';
    return new Group(
      kind,
      start,
      start + steps.length,
      name,
      false,
      items,
      isWhole ? block : undefined,
    );
  }

  private copy(
    { steps: own, scope: original, group }: Template,
    scope: Scope,
    steps: Int32Array,
  ): Item {
    const { permutation } = this;
    const [start, shift] = [permutation.length, steps[0] - own[0]];
    for (let i = 0; i < steps.length; i++) permutation.push(permutation[group.start + i] + shift);
    const [name, stem] = [scope, original].map((each) => this.scopes.nameOf(each));
    const inner = group.name.startsWith(stem) ? group.name.slice(stem.length) : '';
    // The numbered members of a module bear its name, as in `layer2.0`.
    const rename = (member: string): string => {
      const index = member.slice(original.name.length);
      return member.startsWith(original.name) && /^\.\d/.test(index) ? scope.name + index : member;
    };
    return shifted(group, start - group.start, name + inner, rename);
  }

  /**
   * Whether a module's steps are the template's, moved along the order, with the same names within.
   * Most layers of a model are, and so need not be arranged again.
   */
  private follows(
    template: Template,
    steps: Int32Array,
    paths: readonly ScopePath[],
    depth: number,
  ): boolean {
    const { order } = this;
    const { starts, items } = order.sources;
    const shift = steps[0] - template.steps[0];
    for (let i = 0; i < steps.length; i++) {
      const step = steps[i];
      const model = template.steps[i];
      if (step !== model + shift || order.hashes[step] !== order.hashes[model]) return false;
      if (order.sources.lengthOf(step) !== order.sources.lengthOf(model)) return false;
      for (
        let ours = starts[step], theirs = starts[model];
        ours < starts[step + 1];
        ours++, theirs++
      ) {
        const isAlike =
          items[ours] < steps[0]
            ? items[theirs] < template.steps[0]
            : items[ours] === items[theirs] + shift;
        if (!isAlike) return false;
      }
      if (!areNamedAlike(paths[step], paths[model], depth)) return false;
    }
    return true;
  }

  private sharedScope(steps: Int32Array, depth: number): Scope | undefined {
    const scope = this.scopeAt(steps[0], depth);
    return steps.every((step) => this.scopeAt(step, depth) === scope) ? scope : undefined;
  }

  private scopeAt(step: number, depth: number): Scope | undefined {
    const path = this.scopes.paths[step];
    return depth < path.length ? path[depth] : undefined;
  }

  /** A level's parts by their last steps, the order in which most files' modules follow. */
  private partsOf(steps: Int32Array, depth: number): Parts {
    const scopes: (Scope | undefined)[] = [];
    const byScope = new Map<Scope, number>();
    // Going backwards meets each part at its last step.
    const fromLast = new Int32Array(steps.length);
    for (let i = steps.length - 1, previous; i >= 0; i--) {
      const scope = this.scopeAt(steps[i], depth);
      const known = scope && (scope === previous ? fromLast[i + 1] : byScope.get(scope));
      fromLast[i] = known ?? scopes.push(scope) - 1;
      if (scope && known === undefined) byScope.set(scope, fromLast[i]);
      previous = scope;
    }
    const partOfEach = fromLast.map((part) => scopes.length - 1 - part);
    return { scopes: scopes.reverse(), steps: IdLists.grouping(steps, partOfEach, scopes.length) };
  }

  private dagOf({ steps, scopes }: Parts): Dag & { leadsForwards: boolean } {
    const { order, partOf } = this;
    const { starts, items } = order.sources;
    for (let part = 0; part < steps.rows; part++) {
      for (let i = steps.starts[part]; i < steps.starts[part + 1]; i++)
        partOf[steps.items[i]] = part;
    }
    const producers = new IdLists();
    const hashes = new Int32Array(steps.rows);
    const lastReader = new Int32Array(steps.rows).fill(OUTSIDE);
    let leadsForwards = true;
    for (let part = 0; part < steps.rows; part++) {
      for (let i = steps.starts[part]; i < steps.starts[part + 1]; i++) {
        const step = steps.items[i];
        // A sum does not depend on the order that the file has a part's steps in.
        hashes[part] += order.hashes[step];
        for (let at = starts[step]; at < starts[step + 1]; at++) {
          const producer = items[at] < 0 ? OUTSIDE : partOf[items[at]];
          if (producer === OUTSIDE || producer === part || lastReader[producer] === part) continue;
          lastReader[producer] = part;
          producers.push(producer);
          leadsForwards &&= producer < part;
        }
      }
      producers.endRow();
    }
    const isSide = (part: number): boolean => this.scopes.isSide[steps.firstOf(part)] === 1;
    const isAttention = (part: number): boolean => scopes[part]?.block?.kind === 'attention';
    return { producers, hashes, isSide, isAttention, leadsForwards };
  }

  /**
   * Gives out each part once all that it reads from others is out. Where two modules wait for each
   * other, it gives out what is ready of the one with the earliest step.
   */
  private withoutCycles(parts: Parts, steps: Int32Array, depth: number): Parts {
    const { partOf } = this;
    const awaited = new Map(Array.from(steps, (step) => [step, 0]));
    const awaitedFromOthers = new Int32Array(parts.scopes.length);
    const count = (step: number, by: number, onCount?: (user: number) => void): void => {
      for (const user of this.waitingFor(step, depth)) {
        if (partOf[user] === OUTSIDE) continue;
        awaited.set(user, (awaited.get(user) ?? 0) + by);
        if (partOf[user] !== partOf[step]) awaitedFromOthers[partOf[user]] += by;
        onCount?.(user);
      }
    };
    for (const step of steps) count(step, 1);

    const ready = parts.scopes.map((_, part) =>
      parts.steps.of(part).filter((step) => awaited.get(step) === 0),
    );
    const whole = [...ready.keys()].filter((part) => awaitedFromOthers[part] === 0);
    const pieces: Parts = { scopes: [], steps: new IdLists() };
    let earliest = 0;
    while (awaited.size > 0) {
      while (!awaited.has(steps[earliest])) earliest++;
      const part = whole.pop() ?? partOf[steps[earliest]];
      const piece = ready[part];
      for (const step of piece) {
        awaited.delete(step);
        count(step, -1, (user) => {
          if (awaited.get(user) === 0) ready[partOf[user]].push(user);
          if (partOf[user] !== part && awaitedFromOthers[partOf[user]] === 0)
            whole.push(partOf[user]);
        });
      }
      ready[part] = [];
      pieces.scopes.push(parts.scopes[part]);
      pieces.steps.addRow(piece.sort((a, b) => a - b));
    }
    return pieces;
  }

  /**
   * A step's users. All of a block waits for what comes before it, or the projections of a
   * cross-attention's keys would be given out ahead of the rest.
   */
  private waitingFor(step: number, depth: number): number[] {
    return this.order.users.of(step).flatMap((user) => {
      const path = this.scopes.paths[user];
      const members = path.find(({ block }, at) => at >= depth && block)?.block?.members;
      return members && step < members[0].step ? members.map((member) => member.step) : user;
    });
  }
}

/** Whether two paths have the same names and blocks from this depth on. */
function areNamedAlike(path: ScopePath, other: ScopePath, depth: number): boolean {
  if (path.length !== other.length) return false;
  for (let i = depth; i < path.length; i++) {
    if (path[i].name !== other[i].name || path[i].block?.kind !== other[i].block?.kind)
      return false;
  }
  return true;
}
