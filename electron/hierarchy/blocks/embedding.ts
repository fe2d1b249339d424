// Rows of a stored table of real numbers, picked by data.
import { formatCount } from '../../contract/wording';
import type { ValueId } from '../../model/model';
import { unlessUnknown } from '../../semantics/errors';
import type { BlockRule } from './block';
import { VIEWS, anyOf, type Dataflow, type Vertex } from './dataflow';

const ON_INDICES = anyOf(VIEWS, 'add', 'less', 'greaterOrEqual');

export const embedding: BlockRule = {
  anchors: anyOf('gather', 'gatherNd'),
  match(anchor, { flow }) {
    const indices = anchor.input('indices');
    if (indices === undefined || anchor.input('x') !== undefined || !picksRows(anchor))
      return undefined;
    const table = unlessUnknown(() => anchor.node?.tensor('x'));
    const isOfIndices = /^(u?int(32|64)|bool)$/.test(table?.elementType ?? '');
    const [rows, columns] = table?.shape?.length === 2 && !isOfIndices ? table.shape : [];
    if (typeof rows !== 'number' || typeof columns !== 'number') return undefined;
    const width = anchor.node?.has('xBits') ? undefined : columns;
    const scale = flow.next(anchor);
    return {
      kind: 'embedding',
      inputs: [beforeWrapping(indices, flow)],
      last: scale?.isAffine && scale.operator === 'mul' ? scale : anchor,
      describe: () => ({
        detail: width === undefined ? undefined : `${formatCount(rows)} × ${width}`,
        width,
      }),
    };
  },
};

function picksRows(gather: Vertex): boolean {
  if (gather.operator === 'gather') return (gather.scalar('axis') ?? 0) === 0;
  return unlessUnknown(() => gather.node?.shape('indices')?.at(-1)) === 1;
}

/** Converters spell out that a negative index counts from the end: `i < 0 ? i + rows : i`. */
function beforeWrapping(indices: ValueId, flow: Dataflow): ValueId {
  const choice = flow.source(indices, VIEWS);
  if (choice?.operator !== 'where' || choice.inputs.length !== 3) return indices;
  const [origin, ...others] = new Set(choice.inputs.map((each) => flow.origin(each, ON_INDICES)));
  return others.length === 0 ? origin : indices;
}
