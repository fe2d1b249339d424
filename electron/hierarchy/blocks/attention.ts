// An attention is its core, with the projections before it and the layer after it.
import { counted } from '../../contract/wording';
import type { ValueId } from '../../model/model';
import { coresAround, type Core } from './attention-core';
import type { BlockRule, Heads } from './block';
import { VIEWS, anyOf, type Dataflow } from './dataflow';
import { headsOf, type Attention } from './heads';
import { isPlain, layerAfter } from './layers';
import { projectionsOf, withKeysSecond, type Projections } from './projections';

/** Keys that are this many operations after the queries' input are only a reduced form of it. */
const MAX_REDUCTION = 12;

export const attention: BlockRule = {
  anchors: anyOf('softmax', 'exp', 'attention'),
  match(anchor, found) {
    const { flow } = found;
    const around = coresAround(anchor, flow);
    if (!around) return undefined;
    const { cores, joined } = around;
    const isWhole = hasOwnProjections(cores[0]);
    const projections = cores.map((core) => (isWhole ? {} : projectionsOf(core, found)));
    const next = isWhole ? undefined : layerAfter(joined, found);
    const output = isPlain(next) ? next : undefined;
    const parts: Attention = { cores, ...withKeysSecond(projections[0]), output };
    return {
      kind: 'attention',
      inputs: [...new Set(cores.flatMap((core, head) => inputsOf(core, projections[head], flow)))],
      last: output?.last ?? joined,
      describe(block, typing) {
        const heads = headsOf(parts, block, flow, typing);
        const source = sourceOfValues(parts, flow);
        return {
          title: titleOf(source, heads),
          detail: inWords(heads),
          heads,
          width: parts.query?.inputs,
          isCrossAttention: source === 'other',
        };
      },
    };
  },
};

const hasOwnProjections = ({ first }: Core): boolean => first.scalar('headSize') !== undefined;

/** An operand without a projection is an input itself. */
function inputsOf(core: Core, projections: Projections, flow: Dataflow): ValueId[] {
  return (['query', 'key', 'value'] as const).flatMap((role) => {
    const projection = projections[role];
    return projection ? [flow.origin(projection.input), ...projection.caches] : (core[role] ?? []);
  });
}

/** Whether the values come from the same sequence as the queries. */
type Source = 'same' | 'other' | 'unclear';

function sourceOfValues(attention: Attention, flow: Dataflow): Source {
  const [core] = attention.cores;
  const hasLearnedQueries = core.query === undefined;
  if (hasLearnedQueries) return 'other';
  const [query, value] = (['query', 'value'] as const).map((role) =>
    hasOwnProjections(core) ? core[role] : attention[role]?.input,
  );
  if (query === undefined || value === undefined) return 'unclear';

  const last = flow.source(query, VIEWS);
  // Positions may have been added to the queries alone.
  const terms = last?.operator === 'add' ? last.inputs : [];
  if ([query, ...terms].some((each) => flow.isSame(each, value, VIEWS))) return 'same';
  const isReduced = last && flow.descends(flow.origin(value, VIEWS), last, MAX_REDUCTION);
  return isReduced ? 'unclear' : 'other';
}

function titleOf(source: Source, { heads, kvHeads }: Heads): string {
  if (source === 'other') return 'Cross-attention';
  if (heads && kvHeads && kvHeads < heads)
    return kvHeads === 1 ? 'Multi-query attention' : 'Grouped-query attention';
  return source === 'same' ? 'Self-attention' : 'Attention';
}

function inWords({ heads, kvHeads, headSize }: Heads): string | undefined {
  if (!heads) return headSize ? `heads of ${headSize}` : undefined;
  const count =
    kvHeads && kvHeads !== heads ? `${heads} q / ${kvHeads} kv heads` : counted(heads, 'head');
  return headSize ? `${count} × ${headSize}` : count;
}
