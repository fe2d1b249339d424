import { greatest } from 'd3';
import { Hierarchy } from '../../hierarchy/hierarchy';
import { pathOf } from '../../hierarchy/paths';
import { groupBy } from '../../model/group-by';
import { NONE, type Graph, type GraphId, type Model, type Operation } from '../../model/model';
import { followsFromNeighbour, rewiringOf } from './arguments';
import { AFTER, BEFORE, both, pairBy, type Both } from './both';
import { OperationHashes } from './hashes';
import { Matcher } from './matcher';
import { Pairing } from './pairing';
import { areRelated } from './relatedness';
import { sidesOf, type Side } from './side';

export interface Match {
  readonly pairing: Pairing;
  /** If not, no operation is paired: what any two models share by chance would only mislead. */
  readonly areRelated: boolean;
}

/**
 * Pairs by structure. Where an edit can be read in several ways, as when a Relu was put beside a
 * Relu, the names decide: they are followed if that explains the models with no more edits.
 */
export function match(models: Both<Model>): Match {
  const sides = sidesOf(models);
  const hashes = both((side) => new OperationHashes(sides[side]));
  const attempts = startingGraphs(models).map((start) => ({
    start,
    pairing: pair(sides, hashes, start, false),
  }));
  const best = greatest(attempts, ({ pairing }) => pairing.operations.all.length) ?? attempts[0];
  let { pairing } = best;
  if (namesDisagree(pairing)) {
    const byNames = pair(sides, hashes, best.start, true);
    if (countEdits(byNames, hashes) <= countEdits(pairing, hashes)) pairing = byNames;
  }
  if (areRelated(pairing, hashes)) return { pairing, areRelated: true };

  const ends = new Pairing(sides);
  ends.addGraphs(both((side) => models[side].mainGraph));
  return { pairing: ends, areRelated: false };
}

/** The main graphs or, if only one model is a pipeline, the other's with each of its stages. */
function startingGraphs(models: Both<Model>): Both<GraphId>[] {
  const mains = both((side) => models[side].mainGraph);
  const stages = both((side) => stagesIn(models[side], mains[side]));
  if (stages[BEFORE].length > 0 === stages[AFTER].length > 0) return [mains];
  return [
    mains,
    ...stages[BEFORE].map((stage): Both<GraphId> => [stage, mains[AFTER]]),
    ...stages[AFTER].map((stage): Both<GraphId> => [mains[BEFORE], stage]),
  ];
}

/** A stage is a whole model, which an operation that the file only implies stands for. */
function stagesIn(model: Model, graph: GraphId): GraphId[] {
  return model.graphs[graph].operations.flatMap((id) => {
    if (model.columns.operatorOf(id).trait !== 'implied') return [];
    const stage = model.operations[id].subgraphs.at(0);
    return stage === undefined ? [] : [stage, ...stagesIn(model, stage)];
  });
}

function pair(
  sides: Both<Side>,
  hashes: Both<OperationHashes>,
  start: Both<GraphId>,
  trustsNames: boolean,
): Pairing {
  const matcher = new Matcher(sides, hashes, trustsNames);
  matcher.matchGraphs(start);

  const hierarchies = both((side) => Hierarchy.of(sides[side].model));
  const unreached = both((side) =>
    sides[side].model.graphs.filter(
      ({ id, owner }) => owner === NONE && !matcher.pairing.graphs.has(side, id),
    ),
  );
  const { pairs } = pairBy<Graph>(unreached, ({ id }, side) =>
    JSON.stringify(pathOf(hierarchies[side], { kind: 'graph', id })),
  );
  for (const [before, after] of pairs) matcher.matchGraphs([before.id, after.id]);
  return matcher.pairing;
}

/** Whether some operation has a namesake that is not its partner. */
function namesDisagree({ sides: [before, after], operations }: Pairing): boolean {
  const renamed = before.model.operations.filter((each) => {
    const partner = after.model.operations[operations.partnerOf(BEFORE, each.id)];
    return !partner || after.nameOf(partner) !== before.nameOf(each);
  });
  const byName = groupBy(renamed, (each) => before.nameOf(each) || undefined);
  const hasNamesake = (operation: Operation): boolean =>
    !!byName
      .get(after.nameOf(operation))
      ?.some((each) => each.operator.name === operation.operator.name);
  return byName.size > 0 && after.model.operations.some(hasNamesake);
}

function countEdits(pairing: Pairing, hashes: Both<OperationHashes>): number {
  let edits = pairing.unpaired(BEFORE).length + pairing.unpaired(AFTER).length;
  for (const pair of pairing.operations.all) {
    for (const likeness of ['form', 'content'] as const) {
      const [before, after] = both((side) => hashes[side].own[likeness][pair[side]]);
      if (before !== after) edits++;
    }
    for (const argument of rewiringOf(pairing, pairing.operationsAt(pair))) {
      edits += followsFromNeighbour(pairing, argument) ? 0 : 1;
    }
  }
  return edits;
}
