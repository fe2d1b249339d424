// What a group's box says: what it is, with the file's own name beside that where it adds something.
import { BLOCK_KINDS, NOUNS, type BlockKind } from '../contract/block-kind';
import type { OperatorKind } from '../contract/operator-kind';
import { counted } from '../contract/wording';
import { countBy } from '../model/group-by';
import { cached } from '../model/memoize';
import type { StandardBlocks } from './blocks/standard-blocks';
import type { Differences } from './differences';
import { isGroup, sizeOf, type Group, type Item } from './group';
import { addsTo, informativeName, repeatsTitle, saysNothing } from './informative-names';
import type { Levels } from './levels';
import { classOfModule } from './module-classes';
import { nameByParts, nameOfRange, type Naming, type Part } from './naming';
import { standardLayerOf } from './standard-layers';

export interface Label {
  /** Without a stack's count. */
  readonly title: string;
  /** The file's name for it, unless that is the title or says nothing. */
  readonly name: string;
  /** The numbers that matter, such as those of heads. */
  readonly detail?: string;
  readonly block?: BlockKind;
  /** Set for a block, and for a standard arrangement of blocks. */
  readonly tint?: OperatorKind;
}

/** A title without its numbers. */
const GENERIC: Partial<Record<BlockKind, string>> = {
  convolution: 'Conv',
  separable: 'Separable conv',
  attention: 'Attention',
};

/** The blocks in a larger group are not counted for its title. */
const MAX_COUNTED = 500;

export class Labels {
  constructor(
    private readonly levels: Levels,
    private readonly names: Naming,
    private readonly blocks: StandardBlocks,
    private readonly differencesOf: (stack: Group) => Differences,
  ) {}

  readonly of = cached((item: Item): Label => {
    const name = this.nameOf(item);
    const found =
      item.kind === 'stack' ? this.ofStack(item) : (this.ofBlock(item) ?? this.ofLayer(item));
    const isShared = (this.namesIn(item.parent).get(name) ?? 0) > 1;
    if (found) return { ...found, name: !isShared && addsTo(found.title, name) ? name : '' };
    const title = this.classOf(item);
    if (title && !name.includes(title))
      return { title, name: repeatsTitle(name, title) ? '' : name };
    if (name && isShared && item.kind !== 'module') return { title: this.byContents(item), name };
    return { title: name || this.byCalls(item) || this.byContents(item), name: '' };
  });

  /** How many groups of a level have each name. One that several have tells none apart. */
  private readonly namesIn = cached((parent: Group | undefined): ReadonlyMap<string, number> => {
    const { levels } = this;
    if (parent?.kind === 'stack' || levels.order.context.model.isWeightsOnly) return new Map();
    const items = parent ? levels.itemsOf(parent) : levels.top;
    return countBy(items.filter(isGroup), (each) => this.nameOf(each));
  });

  /** A stack has the class of its members, if they are of one. */
  private classOf(item: Item): string | undefined {
    const modules = item.kind === 'stack' ? item.parts : [item];
    const [first, ...others] = new Set(
      modules.map((each) => classOfModule(this.levels.order, each)),
    );
    return first && others.length === 0 && !saysNothing(first) ? first : undefined;
  }

  private nameOf(item: Item): string {
    const { levels, names } = this;
    return levels.order.context.model.isWeightsOnly ? names.of(item) : informativeName(item, names);
  }

  private ofBlock(item: Item): Omit<Label, 'name'> | undefined {
    const block = this.blocks.of(item);
    return (
      block && {
        title: block.title,
        detail: block.detail,
        block: block.kind,
        tint: BLOCK_KINDS[block.kind],
      }
    );
  }

  /** Numbers are given only if all members agree on them. */
  private ofStack(stack: Group): Omit<Label, 'name'> | undefined {
    const members = this.levels.itemsOf(stack);
    const labelOf = (member: Item): Omit<Label, 'name'> | undefined =>
      this.ofBlock(member) ?? this.ofLayer(member);
    const first = labelOf(members[0]);
    if (!first?.block) return first;
    const others = this.representativesOf(stack).map(labelOf);
    if (others.some((other) => other?.block !== first.block)) return undefined;
    if (others.some((other) => other?.title !== first.title)) {
      return { ...first, title: GENERIC[first.block] ?? first.title, detail: undefined };
    }
    return others.every((other) => other?.detail === first.detail)
      ? first
      : { ...first, detail: undefined };
  }

  /** The members that may differ from the first. */
  private representativesOf(stack: Group): Item[] {
    const members = this.levels.itemsOf(stack);
    const { usual, odd } = this.differencesOf(stack);
    return [usual, ...odd].map((index) => members[index]);
  }

  private ofLayer(item: Item): Omit<Label, 'name'> | undefined {
    return standardLayerOf(item, this.levels, this.blocks);
  }

  /** Like calls may be of functions with different names: `Layer1–8`. */
  private byCalls(item: Item): string {
    if (item.kind !== 'stack' || item.parts.some(isGroup)) return '';
    const [first, last] = [item.start, item.end - 1].map(
      (step) => this.levels.order.operationAt(step).operator.name,
    );
    return first === last ? '' : nameOfRange(first, last);
  }

  /** "3 inverted residuals", for a group, or each member of a stack, that holds nothing else. */
  private byLikeBlocks(item: Item): string | undefined {
    const { levels, blocks } = this;
    const kindsIn = (each: Item): (BlockKind | undefined)[] => {
      const kind = blocks.of(each)?.kind;
      return kind || !isGroup(each) ? [kind] : levels.itemsOf(each).flatMap(kindsIn);
    };
    const [member] = item.kind === 'stack' ? levels.itemsOf(item) : [item];
    const kinds = sizeOf(member) <= MAX_COUNTED ? kindsIn(member) : [];
    const noun = kinds.length > 1 && new Set(kinds).size === 1 && kinds[0] && NOUNS[kinds[0]];
    return noun ? counted(kinds.length, noun) : undefined;
  }

  /** The blocks and the loose operations in a group that say most, in their order. */
  private byContents(item: Item): string {
    const { levels } = this;
    const parts: Part[] = [];
    const visit = (each: Item): void => {
      const { title, block, tint }: Partial<Label> =
        each.kind === 'stack'
          ? (this.ofStack(each) ?? {})
          : (this.ofBlock(each) ?? this.ofLayer(each) ?? {});
      if (title && tint) {
        const count = each.kind === 'stack' && each !== item ? ` ×${each.parts.length}` : '';
        const isMinor = /convolution|linear|activation|norm/.test(block ?? '');
        parts.push({
          title: `${(block && GENERIC[block]) ?? title}${isMinor ? '' : count}`,
          kind: isMinor ? tint : 'attention',
        });
      } else if (isGroup(each)) {
        levels
          .itemsOf(each)
          .slice(0, each.kind === 'stack' ? 1 : undefined)
          .forEach(visit);
      } else {
        const { name, kind } = levels.order.operationAt(each.start).operator;
        parts.push({ title: name, kind });
      }
    };
    visit(item);
    return this.byLikeBlocks(item) ?? nameByParts(parts);
  }
}
