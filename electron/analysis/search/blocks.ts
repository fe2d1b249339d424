// Finds standard blocks by their kinds.
import { BLOCK_KIND_NAMES, titleOfKind, type BlockKind } from '../../contract/block-kind';
import type { ElementRef } from '../../contract/element';
import { allBlocksIn } from '../../hierarchy/block-list';
import { Hierarchy } from '../../hierarchy/hierarchy';
import type { Model } from '../../model/model';
import type { Condition } from './condition';
import { fold, type Names } from './names';
import { chosen, equality, type Clause } from './operands';

const KINDS = new Map(BLOCK_KIND_NAMES.map((kind) => [kind, kind]));

/** These words are asked for as operators and names, which a list of blocks would only repeat. */
const EVERYDAY_KINDS: readonly BlockKind[] = [
  'convolution',
  'linear',
  'activation',
  'embedding',
  'mask',
];

export const kindsIn = (clause: Clause): BlockKind[] => chosen(clause, KINDS);

/** The kinds that plain words name: `moe`, `mixture of experts`, `RMSNorm`, or `mlp` for two. */
export function kindsNamed(phrase: string): BlockKind[] {
  const letters = (text: string): string => fold(text).replace(/[\s_-]/g, '');
  const isNamed = (kind: BlockKind): boolean =>
    [kind, titleOfKind(kind), kind.endsWith('-mlp') ? 'mlp' : kind]
      .map(letters)
      .includes(letters(phrase));
  return BLOCK_KIND_NAMES.filter((kind) => !EVERYDAY_KINDS.includes(kind) && isNamed(kind));
}

/** The groups and the single operations of all graphs that are blocks of these kinds. */
export function blocksOfKinds(model: Model, kinds: readonly BlockKind[]): ElementRef[] {
  if (kinds.length === 0) return [];
  return model.graphs.flatMap(({ id }) => {
    const grouping = Hierarchy.of(model).groupingOf(id);
    const blocks = allBlocksIn(grouping).filter(({ kind }) => kinds.includes(kind));
    return blocks.map(({ item }) => grouping.elementOf(item));
  });
}

/** Holds for the operations in such a block. */
export function byBlock(clause: Clause, { model }: Names): Condition {
  const blocks = blocksOfKinds(model, kindsIn(clause));
  const inside = new Set(blocks.flatMap((block) => Hierarchy.of(model).leavesOf(block)));
  return { operation: equality(clause, [({ id }) => inside.has(id)]) };
}
