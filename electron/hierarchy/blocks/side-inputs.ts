// Masks and angles are computed once and read by many layers, apart from the main path.
import type { BlockKind } from '../../contract/block-kind';
import type { ValueId } from '../../model/model';
import type { Block } from './block';
import { inOrder, type Dataflow, type Vertex } from './dataflow';

export type SideKind = Extract<BlockKind, 'mask' | 'rotary-angles'>;

/** An edge into a block that is none of its inputs. */
export interface SideEdge {
  readonly kind: SideKind;
  readonly step: number;
  /** The position among the step's sources. */
  readonly port: number;
}

/** Work that is larger than this is a part of the model. */
const MAX_OPERATIONS = 200;
/** A block has taken in at most so many views before its inputs. */
const MAX_PREPARATIONS = 4;

export function sideEdgesOf(block: Block, flow: Dataflow): SideEdge[] {
  if (block.kind !== 'attention' && block.kind !== 'rotary') return [];
  const members = new Set(block.members);
  const isFromAside = (value: ValueId | undefined): boolean => {
    const source = flow.producerOf(value);
    if (!source || members.has(source)) return false;
    return !block.inputs.some(
      (input) => flow.isSame(input, value) || flow.descends(input, source, MAX_PREPARATIONS),
    );
  };
  return block.members.flatMap((vertex) =>
    vertex.operation.inputs.flatMap((id, port) =>
      isFromAside(flow.dataIn(id))
        ? { kind: kindReadBy(vertex, block), step: vertex.step, port }
        : [],
    ),
  );
}

/** Angles go into a rotation, or into an operation just before it. */
function kindReadBy(reader: Vertex, block: Block): SideKind {
  const rotating = [block, ...block.inner]
    .filter(({ kind }) => kind === 'rotary')
    .flatMap(({ members }) => members);
  const isRotating = [reader, ...reader.users].some((vertex) => rotating.includes(vertex));
  return isRotating ? 'rotary-angles' : 'mask';
}

/**
 * The work that only serves these ends, as one block. `isElsewhere` tells the operations of the
 * main path, and `readsSide` those of them that may read the work's results.
 */
export function sideWork(
  kind: SideKind,
  ends: readonly Vertex[],
  flow: Dataflow,
  isElsewhere: (vertex: Vertex) => boolean,
  readsSide: (vertex: Vertex) => boolean,
): Block | undefined {
  const work = new Set(ends.filter((vertex) => !isElsewhere(vertex)));
  // A set's iterator also visits what is added on the way.
  for (const vertex of work) {
    const sources = vertex.reads.flatMap((value) => flow.producerOf(value) ?? []);
    for (const source of sources) if (!isElsewhere(source)) work.add(source);
    if (work.size > MAX_OPERATIONS + ends.length) return undefined;
  }
  // Going backwards, what serves a dropped operation is dropped too.
  for (const vertex of inOrder(work).reverse()) {
    if (vertex.users.some((user) => !work.has(user) && !readsSide(user))) work.delete(vertex);
  }

  const members = inOrder(work);
  const last = members.at(-1);
  const title = kind === 'mask' && members.some(hasWeights) ? 'Attention bias' : undefined;
  return last && { kind, inputs: [], last, members, inner: [], describe: () => ({ title }) };
}

/** A mask that is looked up in a table, or computed by a layer, is a bias. */
function hasWeights(vertex: Vertex): boolean {
  const table = vertex.operator === 'gather' ? vertex.node?.stored('x') : undefined;
  return vertex.operation.operator.kind === 'layer' || !!table?.elementType?.includes('float');
}
