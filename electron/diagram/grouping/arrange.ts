import type { Flow } from './flow';
import { newGroup, type Item } from './group';
import { orderByWiring } from './order';
import type { Scope } from './scope';
import { follows, moved, type Template } from './templates';

/** A flow in an order in which each module is one stretch, and the items at its top. */
export interface Arrangement {
  readonly flow: Flow;
  readonly parts: readonly Item[];
}

/** Steps of one level that stay together: a module or a piece of one, or else a single step. */
interface Part {
  readonly scope: Scope | undefined;
  readonly steps: number[];
}

export function arrange(flow: Flow, scopes: readonly Scope[] | undefined): Arrangement {
  const arranger = new Arranger(flow, scopes);
  const parts = arranger.level([...flow.operations.keys()], 0);
  return { flow: flow.reordered(arranger.order), parts };
}

const OUTSIDE = -1;

class Arranger {
  readonly order: number[] = [];
  /** For the steps of the level at hand, the index of their part. */
  private readonly partOf: Int32Array;
  /** The latest module of each depth and size. */
  private readonly templates = new Map<string, Template>();

  constructor(
    private readonly flow: Flow,
    private readonly scopes: readonly Scope[] | undefined,
  ) {
    this.partOf = new Int32Array(flow.size).fill(OUTSIDE);
  }

  level(steps: readonly number[], depth: number): Item[] {
    let parts = this.partsOf(steps, depth);
    let producers = this.producersOf(parts);
    if (producers.some((own, part) => own.some((producer) => producer > part))) {
      parts = this.withoutCycles(parts, steps);
      producers = this.producersOf(parts);
    }
    steps.forEach((step) => (this.partOf[step] = OUTSIDE));
    // A sum does not depend on the order that the file has a part's steps in.
    const labels = parts.map((part) =>
      part.steps.reduce((sum, step) => (sum + this.flow.labels[step]) | 0, 0),
    );
    return orderByWiring({ producers, labels }).map((part) => this.itemOf(parts[part], depth));
  }

  private itemOf({ scope, steps }: Part, depth: number): Item {
    if (!scope || steps.length === 1) {
      const start = this.order.push(steps[0]) - 1;
      return { kind: 'leaf', start, end: start + 1, name: scope?.name ?? '' };
    }
    // A module that holds only another is one group with it.
    let name = scope.name;
    let inner = depth + 1;
    for (let only; (only = this.sharedScope(steps, inner)); inner++) {
      name = only.name.startsWith(name) ? only.name : `${name}.${only.name}`;
    }
    return newGroup('module', this.module(steps, inner), name);
  }

  private module(steps: readonly number[], depth: number): readonly Item[] {
    const { flow, scopes = [], order, templates } = this;
    const key = `${depth} ${steps.length}`;
    const template = templates.get(key);
    if (!template || !follows(template, steps, flow, scopes)) {
      const items = this.level(steps, depth);
      templates.set(key, { steps, depth, items });
      return items;
    }
    const { start } = template.items[0];
    const items = template.items.map((item) => moved(item, order.length - start));
    const shift = steps[0] - template.steps[0];
    order.slice(start, start + steps.length).forEach((step) => order.push(step + shift));
    return items;
  }

  private sharedScope(steps: readonly number[], depth: number): Scope | undefined {
    const scope = this.scopes?.[steps[0]].path[depth];
    return steps.every((step) => this.scopes?.[step].path[depth] === scope) ? scope : undefined;
  }

  /** In the order of their last steps, in which the modules of most files follow one another. */
  private partsOf(steps: readonly number[], depth: number): Part[] {
    const parts: Part[] = [];
    const byScope = new Map<Scope, Part>();
    for (const step of steps) {
      const scope = this.scopes?.[step].path[depth];
      const part = scope && byScope.get(scope);
      if (part) part.steps.push(step);
      else parts.push({ scope, steps: [step] });
      if (scope && !part) byScope.set(scope, parts[parts.length - 1]);
    }
    const lastOf = (part: Part): number => part.steps[part.steps.length - 1];
    return byScope.size > 0 ? parts.sort((a, b) => lastOf(a) - lastOf(b)) : parts;
  }

  private producersOf(parts: readonly Part[]): number[][] {
    const { flow, partOf } = this;
    parts.forEach(({ steps }, part) => steps.forEach((step) => (partOf[step] = part)));
    const lastReader = new Int32Array(parts.length).fill(OUTSIDE);
    return parts.map(({ steps }, part) => {
      const producers: number[] = [];
      for (const step of steps) {
        for (const source of flow.sources[step]) {
          const producer = source < 0 ? OUTSIDE : partOf[source];
          if (producer === OUTSIDE || producer === part || lastReader[producer] === part) continue;
          lastReader[producer] = part;
          producers.push(producer);
        }
      }
      return producers;
    });
  }

  /**
   * Gives out each part once all that it reads from others is out. Where two modules wait for each
   * other, it gives out what is ready of the one with the earliest step.
   */
  private withoutCycles(parts: readonly Part[], steps: readonly number[]): Part[] {
    const { flow, partOf } = this;
    const awaited = new Map(steps.map((step) => [step, 0]));
    const awaitedFromOthers = new Int32Array(parts.length);
    const count = (step: number, by: number, onCount: (user: number) => void): void => {
      for (const user of flow.users[step]) {
        if (partOf[user] === OUTSIDE) continue;
        awaited.set(user, (awaited.get(user) ?? 0) + by);
        if (partOf[user] !== partOf[step]) awaitedFromOthers[partOf[user]] += by;
        onCount(user);
      }
    };
    for (const step of steps) count(step, 1, () => {});

    const ready = parts.map((part) => part.steps.filter((step) => awaited.get(step) === 0));
    const whole = [...parts.keys()].filter((part) => awaitedFromOthers[part] === 0);
    const pieces: Part[] = [];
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
      pieces.push({ scope: parts[part].scope, steps: piece.sort((a, b) => a - b) });
    }
    return pieces;
  }
}
