import { titleOfKind, type BlockKind } from '../../contract/block-kind';
import type { ValueId } from '../../model/model';
import type { Typing } from '../../model/typing';
import type { Dataflow, Operators, Vertex } from './dataflow';

export const FEED_FORWARD_KINDS: readonly BlockKind[] = ['mlp', 'gated-mlp', 'moe'];

/** The halves of a transformer's layer. */
export const MAIN_KINDS: readonly BlockKind[] = ['attention', ...FEED_FORWARD_KINDS];

export interface Heads {
  readonly heads: number | null;
  readonly kvHeads: number | null;
  readonly headSize: number | null;
}

/** What a block is, in words and numbers. A number that is not certain is left out. */
export interface Description {
  /** "Grouped-query attention", where more is known than the title of its kind. */
  readonly title?: string;
  /** "32 q / 8 kv heads × 128" */
  readonly detail?: string;
  /** The features that it takes. */
  readonly width?: number;
  readonly heads?: Heads;
  readonly isCrossAttention?: boolean;
  readonly isDepthwise?: boolean;
}

export interface StandardBlock extends Description {
  readonly kind: BlockKind;
  readonly title: string;
}

/** A rule's finding. The block is all that lies between its inputs and its last operation. */
export interface Match {
  readonly kind: BlockKind;
  /** The main one first. */
  readonly inputs: readonly ValueId[];
  readonly last: Vertex;
  /** With a typing, it need not work out sizes from the block alone. */
  describe?(block: Block, typing?: Typing): Description;
}

export interface Block extends Match {
  /** In topological order, with those of inner blocks. */
  readonly members: readonly Vertex[];
  readonly inner: readonly Block[];
}

/** A graph with the blocks that earlier rules have found. */
export interface Findings {
  readonly flow: Dataflow;
  /** The outermost block around an operation. */
  blockAround(vertex: Vertex | undefined): Block | undefined;
  innermostAround(vertex: Vertex | undefined): Block | undefined;
  /** The innermost block of one of these kinds that ends with an operation. */
  blockEndingAt(vertex: Vertex | undefined, ...kinds: BlockKind[]): Block | undefined;
}

export interface BlockRule {
  /** The operators from which it starts to look. */
  readonly anchors: Operators;
  match(anchor: Vertex, found: Findings): Match | undefined;
}

export function describeBlock(block: Block, typing?: Typing): StandardBlock {
  const { kind } = block;
  const description = block.describe?.(block, typing);
  return { ...description, kind, title: description?.title ?? titleOfKind(kind) };
}

/** `4096 → 11008`, if both are known. */
export function widths(...sizes: (number | undefined)[]): string | undefined {
  return sizes.includes(undefined) ? undefined : sizes.join(' → ');
}
