// Masks and angles are computed once and read by many layers, apart from the main path.
import type { BlockKind } from '../../contract/block-kind';
import type { Block } from './block';
import type { Dataflow, Vertex } from './dataflow';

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

export function sideEdgesOf(block: Block, flow: Dataflow): SideEdge[] {
  if (block.kind !== 'attention' && block.kind !== 'rotary') return [];
  const members = new Set(block.members.map(({ step }) => step));
  const inputs = new Set(block.inputs.map((input) => flow.origin(input)));
  const rotations = [block, ...block.inner].filter(({ kind }) => kind === 'rotary');
  const isRotating = (vertex: Vertex): boolean =>
    rotations.some((rotation) =>
      [vertex, ...vertex.users].some((each) => rotation.members.includes(each)),
    );
  return block.members.flatMap((vertex) =>
    vertex.operation.inputs.flatMap((id, port): SideEdge[] => {
      const value = flow.dataIn(id);
      const source = flow.producerOf(value);
      if (
        value === undefined ||
        !source ||
        members.has(source.step) ||
        inputs.has(flow.origin(value))
      )
        return [];
      const leadsToInput = block.inputs.some((input) =>
        flow.descends(input, source, MAX_PREPARATIONS),
      );
      return leadsToInput
        ? []
        : [{ kind: isRotating(vertex) ? 'rotary-angles' : 'mask', step: vertex.step, port }];
    }),
  );
}

/** A block has taken in at most so many views before its inputs. */
const MAX_PREPARATIONS = 4;

/**
 * The work that only serves these ends, as one block. `isElsewhere` tells the operations of the
 * main path.
 */
export function sideWork(
  kind: SideKind,
  ends: readonly Vertex[],
  flow: Dataflow,
  isElsewhere: (vertex: Vertex) => boolean,
  readsSide: (vertex: Vertex) => boolean,
): Block | undefined {
  const work = new Set(ends.filter((vertex) => !isElsewhere(vertex)));
  for (const vertex of work) {
    for (const source of vertex.reads.flatMap((value) => flow.producerOf(value) ?? [])) {
      if (!isElsewhere(source)) work.add(source);
    }
    if (work.size > MAX_OPERATIONS + ends.length) return undefined;
  }
  const members = [...work]
    .sort((a, b) => b.step - a.step)
    .filter((vertex) => {
      const servesOthers = vertex.users.some((user) => !work.has(user) && !readsSide(user));
      return !(servesOthers && work.delete(vertex));
    });
  if (members.length === 0) return undefined;
  const title =
    kind === 'rotary-angles'
      ? 'Rotary angles'
      : members.some(hasWeights)
        ? 'Attention bias'
        : 'Attention mask';
  return {
    kind,
    inputs: [],
    last: members[0],
    members: members.reverse(),
    inner: [],
    describe: () => ({ title }),
  };
}

/** A mask that is looked up in a table, or computed by a layer, is a bias. */
function hasWeights(vertex: Vertex): boolean {
  const table = vertex.operator === 'gather' ? vertex.node?.stored('x') : undefined;
  return vertex.operation.operator.kind === 'layer' || !!table?.elementType?.includes('float');
}
