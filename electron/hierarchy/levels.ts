import { cached } from '../model/memoize';
import { arrange, type Arrangement } from './arrange';
import { chunk, isCrowded, makeBlocks } from './blocks';
import { indexHolding, isGroup, type Group, type Item } from './group';
import { findScopes } from './scopes';
import { foldRepeats } from './stacks';
import type { TopologicalOrder } from './topological-order';

/** Names are doubted if they leave this share unfolded, and dropped if the wiring does this much better. */
const DOUBT = { share: 0.1, gain: 2.5, minSize: 100 };

/** A graph's groups within groups. A level is worked out when it is first looked at. */
export class Levels {
  readonly order: TopologicalOrder;
  readonly top: readonly Item[];
  private readonly isChunked: boolean;

  /** Groups by the file's names, unless they hide repeats in the wiring, or shatter the graph. */
  static of(order: TopologicalOrder): Levels {
    const scopes = findScopes(order);
    const levels = new Levels(arrange(order, scopes), scopes !== undefined);
    if (!scopes || order.size < DOUBT.minSize) return levels;
    const unfolded = levels.unfoldedSize(levels.top);
    if (unfolded <= DOUBT.share * order.size && !levels.isChunked) return levels;
    const nameless = new Levels(arrange(order, undefined), false);
    const gain = levels.isChunked && !nameless.isChunked ? 1 : DOUBT.gain;
    return nameless.unfoldedSize(nameless.top) * gain <= unfolded ? nameless : levels;
  }

  constructor(
    { order, parts }: Arrangement,
    readonly followsNames: boolean,
  ) {
    this.order = order;
    const { isWeightsOnly } = order.context.model;
    const top = isWeightsOnly ? parts : makeBlocks(order, foldRepeats(order, parts), 'graph');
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
    // A block is cut from a level whose repeats are folded already.
    const folded = kind === 'stack' || kind === 'block' ? parts : foldRepeats(this.order, parts);
    const blocks = makeBlocks(this.order, folded, kind);
    return isCrowded(blocks, kind) ? chunk(this.order, blocks) : blocks;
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
