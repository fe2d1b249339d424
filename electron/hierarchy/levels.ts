import { cached } from '../model/memoize';
import { arrange, plainScopes, type Arrangement } from './arrange';
import { BlockScopes, MAX_REGION } from './blocks/block-scopes';
import { chunk, isCrowded, makeClusters } from './clusters';
import { indexHolding, isGroup, type Group, type Item } from './group';
import { Scope } from './scope';
import { findScopes } from './scopes';
import { foldRepeats } from './stacks';
import type { TopologicalOrder } from './topological-order';

/** Names are doubted if they leave this share unfolded, and dropped if the wiring does this much better. */
const DOUBT = { share: 0.1, gain: 2.5, minSize: 100 };

/** Blocks are looked for in all of a graph without names, up to this many operations. */
const MAX_NAMELESS = 4 * MAX_REGION;

/** The few layers of a block each play their own part, however alike they are. */
const MAX_UNFOLDED = 4;

/** A graph's groups within groups. A level is worked out when it is first looked at. */
export class Levels {
  readonly order: TopologicalOrder;
  readonly top: readonly Item[];
  private readonly isChunked: boolean;

  /** Groups by the file's names, unless they hide repeats in the wiring, or shatter the graph. */
  static of(order: TopologicalOrder, withBlocks = true): Levels {
    const by = (scopes?: readonly Scope[]): Levels => {
      const arrangement = withBlocks
        ? aroundBlocks(order, scopes)
        : arrange(order, plainScopes(order, scopes));
      return new Levels(arrangement, scopes !== undefined, withBlocks);
    };
    const scopes = findScopes(order);
    const levels = by(scopes);
    if (!scopes || order.size < DOUBT.minSize) return levels;
    const unfolded = levels.unfoldedSize(levels.top);
    if (unfolded <= DOUBT.share * order.size && !levels.isChunked) return levels;
    const nameless = by(undefined);
    const gain = levels.isChunked && !nameless.isChunked ? 1 : DOUBT.gain;
    return nameless.unfoldedSize(nameless.top) * gain <= unfolded ? nameless : levels;
  }

  constructor(
    { order, parts }: Arrangement,
    readonly followsNames: boolean,
    private readonly hasBlocks = false,
  ) {
    this.order = order;
    const { isWeightsOnly } = order.context.model;
    const top = isWeightsOnly ? parts : makeClusters(order, this.folded(parts), 'graph');
    this.isChunked = !isWeightsOnly && isCrowded(top, 'graph');
    this.top = this.isChunked ? chunk(order, top) : top;
  }

  readonly itemsOf = cached((group: Group | undefined): readonly Item[] => {
    if (!group) return this.top;
    // Weights alone have no wiring to find more groups in.
    const items = this.order.context.model.isWeightsOnly ? group.parts : this.regrouped(group);
    for (const item of items) item.parent = group;
    return items;
  });

  /** The item directly in a group, or at the top, that holds a step. */
  itemHolding(step: number, group: Group | undefined): Item {
    const items = this.itemsOf(group);
    return items[indexHolding(items, step)];
  }

  leafAt(step: number): Item {
    let item = this.itemHolding(step, undefined);
    while (isGroup(item)) item = this.itemHolding(step, item);
    return item;
  }

  private regrouped({ kind, parts }: Group): readonly Item[] {
    // A cluster is cut from a level whose repeats are folded already.
    const isFolded = kind === 'stack' || kind === 'cluster';
    const isSmallBlock = kind === 'block' && parts.length <= MAX_UNFOLDED;
    const folded = isFolded || isSmallBlock ? parts : this.folded(parts);
    const items = makeClusters(this.order, folded, kind);
    return isCrowded(items, kind) ? chunk(this.order, items) : items;
  }

  /** A module that holds nothing but a stack is one group with it. */
  private folded(parts: readonly Item[]): readonly Item[] {
    return foldRepeats(this.order, parts).map((item) => {
      if (item.kind !== 'module' || !this.hasBlocks) return item;
      const [only, ...others] = foldRepeats(this.order, item.parts);
      return only.kind === 'stack' && others.length === 0 ? only.within(item.name) : item;
    });
  }

  /** How many operations there are to see, if each stack shows one member. */
  private unfoldedSize(items: readonly Item[]): number {
    const shownIn = (group: Group): readonly Item[] =>
      this.itemsOf(group).slice(0, group.kind === 'stack' ? 1 : undefined);
    return items.reduce(
      (size, item) => size + (isGroup(item) ? this.unfoldedSize(shownIn(item)) : 1),
      0,
    );
  }
}

/** Without names, a large graph's layers are first found as the members of its stacks. */
function aroundBlocks(order: TopologicalOrder, scopes: readonly Scope[] | undefined): Arrangement {
  if (scopes || order.size <= MAX_NAMELESS) return arrange(order, new BlockScopes(order, scopes));
  const plain = arrange(order, plainScopes(order));
  const root = new Scope('');
  const layers = Array<Scope>(order.size).fill(root);
  for (const stack of foldRepeats(plain.order, plain.parts).filter(isGroup)) {
    for (const { start, end } of stack.parts) layers.fill(new Scope('', root), start, end);
  }
  return arrange(plain.order, new BlockScopes(plain.order, layers));
}
