// What a group's box says: what it is, with the file's own name beside that where it adds something.
import { BLOCK_KINDS, NOUNS, type BlockKind } from '../contract/block-kind';
import type { OperatorKind } from '../contract/operator-kind';
import { counted } from '../contract/wording';
import { countBy } from '../model/group-by';
import { cached } from '../model/memoize';
import { FEED_FORWARD_KINDS, MAIN_KINDS } from './blocks/block';
import type { StandardBlocks } from './blocks/standard-blocks';
import type { Differences } from './differences';
import { isGroup, sizeOf, type Group, type Item } from './group';
import type { Levels } from './levels';
import { classOfModule } from './module-classes';
import { nameByParts, nameOfRange, withoutNumbers, type Naming, type Part } from './naming';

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

/** The names of variables and of containers, and bare numbers. */
const SAYS_NOTHING =
  /^((input|output|out|x|y|var|op|node|tensor|model|module|net|sequential|functional)s?)?[\d._–: -]*$|^(block|layer|stage)s?$/i;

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
    const name = this.tellingName(item);
    const found =
      item.kind === 'stack' ? this.ofStack(item) : (this.ofBlock(item) ?? this.ofLayer(item));
    const isShared = (this.namesIn(item.parent).get(name) ?? 0) > 1;
    if (found) return { ...found, name: !isShared && addsTo(found, name) ? name : '' };
    const title = this.classOf(item);
    if (title && !name.includes(title))
      return { title, name: repeatsTitle(name, { title }) ? '' : name };
    if (name && isShared && item.kind !== 'module') return { title: this.byContents(item), name };
    return { title: name || this.byCalls(item) || this.byContents(item), name: '' };
  });

  /** How many groups of a level have each name. One that several have tells none apart. */
  private readonly namesIn = cached((parent: Group | undefined): ReadonlyMap<string, number> => {
    const { levels } = this;
    if (parent?.kind === 'stack' || levels.order.context.model.isWeightsOnly) return new Map();
    const items = parent ? levels.itemsOf(parent) : levels.top;
    return countBy(items.filter(isGroup), (each) => this.tellingName(each));
  });

  /** A stack has the class of its members, if they are of one. */
  private classOf(item: Item): string | undefined {
    const modules = item.kind === 'stack' ? item.parts : [item];
    const [first, ...others] = new Set(
      modules.map((each) => classOfModule(this.levels.order, each)),
    );
    return first && others.length === 0 && !saysNothing(first) ? first : undefined;
  }

  private tellingName(item: Item): string {
    const { names } = this;
    if (this.levels.order.context.model.isWeightsOnly) return names.of(item);
    if (item.kind === 'stack') return this.nameOfStack(item);
    const name = names.stated(item) || (item.kind === 'block' ? this.firstModuleIn(item) : '');
    return saysNothing(name) ? '' : name;
  }

  /** `encoder.layers.0–5`, or the module's name alone where the range would be `0–2` or miscount. */
  private nameOfStack(stack: Group): string {
    const range = this.names.ofRange(stack);
    const isTelling = spansItsMembers(range, stack) && !saysNothing(range);
    const module = saysNothing(stack.name) ? '' : stack.name;
    if (!isTelling) return module;
    if (!module || range.startsWith(module)) return range;
    // Members that have only numbers bear the name of their container already.
    const stem = range.replace(/\.[\d–]+$/, '');
    return module.endsWith(`.${stem}`) ? module + range.slice(stem.length) : `${module}.${range}`;
  }

  /** A convolution and its activation are modules of their own, of which the first names both. */
  private firstModuleIn(block: Group): string {
    const isLayer = block.block?.kind === 'convolution' || block.block?.kind === 'linear';
    return isLayer ? (block.parts.find(({ name }) => name)?.name ?? '') : '';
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

  /** The standard arrangements of blocks that have names of their own. */
  private ofLayer(item: Item): Omit<Label, 'name'> | undefined {
    if (!isGroup(item) || item.kind === 'block' || this.levels.order.context.model.isWeightsOnly)
      return undefined;
    const items = this.levels.itemsOf(item);
    const kinds = items.map((each) =>
      isGroup(each) ? each.block?.kind : this.blocks.of(each)?.kind,
    );
    const count = (...wanted: BlockKind[]): number =>
      kinds.filter((kind) => kind && wanted.includes(kind)).length;
    const [attentions, feedForwards] = [count('attention'), count(...FEED_FORWARD_KINDS)];
    if (items.some(({ kind }) => kind === 'stack')) return undefined;
    const isOfEmbeddings = items.every(
      (each, i) =>
        kinds[i]?.endsWith('norm') || kinds[i] === 'embedding' || (!isGroup(each) && !kinds[i]),
    );
    if (isOfEmbeddings && count('embedding') > 0)
      return { title: 'Embeddings', tint: BLOCK_KINDS.embedding };
    if (feedForwards === 0) return undefined;
    const isDepthwise = (each: Item): boolean =>
      isGroup(each) && each.kind !== 'block'
        ? this.levels.itemsOf(each).some(isDepthwise)
        : !!this.blocks.of(each)?.title.startsWith('Depthwise');
    const others = items.filter((_, i) => !MAIN_KINDS.includes(kinds[i] as BlockKind));
    if (attentions === 1 && feedForwards === 2 && others.some(isDepthwise))
      return { title: 'Conformer layer', tint: 'attention' };
    if (feedForwards > 1) return undefined;
    if (attentions >= 1 && attentions <= 3)
      return { title: 'Transformer layer', tint: 'attention' };
    const isConvNeXt = attentions === 0 && count('layer-norm') === 1 && others.some(isDepthwise);
    return isConvNeXt ? { title: 'ConvNeXt block', tint: 'indexing' } : undefined;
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

export const saysNothing = (name: string): boolean => SAYS_NOTHING.test(name);

/** `features.3–8` is no name for two members. */
function spansItsMembers(name: string, stack: Group): boolean {
  const range = /(\d+)–(\d+)/.exec(name);
  return !range || Number(range[2]) - Number(range[1]) + 1 === stack.parts.length;
}

/** Frameworks number their layers by type, as in `batch_norm_46`. */
const LAYER_TYPE =
  /^(depthwise_?)?(conv\d?d?(_transpose|_pad)?|batch_?norm[a-z\d]*|activation|dropout|dense|re_?lu)(_\d+)*$/i;

function addsTo(label: Omit<Label, 'name'>, name: string): boolean {
  return !repeatsTitle(name, label) && !LAYER_TYPE.test(name);
}

/** `mlp` adds nothing to "Gated MLP", and `conv_2` nothing to "Conv 3×3". */
export function repeatsTitle(name: string, { title }: Pick<Label, 'title'>): boolean {
  const letters = (text: string): string =>
    withoutNumbers(text)
      .replace(/[^a-z]/gi, '')
      .toLowerCase();
  return !name.includes('–') && letters(title).includes(letters(name));
}
