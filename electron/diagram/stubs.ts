import type { Job } from '../model/job';
import type { PictureDraft, DraftEdge, Source } from './draft';
import { Ordering, assignRanks } from './layout/ranks';

/** An edge is far when it passes more rows than this. */
const FAR = 8;
const WIDELY_SHARED = 8;
/** A box with more far edges keeps them, or it would be buried in stubs. */
const MAX_STUBS = 4;
/** How many rows all edges together may pass: beyond it the longest are cut, shared or not. */
const LANE_BUDGET = { min: 50_000, perBox: 4 };

interface Fan {
  edges: DraftEdge[];
  longest: number;
}

/** Replaces the far edges of widely shared values by stubs next to their users. */
export function* stubFarEdges(draft: PictureDraft): Job<void> {
  const ranks = rankAcrossFrames(draft);
  yield 0.4;
  const lengthOf = ({ source, to }: DraftEdge): number => ranks[to] - ranks[source.box];
  const farInputs = new Int32Array(draft.boxes.length);
  const fans = new Map<Source, Fan>();
  for (const edge of draft.edges) {
    if (lengthOf(edge) > FAR) farInputs[edge.to]++;
    const fan = fans.get(edge.source) ?? { edges: [], longest: 0 };
    fan.edges.push(edge);
    fan.longest = Math.max(fan.longest, lengthOf(edge));
    fans.set(edge.source, fan);
  }

  function cut(fan: Fan, isCuttable: (edge: DraftEdge) => boolean): void {
    const { source } = fan.edges[0];
    const far = fan.edges.filter((edge) => lengthOf(edge) > FAR && isCuttable(edge));
    const cutOff = new Set(far);
    fan.edges = fan.edges.filter((edge) => !cutOff.has(edge));
    fan.longest = fan.edges.reduce((longest, edge) => Math.max(longest, lengthOf(edge)), 0);
    // Two arguments of one box share a stub.
    const stubs = new Map<number, Source>();
    for (const edge of far) {
      const frame = draft.boxes[edge.to].parent;
      const origin = edge.leaves ? { ...source, box: edge.leaves.frame } : source;
      edge.source = stubs.get(edge.to) ?? { ...source, box: draft.addStub(origin, frame) };
      edge.leaves = undefined;
      stubs.set(edge.to, edge.source);
    }
  }

  yield 0.8;
  const farFans = [...fans.values()].filter(({ longest }) => longest > FAR);
  let lanes = 0;
  for (const fan of farFans) {
    if (fan.edges.length >= WIDELY_SHARED) cut(fan, ({ to }) => farInputs[to] <= MAX_STUBS);
    lanes += fan.longest;
  }

  const budget = Math.max(LANE_BUDGET.min, LANE_BUDGET.perBox * ranks.length);
  for (const fan of farFans.sort((a, b) => b.longest - a.longest)) {
    if (lanes <= budget || fan.longest <= FAR) break;
    lanes -= fan.longest;
    cut(fan, () => true);
  }
}

/** Rows as if there were no frames, with each frame placed after all that it holds. */
function rankAcrossFrames({ boxes, edges }: PictureDraft): Int32Array {
  const from = edges.map(({ source }) => source.box);
  const to = edges.map((edge) => edge.to);
  boxes.forEach(({ parent }, box) => {
    if (parent < 0) return;
    from.push(box);
    to.push(parent);
  });
  return assignRanks(new Ordering(boxes.length, from, to));
}
